"""Every generated fault must be reported at its line, and every twin must run clean."""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from builds import PLAIN_CC, PLAIN_CXX, build, flags_of_build
from fault_cases import PRELUDE, UNCHECKED_PRELUDE, Pair, generate
from index_cases import CONTAINER_PRELUDE, generate_container_fault, generate_member_fault

PAIRS_PER_PROGRAM = 50
INPUTS = Path(__file__).resolve().parent / "Inputs"
COMPILER = Path(os.environ["CC"])
Run = subprocess.CompletedProcess[str]


def write_sources(
    pairs: dict[str, Pair], folder: Path, prelude: str, unchecked_prelude: str
) -> dict[str, int]:
    """Returns the line of each fault."""
    table = ", ".join(f"{name}_bad, {name}_good" for name in pairs)
    source = (
        prelude
        + "".join(pair.text for pair in pairs.values())
        + f"void (*cases[])(void) = {{{table}}};\n"
        + "int main(int argc, char **argv) { cases[atoi(argv[1])](); }\n"
    )
    (folder / "checked.c").write_text(source)
    (folder / "unchecked.c").write_text(
        unchecked_prelude + "".join(pair.unchecked for pair in pairs.values())
    )
    return {line.rpartition("// ")[2]: number for number, line in enumerate(source.split("\n"), 1)}


def build_and_run(folder: Path, flags: list[str], compiler: list[str], cases: range) -> list[Run]:
    if "-std=c++20" in compiler:
        build(folder, flags, compiler, "c++")
    else:
        libraries = ["-L.", "-Wl,--no-as-needed,-rpath,$ORIGIN", "-lroutes"]
        build(folder, flags, [*compiler, INPUTS / "cxx_routes.cpp", *libraries])
    return run_cases(folder, cases)


def run_cases(folder: Path, cases: range) -> list[Run]:
    quick = dict.fromkeys(("SCC_OPTIONS", "MSAN_OPTIONS"), "symbolize=0")
    quick["ASAN_OPTIONS"] = "symbolize=0:detect_leaks=0"
    # A fault that is missed may wreck the stack, and never end.
    commands = (["/usr/bin/timeout", "20", "./program", str(case)] for case in cases)
    return [
        subprocess.run(each, cwd=folder, text=True, capture_output=True, env=quick)
        for each in commands
    ]


def explain(runs: list[Run]) -> list[str]:
    """Symbolizing all reports at once is much quicker."""
    return subprocess.run(
        [COMPILER.with_name("scc-explain")],
        check=True,
        input="".join(run.stderr + "----\n" for run in runs),
        text=True,
        capture_output=True,
    ).stdout.split("----\n")


def is_reported(pair: Pair, line: int, report: str) -> bool:
    # ASan has three names for an overflow of a local.
    report = re.sub(
        r"(AddressSanitizer: )(dynamic-)?stack-buffer-\w+", r"\1stack-buffer-overflow", report
    )
    if pair.is_in_library:
        wanted = rf"ERROR: \w+: {pair.kind} .*\n.*\n(?: +.*\n)*? +#\d+ .*checked.c:{line}\b"
    else:
        wanted = rf"SUMMARY: \w+: {pair.kind} \S*checked.c:{line}\b"
    return bool(re.search(wanted, report))


def check_program(seed: int, keep: Path | None, beside_asan: bool) -> Counter[str]:
    chance = random.Random(seed)
    # Of four programs, one is about containers, and only one has a flag of ours.
    has_containers, bounds_fields = seed % 4 == 0, seed % 4 == 1 and not beside_asan

    def generate_pair(name: str) -> Pair:
        if has_containers:
            return generate_container_fault(name, chance)
        if chance.random() < 0.1:
            return generate_member_fault(name, chance)
        return generate(name, chance, bounds_fields)

    pairs = {f"case{index}": generate_pair(f"case{index}") for index in range(PAIRS_PER_PROGRAM)}
    flags = flags_of_build(seed)
    shared = [chance.choice(["-stdlib=libstdc++", "-stdlib=libc++"])]
    shared += ["-fsanitize=address"] if beside_asan else []
    shared += ["-std=c++20"] if has_containers else []
    count = 2 * len(pairs)

    with tempfile.TemporaryDirectory() as name:
        folder = keep or Path(name)
        prelude = CONTAINER_PRELUDE if has_containers else PRELUDE
        lines = write_sources(pairs, folder, prelude, UNCHECKED_PRELUDE)
        library = ["-fPIC", "-shared", str(INPUTS / "library_routes.c"), "-o", "libroutes.so"]
        subprocess.run([PLAIN_CC, "-O2", *library], cwd=folder, check=True)
        theirs = []
        if beside_asan:
            theirs = build_and_run(folder, flags, [PLAIN_CXX, *shared], range(0, count, 2))
        ours = [str(COMPILER.with_name("scc-clang++")), *shared]
        ours += ["-fscc-fields"] if bounds_fields else []
        runs = build_and_run(folder, flags, ours, range(count))
        reports = explain(runs)

    tally = Counter({"caught by ASan": sum("ERROR: Address" in run.stderr for run in theirs)})
    for index, (name, pair) in enumerate(pairs.items()):
        bad, good = 2 * index, 2 * index + 1
        if (
            runs[bad].returncode != 86
            or not is_reported(pair, lines[name], reports[bad])
            or runs[good].returncode
        ):
            print(
                f"seed {seed}, {' '.join(flags + shared)}: expected {pair.kind} at line "
                f"{lines[name]}, and a clean twin (status {runs[good].returncode}):\n"
                f"{pair.text}\n{reports[bad]}\n{reports[good]}",
                flush=True,
            )
            tally["failed"] += 1
            tally["only by ASan"] += (
                beside_asan and "ERROR: " in theirs[index].stderr and "ERROR: " not in reports[bad]
            )
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=500, help="pairs, by the fifty")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="build in this folder; for one program")
    parser.add_argument(
        "--asan", action="store_true", help="build with -fsanitize=address, and with ASan itself"
    )
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + max(1, options.count // PAIRS_PER_PROGRAM))
    tally: Counter[str] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for each in pool.map(lambda seed: check_program(seed, options.keep, options.asan), seeds):
            tally += each
    print(f"{len(seeds) * PAIRS_PER_PROGRAM} pairs, {tally['failed']} failed")
    if options.asan:
        print(f"ASan caught {tally['caught by ASan']}, of which we missed {tally['only by ASan']}")
    sys.exit(tally["failed"] > 0)


if __name__ == "__main__":
    main()
