"""Writes random faults and twins whose index leaves an array member or a standard container."""

import random

from fault_cases import Pair

CONTAINER_PRELUDE = """
#include <array>
#include <cstdlib>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>
struct Pair { short first; long second; long sum() const { return first + second; } };
volatile long sink;
void *volatile kept;
__attribute__((noinline)) long hide(long n) { __asm__ volatile("" : "+r"(n)); return n; }
"""

# Each makes `c` hold SIZE elements of type T, with the memory of 100 more.
GROWN = "(SIZE + 100); c.resize(hide(SIZE));"
CONTAINERS = {
    "vector": "std::vector<T> c" + GROWN,
    "deque": "std::deque<T> c" + GROWN,
    "array": "struct { std::array<T, SIZE> c; T more[100]; } all{}; kept = &all; auto &c = all.c;",
    "span": "std::vector<T> all(SIZE + 100); std::span<T> c(all.data(), hide(SIZE));",
    "fixed span": "std::vector<T> all(SIZE + 100); std::span<T, SIZE> c(all.data(), SIZE);",
    "bits": "std::vector<bool> c" + GROWN,
    "string": "std::string c(SIZE + 100, 'x'); c.resize(hide(SIZE - 1));",
    "view": "std::string all(SIZE + 100, 'x'); std::string_view c(all.data(), hide(SIZE));",
}
FIXED_ELEMENTS = {"bits": "bool", "string": "char", "view": "char"}

# ELEMENT(i) is an element, and USE(e) uses one. They reach the index AT.
ROUTES = {
    "direct": "USE(ELEMENT(AT)) MARK",
    "guarded": "if (hide(1))\nUSE(ELEMENT(AT)) MARK",
    "loop": "for (long i = 0, n = hide(AT + 1); i < n; i++)\nUSE(ELEMENT(i)) MARK",
    "int loop": "for (int i = 0, n = hide(AT); i <= n; i++)\nUSE(ELEMENT(i)) MARK",
    "downwards": "for (long i = hide(AT); i >= 0; i -= 3)\nUSE(ELEMENT(i)) MARK",
    "strided": "for (long i = AT % 4, n = hide(AT); i <= n; i += 4)\nUSE(ELEMENT(i)) MARK",
}
REFERENCE_ROUTES = {
    "bound": "auto &e = ELEMENT(AT); hide(0);\nUSE(e) MARK",
    "passed": "auto f = [](auto &e) __attribute__((noinline)) { USE(e) };\nf(ELEMENT(AT)); MARK",
    "getter": "auto get = [&](long i) -> auto & { return ELEMENT(i); }; MARK\nUSE(get(AT))",
}


def make_pair(name: str, kind: str, text: str, size: int, chance: random.Random) -> Pair:
    """`text` defines the function NAME."""
    excess = chance.choice([0, 0, chance.randrange(90)])
    spelling = chance.choice(["hide({})", "({})"])
    functions = (
        text.replace("NAME", f"{name}_{suffix}")
        .replace("AT", spelling.format(index))
        .replace("SIZE", str(size))
        .replace("MARK", mark)
        for suffix, index, mark in (("bad", size + excess, f"// {name}"), ("good", size - 1, ""))
    )
    return Pair("".join(functions), kind, "", False)


def with_macros(body: str, element: str, use: str) -> str:
    return (
        f"#define ELEMENT(i) {element}\n#define USE(e) {use}\n"
        f"void NAME(void) {{\n{body}\n}}\n#undef ELEMENT\n#undef USE\n"
    )


def generate_container_fault(name: str, chance: random.Random) -> Pair:
    container = chance.choice(sorted(CONTAINERS))
    element = FIXED_ELEMENTS.get(container) or chance.choice(["char", "int", "double", "Pair"])
    uses = ["sink = e.sum();", "e.second = 1;", "e = Pair();"]
    if element != "Pair":
        uses = ["sink = e;"] + ["e = 1;"] * (container != "view")
    routes = ROUTES | ({} if container == "bits" else REFERENCE_ROUTES)
    body = f"using T = {element}; {CONTAINERS[container]}\n{routes[chance.choice(sorted(routes))]}"
    # A string's last good index is its terminator, which may only be read.
    text = with_macros(body, "c[i]", "sink = e;" if container == "string" else chance.choice(uses))
    return make_pair(name, "container-overflow", text, chance.randint(1, 700), chance)


def generate_member_fault(name: str, chance: random.Random) -> Pair:
    element = chance.choice(["char", "short", "long", "float", "struct { char x; long y; }"])
    whole = f"struct {{ int first; {element} array[SIZE]; char more[2000]; long last; }}"
    place = chance.choice(
        [
            f"{whole} *s = kept = calloc(1, sizeof *s);",
            f"{whole} local, *s = kept = &local;",
            f"static {whole} global, *s = &global; kept = s;",
        ]
    )
    part = "e.y" if element.startswith("struct") else "e"
    use = chance.choice([f"{part} = 1;", f"yes = 1 + ({part} != 0);", f"{part}++;"])
    body = f"{place}\n{ROUTES[chance.choice(sorted(ROUTES))]}\nkept = s;"
    text = with_macros(body, "s->array[i]", use)
    return make_pair(name, "intra-object-overflow", text, chance.randint(2, 700), chance)
