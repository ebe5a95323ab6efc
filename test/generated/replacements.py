"""Replaces a function in each way that the linkers, objcopy and the loader offer.

The program must print what it does when clang builds it. Each call passes or returns a pointer
with a variable index, into a member, so that it has a base and a bound to carry.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from builds import PLAIN_CC

SOURCES = {
    "device.c": """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include "device.h"
#define APART __attribute__((noinline))
APART static const char *caller(void) {
  Dl_info found;
  return dladdr(__builtin_return_address(0), &found) && found.dli_sname ? found.dli_sname : "?";
}
APART LINKAGE int *sense(int *value) {
  *value = 1;
  printf("real, in %s\\n", caller());
  return value + *value;
}
APART int *twin_a(int *value) { return value + (*value = 2); }
APART int *twin_b(int *value) { return value + (*value = 2); }
APART int poll_here(struct device *device, int index) {
  return *sense(&device->slots[index]) + *twin_a(&device->slots[index + 1]);
}
""",
    "device.h": """
struct device { int slots[8], state; };
int poll_here(struct device *, int), *twin_a(int *), *twin_b(int *);
""",
    "main.c": """
#include <stdio.h>
#include "device.h"
int *sense(int *);
int main(int argc, char **argv) {
  struct device device = {{10, 20, 30, 40, 50, 60, 70, 80}};
  printf("%d\\n", poll_here(&device, argc));
  printf("%d\\n", *sense(&device.slots[argc + 3]) + *twin_b(&device.slots[argc]));
  for (int i = 0; i < 8; i++)
    printf("%d ", device.slots[i]);
}
""",
    "mock.c": """
#include <stdio.h>
int *REAL(int *);
int *MOCK(int *value) {
  puts("mock");
  *value = 42;
  return FORWARDS ? REAL(value + 1) : value;
}
""",
    "missing.c": """
void absent(int *);
int *sense(int *value) { absent(value); return value + *value; }
""",
    "map": "V1 { global: sense; poll_here; twin_*; local: *; };",
    "script": "sense = fake;",
}

# In these, `object NAME FLAGS` compiles NAME.c, `mock NAME [REAL]` compiles a mock that may go on
# to another function, and `link` makes the program with main.o.
PRELUDE = """set -e
object() { name=$1; shift; $CC -DLINKAGE= -fPIE -c $name.c "$@"; }
mock() { object mock -DMOCK=$1 -DREAL=${2:-unused} -DFORWARDS=$(($# - 1)) -fPIC; }
link() { $CC $LINKER main.o "$@" -o app; }
library() { $CC $LINKER -shared "$@"; }
object main
"""
SHARED = "object device -fPIC; library device.o -o libdevice.so"
BY_LINKER = {
    "nothing": "object device; link device.o -rdynamic",
    "wrap": "object device; mock __wrap_sense __real_sense; link device.o mock.o -Wl,--wrap=sense",
    "weak": "object device -ULINKAGE '-DLINKAGE=__attribute__((weak))'; mock sense;"
    " link device.o mock.o",
    "muldefs": "object device; mock sense; link mock.o device.o -Wl,-z,muldefs",
    "defsym": "object device; mock fake; link device.o mock.o -Wl,--defsym=sense=fake",
    "script": "object device; mock fake; link device.o mock.o script",
    "gc-sections": "object device -Dsense=other; object missing -ffunction-sections;"
    " mock __wrap_sense; link device.o missing.o mock.o -Wl,--wrap=sense,--gc-sections",
    "icf": "object device -ffunction-sections; link device.o -Wl,--icf=all",
    "interposed": f"{SHARED}; mock sense; link mock.o ./libdevice.so",
    "preloaded": f"{SHARED}; mock sense; library mock.o -o mock.so; link ./libdevice.so;"
    " export LD_PRELOAD=./mock.so",
    "symbolic": f"{SHARED} -Wl,-Bsymbolic; mock sense; link mock.o ./libdevice.so",
    "versioned": f"{SHARED} -Wl,--version-script=map; mock sense; link mock.o ./libdevice.so",
}
# objcopy does not read bitcode.
BY_OBJCOPY = {
    "weakened": "object device; objcopy -W sense device.o; mock sense; link device.o mock.o",
    "all weakened": "object device; objcopy --weaken device.o; mock sense; link device.o mock.o",
    "renamed": "object device; objcopy --redefine-sym sense=old device.o; mock sense old;"
    " link device.o mock.o -rdynamic",
    "localised": "object device; objcopy -L sense device.o; mock sense; link device.o mock.o",
    "globalised": "object device -ULINKAGE -DLINKAGE=static;"
    " objcopy --globalize-symbol=sense device.o; link device.o",
    "relocatable": "object device; mock __wrap_sense __real_sense;"
    " ld -r --wrap=sense device.o mock.o -o both.o; link both.o",
}
LINKERS = ("bfd", "gold", "lld", "mold")
BUILDS = ("-O0", "-O2 -flto", "-O2", "-O0 -flto", "-O0 -fscc-fields", "-O2 -flto=thin")


@dataclass(frozen=True)
class Trial:
    way: str
    linker: str
    flags: str


def outcome(trial: Trial, compiler: str) -> str | None:
    """What the program prints, or None if it does not build."""
    commands = (BY_LINKER | BY_OBJCOPY)[trial.way]
    environment = os.environ | {"CC": compiler, "LINKER": f"-fuse-ld={trial.linker}"}
    with tempfile.TemporaryDirectory() as folder:
        for name, text in SOURCES.items():
            Path(folder, name).write_text(text)
        script = f'{PRELUDE}{commands}\necho built\n./app 2>&1 || echo "status $?"'
        done = subprocess.run(
            ["sh", "-c", script], cwd=folder, env=environment, text=True, capture_output=True
        )
    return done.stdout if done.stdout.startswith("built") else None


def compare(trial: Trial) -> bool | None:
    """None if clang itself cannot build the program that way, as bfd has no --icf."""
    theirs = outcome(trial, f"{PLAIN_CC} {trial.flags.replace('-fscc-fields', '')}")
    if theirs is None:
        return None
    ours = outcome(trial, f"{os.environ['CC']} {trial.flags}")
    if ours != theirs:
        print(f"{trial}:\nwith clang: {theirs}\nwith scc-clang: {ours}", flush=True)
    return ours == theirs


def choose_trials(takes_all: bool) -> list[Trial]:
    """Short of all, each way meets each linker, and the builds take turns."""
    trials = []
    for number, way in enumerate(BY_LINKER | BY_OBJCOPY):
        builds = [each for each in BUILDS if way in BY_LINKER or "-flto" not in each]
        if takes_all:
            trials += [Trial(way, *each) for each in itertools.product(LINKERS, builds)]
        else:
            trials += [
                Trial(way, linker, builds[(number + turn) % len(builds)])
                for turn, linker in enumerate(LINKERS)
            ]
    return trials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="try every linker with every build")
    trials = choose_trials(parser.parse_args().all)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = dict(zip(trials, pool.map(compare, trials)))
    untried = set(BY_LINKER | BY_OBJCOPY) - {each.way for each in trials if verdicts[each]}
    for trial in (each for each in trials if verdicts[each] is None):
        print(f"clang cannot build {trial}")
    tally = list(verdicts.values())
    print(f"{tally.count(True)} agree, {tally.count(False)} differ, ways untried: {len(untried)}")
    sys.exit(False in tally or bool(untried))


if __name__ == "__main__":
    main()
