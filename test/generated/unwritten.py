"""Nearly all generated uses of unwritten values that MemorySanitizer reports must be reported at
their lines, and no twin may be."""

import argparse
import os
import random
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from builds import build, flags_of_build
from faults import COMPILER, PAIRS_PER_PROGRAM, explain, is_reported, run_cases, write_sources
from unwritten_cases import PRELUDE, UNCHECKED_PRELUDE, generate

LEAST_SHARE = 0.95


def check_program(seed: int, is_verbose: bool) -> Counter[str]:
    chance = random.Random(seed)
    pairs = {f"case{index}": generate(f"case{index}", chance) for index in range(PAIRS_PER_PROGRAM)}
    flags = flags_of_build(seed)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lines = write_sources(pairs, folder, PRELUDE, UNCHECKED_PRELUDE)
        build(folder, flags, ["clang-22", "-fsanitize=memory"])
        theirs = run_cases(folder, range(0, 2 * len(pairs), 2))
        build(folder, flags, [COMPILER, "-fscc-uninitialized"])
        runs = run_cases(folder, range(2 * len(pairs)))
        reports = explain(runs)

    tally: Counter[str] = Counter()
    for index, (name, pair) in enumerate(pairs.items()):
        is_caught = is_reported(pair, lines[name], reports[2 * index])
        is_theirs = pair.kind in theirs[index].stderr
        tally.update(ours=is_caught, theirs=is_theirs, both=is_caught and is_theirs)
        if runs[2 * index + 1].returncode:
            tally["twins"] += 1
            heading = f"seed {seed}, {' '.join(flags)}:"
            print(heading, pair.text, reports[2 * index + 1], sep="\n", flush=True)
        elif is_verbose and is_theirs and not is_caught:
            print(f"missed: seed {seed}, {flags[0]}, {pair.text.splitlines()[0]}", flush=True)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=350, help="pairs, by the fifty")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="list what was missed")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + max(1, options.count // PAIRS_PER_PROGRAM))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        tallies = pool.map(lambda seed: check_program(seed, options.verbose), seeds)
        tally = sum(tallies, Counter[str]())
    print(f"{len(seeds) * PAIRS_PER_PROGRAM} pairs, {tally['twins']} twins reported")
    print(f"MSan caught {tally['theirs']}, we caught {tally['ours']}, and both {tally['both']}")
    sys.exit(tally["twins"] > 0 or tally["both"] < LEAST_SHARE * tally["theirs"])


if __name__ == "__main__":
    main()
