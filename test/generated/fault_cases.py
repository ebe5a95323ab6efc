"""Writes random faulty functions and their correct twins, which differ in one offset or moment."""

import random
from dataclasses import dataclass

PRELUDE = """
#include <alloca.h>
#if __has_include(<scc/pool.h>)
#include <scc/pool.h>
#else
#define pool_register(pool, p, size) (void)0
#define pool_unregister(pool, p) (void)0
#endif
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
typedef uint8_t w1;
typedef uint16_t w2 __attribute__((aligned(1)));
typedef uint32_t w4 __attribute__((aligned(1)));
typedef uint64_t w8 __attribute__((aligned(1)));
typedef char w16 __attribute__((vector_size(16), aligned(1)));
// Nothing is known of the memory before a section's first global.
char first_data[9000] = {1}, first_bss[9000] = {0}, arena[40000], spare[64];
void *volatile kept;
volatile int yes = 1;
void library_reads(const char *, long), string_reads(const char *, long);
void stream_reads(const char *, long);
void library_writes(char *, long), string_writes(char *, long), stream_writes(char *, long);
__attribute__((noinline)) long hide(long n) { __asm__ volatile("" : "+r"(n)); return n; }
// Frees more than the quarantine holds, and then tries to get the freed block again.
void *volatile stale;
__attribute__((noinline)) void churn(void *freed, long size) {
  stale = freed;
  for (int i = 0; i < 1000; i++) free(kept = malloc(50000));
  for (int i = 0; i < 300 && (kept = malloc(size)) != stale; i++) {}
}
"""

# Once LTO has inlined the checked function that it calls, this is a leaf with its locals in the red
# zone, below the stack pointer.
UNCHECKED_PRELUDE = """
#define LEAF(name, callee) \\
  void callee(char *, long); \\
  __attribute__((noinline)) void name(char *q, long at) { \\
    volatile long locals[12]; \\
    for (int i = 0; i < 12; i++) locals[i] = i; \\
    callee(q, at); \\
    for (int i = 0; i < 12; i++) if (locals[i] != i) __builtin_trap(); \\
  }
"""

IN_PLACE = ("direct", "loop", "counted", "libc", "group", "branch")
# Inputs/ has these.
IN_LIBRARY = ("library", "string", "stream")
LAX_IN_LIBRARY = ("mapping", "pool")
# The address is computed on one side of a call, and used on the other.
THROUGH_CALL = ("passed", "returned")
IN_CALLEE = ("callee", "column", "leaf", *THROUGH_CALL, *IN_LIBRARY)


@dataclass(frozen=True)
class Storage:
    kind: str
    # Makes `p` an object of SIZE bytes. NAME is unique.
    inside: str
    outside: str = ""
    # Ends the object, where that can be done.
    ending: str = ""
    # Bounds that only the compiler knows do not follow a pointer into another function.
    routes: tuple[str, ...] = (*IN_PLACE, *IN_CALLEE, "cursor")
    directions: tuple[int, ...] = (1, -1)


STORAGES = {
    "heap": Storage(
        "heap", "char *p = kept = malloc(hide(SIZE)); kept = malloc(SIZE);", ending="free(p);"
    ),
    "stack": Storage("stack", "char p[SIZE]; kept = p;"),
    "private stack": Storage(
        "stack", "char p[SIZE];", routes=("direct", "loop", "counted", "group", "branch")
    ),
    "vla": Storage("stack", "char p[hide(SIZE)]; kept = p;"),
    "alloca": Storage("stack", "char *p = alloca(hide(SIZE)); kept = p;"),
    "by value": Storage("stack", "char *p = argument.bytes; kept = p;"),
    "global": Storage("global", "char *p = NAME_data;", "char NAME_data[SIZE] = {1};"),
    "weak": Storage(
        "global", "char *p = NAME_data;", "__attribute__((weak)) char NAME_data[SIZE];"
    ),
    "thread-local": Storage(
        "global", "", "_Thread_local char NAME_data[SIZE];\n#define p NAME_data", routes=IN_PLACE
    ),
    "mapping": Storage(
        "mmap", "char *p = mmap(0, SIZE, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);", directions=(1,)
    ),
    "pool": Storage(
        "pool",
        "char *p = arena + 9001; pool_register(arena, p + SIZE, 77);"
        " pool_register(arena, p, SIZE);",
        ending="pool_unregister(arena, p);",
    ),
    "field": Storage(
        "intra-object",
        "",
        "struct { char a[9000], b[SIZE], c[9000]; } NAME_data;\n" "#define p NAME_data.b",
        routes=(*IN_PLACE, "callee", "passed", "cursor", "stored cursor"),
    ),
    "last field": Storage(
        "intra-object",
        "",
        "struct { char a[9000], b[SIZE]; } NAME_data;\n" "#define p NAME_data.b",
        routes=(*IN_PLACE, "callee", "passed", "cursor", "stored cursor"),
        directions=(-1,),
    ),
}


