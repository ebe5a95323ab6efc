"""Csmith's programs must give plain clang's checksum, with no report."""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

LEVELS = (["-O0"], ["-O2"], ["-O3", "-march=native"])


def build_and_run(compiler: str, flags: list[str], folder: Path, seconds: float) -> str:
    subprocess.run(
        [compiler, *flags, "-w", "-I/usr/include/csmith", "random.c", "-o", "random"],
        cwd=folder,
        check=True,
    )
    done = subprocess.run(
        ["./random"], cwd=folder, timeout=seconds, text=True, capture_output=True, check=False
    )
    return f"status {done.returncode}\n{done.stdout}{done.stderr}"


def check(seed: int) -> bool | None:
    """None if the program does not end, as some of Csmith's never do."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(
            ["csmith", "--seed", str(seed), "--max-funcs", "3", "--output", "random.c"],
            cwd=folder,
            check=True,
        )
        try:
            expected = build_and_run("clang-22", ["-O0"], folder, 0.3)
        except subprocess.TimeoutExpired:
            return None
        for level in LEVELS:
            if (got := build_and_run(os.environ["CC"], level, folder, 120)) != expected:
                print(
                    f"seed {seed} at {' '.join(level)}: expected {expected}but got {got}",
                    flush=True,
                )
                return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    seeds = itertools.count(options.seed)
    results: list[bool] = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        while len(results) < options.count:
            batch = itertools.islice(seeds, options.count - len(results))
            results += [result for result in pool.map(check, batch) if result is not None]
    print(f"{len(results)} programs, {results.count(False)} differed")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
