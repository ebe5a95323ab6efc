"""Csmith's programs must give plain clang's checksum, with no report."""

import argparse
import itertools
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

LEVELS = (["-O0"], ["-O2"], ["-O3", "-march=native"])
# Small programs, built many to a file, so that a run of thousands takes minutes.
SHAPE = "--max-funcs 3 --max-block-depth 3 --max-block-size 3 --max-expr-complexity 5".split()
PROGRAMS_PER_FILE = 20


def generate(seed: int, folder: Path) -> str:
    """A program whose names all end in its seed."""
    command = ["csmith", "--seed", str(seed), *SHAPE]
    text = subprocess.run(command, cwd=folder, check=True, text=True, capture_output=True).stdout
    return re.sub(r"\b(g_\d+|func_\d+|[SU]\d+|main|__undefined)\b", rf"\1_{seed}", text)


def build(compiler: str, flags: list[str], folder: Path) -> None:
    command = [compiler, *flags, "-w", "-I/usr/include/csmith", "random.c", "-o", "random"]
    subprocess.run(command, cwd=folder, check=True)


def run(seed: int, folder: Path, seconds: float) -> str | None:
    """None if the program does not end, as some of Csmith's never do."""
    try:
        done = subprocess.run(
            ["./random", str(seed)], cwd=folder, timeout=seconds, text=True, capture_output=True
        )
    except subprocess.TimeoutExpired:
        return None
    return f"status {done.returncode}\n{done.stdout}{done.stderr}"


def check(seeds: list[int]) -> list[bool]:
    """Whether each program that ends agreed at all levels."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        calls = "".join(f"if (atoi(v[1]) == {seed}) return main_{seed}(1, v);\n" for seed in seeds)
        programs = "".join(generate(seed, folder) for seed in seeds)
        (folder / "random.c").write_text(
            f"#include <stdlib.h>\n{programs}int main(int c, char **v) {{\n{calls}}}\n"
        )
        build("clang-22", ["-O0"], folder)
        expected = {seed: output for seed in seeds if (output := run(seed, folder, 0.3))}
        agreed = dict.fromkeys(expected, True)
        for level in LEVELS:
            build(os.environ["CC"], level, folder)
            for seed, output in expected.items():
                if (got := run(seed, folder, 120)) != output:
                    print(f"seed {seed} at {level}: expected {output}but got {got}", flush=True)
                    agreed[seed] = False
    return list(agreed.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    seeds = itertools.count(options.seed)
    results: list[bool] = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        while len(results) < options.count:
            wanted = list(itertools.islice(seeds, options.count - len(results)))
            starts = range(0, len(wanted), PROGRAMS_PER_FILE)
            for batch in pool.map(check, (wanted[i:][:PROGRAMS_PER_FILE] for i in starts)):
                results += batch
    print(f"{len(results)} programs, {results.count(False)} differed")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