@dataclass(frozen=True)
class Pair:
    # The functions NAME_bad and NAME_good. In the first, the line at fault ends in `// NAME`.
    text: str
    kind: str
    # What they need in the unchecked file.
    unchecked: str
    # The line at fault is then not the report's first.
    is_in_library: bool


def route_code(
    route: str, width: int, writes: bool, at: str, start: int, step: int, base: int
) -> tuple[str, str]:
    """Helper functions, and statements that access `width` bytes at offset `at`."""

    def access(address: str) -> str:
        place = f"*(volatile w{width} *)({address})"
        return f"{place} = (w{width}){{0}};" if writes else f"(void){place};"

    fault = " MARK\n"
    if route == "callee":
        return (
            "__attribute__((noinline)) void NAME_at(char *q, long i) {\n"
            f"{access('q + i')}{fault}}}",
            f"NAME_at(p, {at});",
        )
    if route == "passed":
        return (
            f"__attribute__((noinline)) LINKAGE void NAME_use(char *q) {{\n{access('q')}{fault}}}",
            f"NAME_use(p + hide({at}));",
        )
    if route == "returned":
        return (
            "__attribute__((noinline)) LINKAGE char *NAME_find(char *q, long i) { return q + i; }",
            f"{access(f'NAME_find(p, hide({at}))')}{fault}",
        )
    if route == "stored cursor":
        return "", (
            f"static struct {{ char *volatile at; }} cursor; cursor.at = p + {start};\n"
            f"hide(0); cursor.at += {at} - {start};\n{access('cursor.at')}{fault}"
        )
    if route in IN_LIBRARY:
        call = f"{route}_{'writes' if writes else 'reads'}(p + {start}, {at} + {width} - {start})"
        return "", f"{call}; hide(0);{fault}"
    if route == "leaf":
        return (
            "void NAME_leaf(char *, long);\n"
            "__attribute__((always_inline)) void NAME_at(char *q, long i) {\n"
            f"{access('q + i')}{fault}}}",
            f"NAME_leaf(p, {at});",
        )
    if route == "loop":
        return "", (
            f"for (long i = {start}, last = {at}; i * {step} <= last * {step}; i += {step})\n"
            f"{access('p + i')}{fault}"
        )
    if route == "counted":
        return "", (
            f"for (long i = 0, n = hide(({at} - {start}) * {step} + 1); i < n; i++)\n"
            f"{access(f'p + {start} + i * {step}')}{fault}"
        )
    if route == "column":
        return (
            "__attribute__((noinline)) void NAME_column(char **rows, long n, long at) {\n"
            f"for (long i = 0; i < n; i++)\n{access('rows[i] + at')}{fault}}}",
            f"char *rows[] = {{p + {base}}}; NAME_column(rows, hide(1), {at} - {base});",
        )
    if route == "cursor":
        return "", (
            f"char *q = p + {start};\nfor (long n = hide(2); n--; q += {at} - {start})\n"
            f"{access('q')}{fault}"
        )
    if route == "libc":
        ends = f"p + {at}, spare" if writes else f"spare, p + {at}"
        return "", f"memmove({ends}, hide({width})); hide(0);{fault}"
    good = f"{access(f'p + {start}')}\n"
    if route == "group":
        return "", f"{good}{access(f'p + {at}')}{fault}{good}"
    if route == "branch":
        return "", f"{good}if (yes)\n{access(f'p + {at}')}{fault}"
    return "", access(f"p + {at}") + fault


