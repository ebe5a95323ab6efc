"""Csmith's programs must give plain clang's checksum, with no report."""

import argparse
import itertools
import os
import re
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from builds import PLAIN_CC, build, flags_of_build

# Small programs, built many to a file, so that a run of thousands takes minutes.
SHAPE = "--max-funcs 3 --max-block-depth 3 --max-block-size 3 --max-expr-complexity 5".split()
PROGRAMS_PER_FILE = 20
HEADERS = "-I/usr/include/csmith"
FUNCTION = re.compile(r"^\S.*\bfunc_\d+_\d+\(.*\)\n\{.*\n(?s:.*?)^\}\n", re.M)

# Some of Csmith's programs never end. The others take a millisecond, so 30 ms of CPU time tell
# them apart however busy the machine is.
MAIN = """
#include <stdlib.h>
#include <sys/time.h>
int main(int argc, char **argv) {
  if (argc > 2) setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {0, 30000}}, 0);
"""


def generate(seed: int, folder: Path) -> str:
    """A program whose names all end in its seed."""
    command = ["csmith", "--seed", str(seed), *SHAPE]
    text = subprocess.run(command, cwd=folder, check=True, text=True, capture_output=True).stdout
    return re.sub(r"\b(g_\d+|func_\d+|[SU]\d+|main|__undefined)\b", rf"\1_{seed}", text)


def split(program: str, seed: int) -> tuple[str, str]:
    """The checked and the unchecked half, which have every second function each."""
    program = re.sub(r"^static ", "", program, flags=re.M)
    moved = FUNCTION.findall(program)[seed % 2::2]
    declarations = program.partition("/* --- FUNCTIONS --- */")[0]
    declarations = re.sub(r"^(\S.*?) = .*", r"extern \1;", declarations, flags=re.M)
    for function in moved:
        program = program.replace(function, "")
    return program, re.sub(r"^long __undefined.*", "", declarations, flags=re.M) + "".join(moved)


def with_main(programs: dict[int, str]) -> str:
    calls = (f"  if (atoi(argv[1]) == {seed}) return main_{seed}(1, argv);\n" for seed in programs)
    return "".join([*programs.values(), MAIN, *calls, "}\n"])


def run(folder: Path, *arguments: str) -> str | None:
    """None if the program does not end."""
    try:
        done = subprocess.run(
            ["./program", *arguments], cwd=folder, timeout=120, text=True, capture_output=True
        )
    except subprocess.TimeoutExpired:
        return None
    if done.returncode == -signal.SIGVTALRM:
        return None
    return f"status {done.returncode}\n{done.stdout}{done.stderr}"


def expected_outputs(programs: dict[int, str], folder: Path) -> dict[int, str]:
    """Of the programs that end."""
    (folder / "plain.c").write_text(with_main(programs))
    subprocess.run([PLAIN_CC, "-w", HEADERS, "plain.c", "-o", "program"], cwd=folder, check=True)
    return {seed: output for seed in programs if (output := run(folder, str(seed), "briefly"))}


def write_sources(programs: dict[int, str], folder: Path, are_mixed: bool) -> None:
    halves = {
        seed: split(text, seed) if are_mixed else (text, "") for seed, text in programs.items()
    }
    (folder / "checked.c").write_text(with_main({seed: both[0] for seed, both in halves.items()}))
    (folder / "unchecked.c").write_text("".join(both[1] for both in halves.values()))


def check(seeds: list[int], builds: int) -> list[bool]:
    """Whether each program that ends agreed in all its builds."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        programs = {seed: generate(seed, folder) for seed in seeds}
        expected = expected_outputs(programs, folder)
        agreed = dict.fromkeys(expected, True)
        first = seeds[0] // PROGRAMS_PER_FILE * builds
        for flags in map(flags_of_build, range(first, first + builds)):
            are_mixed = any(flag.startswith("-flto") for flag in flags)
            write_sources({seed: programs[seed] for seed in expected}, folder, are_mixed)
            build(folder, [*flags, HEADERS], [os.environ["CC"]])
            for seed, output in expected.items():
                if (got := run(folder, str(seed))) != output:
                    how = " ".join(flags)
                    print(f"seed {seed} with {how}: expected {output}but got {got}", flush=True)
                    agreed[seed] = False
    return list(agreed.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--builds", type=int, default=1, help="ways to build each program")
    options = parser.parse_args()
    seeds = itertools.count(options.seed)
    results: list[bool] = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        while len(results) < options.count:
            wanted = list(itertools.islice(seeds, options.count - len(results)))
            starts = range(0, len(wanted), PROGRAMS_PER_FILE)
            files = (wanted[start:][:PROGRAMS_PER_FILE] for start in starts)
            for batch in pool.map(check, files, itertools.repeat(options.builds)):
                results += batch
    print(f"{len(results)} programs, {results.count(False)} differed")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
