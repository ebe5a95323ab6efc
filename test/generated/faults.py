"""Every generated fault must be reported at its line, and every twin must run clean."""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from builds import build, flags_of_build
from fault_cases import PRELUDE, UNCHECKED_PRELUDE, generate

PAIRS_PER_PROGRAM = 50


def check_program(seed: int, keep: Path | None) -> int:
    """Returns how many of its pairs failed."""
    chance = random.Random(seed)
    pairs = {f"case{index}": generate(f"case{index}", chance) for index in range(PAIRS_PER_PROGRAM)}
    table = ", ".join(f"{name}_bad, {name}_good" for name in pairs)
    source = (
        PRELUDE
        + "".join(pair.text for pair in pairs.values())
        + f"void (*cases[])(void) = {{{table}}};\n"
        + "int main(int argc, char **argv) { cases[atoi(argv[1])](); }\n"
    )
    lines = {line.rpartition("// ")[2]: number for number, line in enumerate(source.split("\n"), 1)}
    flags = flags_of_build(seed)

    with tempfile.TemporaryDirectory() as name:
        folder = keep or Path(name)
        (folder / "checked.c").write_text(source)
        (folder / "unchecked.c").write_text(
            UNCHECKED_PRELUDE + "".join(pair.unchecked for pair in pairs.values())
        )
        build(folder, flags, ["-fscc-fields"])
        runs = [
            subprocess.run(
                ["./program", str(index)],
                cwd=folder,
                text=True,
                capture_output=True,
                env={"SCC_OPTIONS": "symbolize=0"},
                check=False,
            )
            for index in range(2 * len(pairs))
        ]
        # Symbolizing all reports at once is much quicker.
        outputs = subprocess.run(
            [Path(os.environ["CC"]).with_name("scc-explain")],
            check=True,
            input="".join(run.stderr + "----\n" for run in runs),
            text=True,
            capture_output=True,
        ).stdout.split("----\n")

    failures = 0
    for index, (name, pair) in enumerate(pairs.items()):
        bad, good = 2 * index, 2 * index + 1
        wanted = rf"SUMMARY: \w+: {pair.kind} \S*checked.c:{lines[name]}\b"
        if (
            runs[bad].returncode != 86
            or not re.search(wanted, outputs[bad])
            or runs[good].returncode
        ):
            print(
                f"seed {seed}, {' '.join(flags)}: expected {pair.kind} at line {lines[name]}, and "
                f"a clean twin (status {runs[good].returncode}):\n"
                f"{pair.text}\n{outputs[bad]}\n{outputs[good]}",
                flush=True,
            )
            failures += 1
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=500, help="pairs, by the fifty")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="build in this folder; for one program")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + max(1, options.count // PAIRS_PER_PROGRAM))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = sum(pool.map(lambda seed: check_program(seed, options.keep), seeds))
    print(f"{len(seeds) * PAIRS_PER_PROGRAM} pairs, {failures} failed")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
