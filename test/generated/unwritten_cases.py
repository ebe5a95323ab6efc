"""Writes random uses of a value that was never written, and twins that write it first."""

import random

from fault_cases import Pair

PRELUDE = """
#include <alloca.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define APART __attribute__((noinline))
void *volatile kept;
volatile int yes = 1, sink;
volatile char table[256];
APART long hide(long n) { __asm__ volatile("" : "+r"(n)); return n; }
void copy_unchecked(void *to, const void *from, long size);
"""

UNCHECKED_PRELUDE = """
void copy_unchecked(volatile char *to, const char *from, long size) {
  while (size--) *to++ = *from++;
}
"""

TYPES = ("bool", "char", "short", "int", "long", "float", "double", "void *")
# Among the twins' values are those that look most like unwritten memory.
BITS = (0, 1, 0xF5, 0xF7F5, 0xF6F4F7F5, 0xF6F4F7F5F6F4F7F5)

# Each declares PLACE, with what lies around it either written or not.
STRUCT = "struct { long before; T value; long after; }"
PLACES = {
    "local": ("T local;", "local"),
    "escaped local": ("T local; kept = &local;", "local"),
    "local member": (f"{STRUCT} s; s.before = s.after = 1;", "s.value"),
    "local array": ("T a[24];", "a[hide(9)]"),
    "vla": ("T a[hide(24)];", "a[9]"),
    "alloca": ("T *a = alloca(hide(24 * sizeof *a));", "a[9]"),
    "heap member": (f"{STRUCT} *s = kept = malloc(sizeof *s); s->before = 1;", "s->value"),
    "heap array": ("T *a = kept = malloc(24 * sizeof *a);", "a[hide(9)]"),
    "large array": ("T *a = kept = malloc(400000);", "a[hide(40000)]"),
    "aligned": ("T *a = kept = aligned_alloc(64, 256);", "a[9]"),
    "grown tail": ("T *a = kept = realloc(calloc(2, sizeof *a), 24 * sizeof *a);", "a[19]"),
}

WRITES = (
    "PLACE = legal;",
    "if (yes) PLACE = legal;",
    "memcpy(&PLACE, &legal, hide(sizeof legal));",
)
# Nothing tells the whole pattern, as unchecked code writes it, from unwritten memory.
UNCHECKED_WRITE = "copy_unchecked(&PLACE, &legal, sizeof legal);"

# Each is a helper, statements, and an expression for the value afterwards.
ROUTES = {
    "direct": ("", "", "PLACE"),
    "variable": ("", "T copy = PLACE;", "copy"),
    "choice": ("", "T copy = yes ? PLACE : (T)0;", "copy"),
    "stored": ("", f"{STRUCT} *to = kept = malloc(24); to->value = PLACE; hide(0);", "to->value"),
    "copied": ("", "T copy; memcpy(&copy, &PLACE, hide(sizeof copy));", "copy"),
    "returned": ("APART T NAME_get(T *p) { return *p; }", "", "NAME_get(&PLACE)"),
    "passed": ("APART T NAME_same(T v) { return v; }", "", "NAME_same(PLACE)"),
    "counted": ("", "PLACE += 3; hide(0);", "PLACE"),
}

USES = {
    "branch": "if (VALUE) hide(1);",
    "comparison": "if (VALUE > (T)hide(3)) hide(1);",
    "switch": "switch (VALUE) { case 1: hide(4); break; case 5: hide(2); }",
    "index": "sink = table[VALUE & 255];",
    "size": "kept = malloc(VALUE & 255);",
    "printed": 'snprintf((char[40]){0}, 40, "%ld", (long)VALUE);',
    "followed": "sink = *(volatile char *)VALUE;",
    "freed": "free(VALUE);",
}


def generate(name: str, chance: random.Random) -> Pair:
    kind = chance.choice(TYPES)
    is_integer, is_pointer = kind in TYPES[:5], kind == "void *"
    place = chance.choice(sorted(PLACES))
    route = chance.choice([r for r in ROUTES if r != "counted" or kind not in ("bool", "void *")])
    uses = ["branch", "comparison"]
    uses += ["switch", "index", "size", "printed"] if is_integer else []
    uses += ["followed", "freed"] if is_pointer else []
    use = chance.choice(uses)
    bits = chance.choice(BITS[:2] if kind == "bool" else BITS)
    legal = f"uint64_t bits = hide({bits}UL); T legal; memcpy(&legal, &bits, sizeof legal);"
    if use in ("followed", "freed"):
        legal = "T legal = calloc(1, 1);"
    is_narrow = kind in TYPES[:3] or bits < 1 << 16
    write = chance.choice([*WRITES, *([UNCHECKED_WRITE] if is_narrow else [])])
    declaration, spelling = PLACES[place]
    helper, steps, value = ROUTES[route]

    def function(suffix: str, is_bad: bool) -> str:
        text = (
            f"#define T NAME_type\ntypedef {kind} T;\n{helper}\nvoid NAME(void) {{\n"
            f"{legal}\n{declaration}\n{'if (!yes) ' if is_bad else ''}{write}\n{steps}\n"
            f"{USES[use].replace('VALUE', value)}{f' // {name}' if is_bad else ''}\n"
            "hide(0);\n}\n#undef T\n"
        )
        return text.replace("PLACE", spelling).replace("NAME", f"{name}_{suffix}")

    text = f"// {kind}, {place}, {route}, {use}\n" + function("bad", True) + function("good", False)
    return Pair(text, "use-of-uninitialized-value", "", False)