def generate(name: str, chance: random.Random, bounds_fields: bool) -> Pair:
    """The fault needs no flag, unless `bounds_fields` says that -fscc-fields is on."""
    places = [each for each in sorted(STORAGES) if bounds_fields or "field" not in each]
    place = chance.choice(places)
    storage = STORAGES[place]
    width = chance.choice([1, 2, 4, 8, 16])
    size = width + chance.choice(
        [chance.randrange(40), chance.randrange(300), chance.randrange(4000)]
    )
    if place == "heap" and chance.random() < 0.1:
        size += 300_000
    # Unchecked code may use the rest of a mapping's last page, and may be a pool's allocator.
    routes = [each for each in storage.routes if each != "library" or place not in LAX_IN_LIBRARY]
    route, writes = chance.choice(routes), chance.random() < 0.5
    # A library is only given the start of its range, so that has to be in the object.
    step = 1 if route in IN_LIBRARY else chance.choice(storage.directions)
    distance = chance.choice([1, 1, chance.randint(1, 32), chance.randint(1, 4000)])
    good = size - width if step > 0 else 0
    # An aligned vector read may overhang its object (docs/limits.md), but a write may not.
    writes |= width == 16 and (good + step * distance) % 16 == 0 and distance < 16
    start = max(0, good - 50) if step > 0 else min(size - width, 50)
    base = chance.choice([0, size - 1, chance.randrange(size)])
    spelling = chance.choice(["hide({})", "({})"])
    when = chance.choice(
        ["live"] * 4
        + (["ended"] if storage.ending else [])
        + (["late"] * 2 if place == "heap" else [])
        + (["scope"] if place == "stack" and route not in IN_CALLEE else [])
    )

    linkage = chance.choice(["static", ""])
    parameter, argument = "void", ""
    if place == "by value":
        parameter, argument = "struct NAME_value argument", "(struct NAME_value){0}"

    def function(suffix: str, is_bad: bool) -> str:
        offset = good + step * distance if is_bad and when == "live" else good
        helper, use = route_code(
            "direct" if when != "live" and route in ("group", "branch") else route,
            width,
            writes,
            spelling.format(offset),
            start if when == "live" else good,
            step,
            base,
        )
        # The early access lets the optimiser think that the later one is known to be good.
        warm = "(void)*(volatile char *)p;\n"
        if when == "scope":
            inside = f"char *p; {{ char block[SIZE]; kept = p = block; {warm}"
            body = f"{inside}}}\n{use}" if is_bad else f"{inside}{use}}}"
        elif when in ("ended", "late"):
            ending = storage.ending + (" churn(p, SIZE);" if when == "late" else "")
            body = storage.inside + warm + (f"{ending}\n{use}" if is_bad else use + ending)
        else:
            body = f"{storage.inside}\n{use}"
        text = (
            f"{storage.outside}\n{helper}\nstruct NAME_value {{ char bytes[SIZE]; }};\n"
            "__attribute__((noinline)) void NAME_run("
            f"{parameter}) {{\n{body}\n}}\n"
            f"void NAME(void) {{ NAME_run({argument}); }}\n"
            "#undef p\n"
        )
        return (
            text.replace("NAME", f"{name}_{suffix}")
            .replace("SIZE", str(size))
            .replace("LINKAGE", linkage)
            .replace("MARK", f"// {name}" if is_bad else "")
        )

    kind = {
        "live": storage.kind + ("-overflow" if "field" in place else "-buffer-overflow"),
        "ended": storage.kind + "-use-after-free",
        "late": "heap-use-after-free",
        "scope": "stack-use-after-scope",
    }[when]
    text = f"// {place}, {route}, {when}\n" + function("bad", True) + function("good", False)
    leaves = (f"LEAF({name}_{twin}_leaf, {name}_{twin}_at)\n" for twin in ("bad", "good"))
    return Pair(text, kind, "".join(leaves) if route == "leaf" else "", route in IN_LIBRARY)
