#!/usr/bin/env python3
"""Compares scc-clang with plain clang and ASan. docs/performance.md explains the method."""

import argparse
import os
import re
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean, median
from typing import Iterable, Sequence

import chart
import large_sources
from harness import Harness, Tool
from workloads import PLAIN_CC, PLAIN_CXX, PROGRAMS, SETS
from workloads import Group, Program, Workload, all_cliffs, small, zlib


def print_table(header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> None:
    print("\n| " + " | ".join(header) + " |\n|" + " --- |" + " ---: |" * (len(header) - 1))
    for row in rows:
        cells = [cell if isinstance(cell, str) else f"{cell:.2f}" for cell in row]
        print("| " + " | ".join(cells) + " |", flush=True)


def ratios(values: Sequence[float]) -> list[float]:
    return [value / values[0] for value in values[1:]]


def means(rows: Iterable[Sequence[float]]) -> list[float]:
    return [geometric_mean(column) for column in zip(*rows)]


def print_overhead(tools: Sequence[Tool], overall: Sequence[float], ours: int, theirs: int) -> None:
    time, memory = (
        (overall[first + ours] - 1) / (overall[first + theirs] - 1) for first in (0, len(tools))
    )
    print(
        f"The overhead of {tools[ours].name} is {time:.2f} of {tools[theirs].name}'s in time, "
        f"and {memory:.2f} of it in memory."
    )


class Benchmark:
    def __init__(self, options: argparse.Namespace) -> None:
        build: Path = options.build.resolve()
        self.options = options
        self.harness = Harness(build / "bench", options.rounds, options.reuse)
        self.workloads = [
            workload
            for name in options.sets or SETS
            for workload in SETS[name](self.harness.work)
            if re.search(options.only, workload.name)
        ]
        self.real = [workload for workload in self.workloads if workload.is_real]
        self.plain = Tool("clang", PLAIN_CC, PLAIN_CXX)
        self.asan = replace(
            self.plain,
            name="ASan",
            flags=["-fsanitize=address"],
            environment={"ASAN_OPTIONS": "detect_leaks=0"},
        )
        self.ours = Tool("scc-clang", str(build / "bin/scc-clang"), str(build / "bin/scc-clang++"))
        self.tools = [self.plain, self.asan, self.ours]

    def compare(
        self, workloads: Sequence[Workload], tools: Sequence[Tool]
    ) -> tuple[dict[str, list[float]], list[float]]:
        """Prints and returns time and memory against plain clang, and the real programs' means."""
        for workload in workloads:
            self.harness.build(workload.program, [self.plain, *tools])
        rows, counts = {}, {}
        for workload in workloads:
            costs = self.harness.run(workload, [self.plain, *tools])
            rows[workload.name] = ratios([c.cpu for c in costs]) + ratios(
                [c.kilobytes for c in costs]
            )
            if all(c.instructions for c in costs):
                counts[workload.name] = ratios([c.instructions for c in costs])
        real = {w.name: rows.pop(w.name) for w in workloads if w.is_real}
        overall = means((real or rows).values())
        names = [tool.name for tool in tools]
        print_table(
            ["", f"Time: {names[0]}", *names[1:], f"Memory: {names[0]}", *names[1:]],
            ([name, *row] for name, row in (real | {"**Geometric mean**": overall} | rows).items()),
        )
        if counts:
            print_table(
                ["", f"Instructions: {names[0]}", *names[1:]],
                ([name, *row] for name, row in counts.items()),
            )
        else:
            print("\nThis machine does not count instructions.")
        print()
        return real, overall

    def print_groups(self, tools: Sequence[Tool], rows: dict[str, list[float]]) -> None:
        """The overhead in time of each tool, as a fraction of the first one's."""
        groups = {group.value: [w for w in self.real if w.group == group] for group in Group}
        groups["that were held out of tuning"] = [w for w in self.real if w.is_held_out]
        table: list[list[str | float]] = []
        for name, members in groups.items():
            if members:
                times = means(rows[workload.name] for workload in members)[: len(tools)]
                fractions = [(time - 1) / (times[0] - 1) for time in times[1:]]
                table.append([f"The {len(members)} {name}", *times, *fractions])
        names = [tool.name for tool in tools]
        print_table(["Workloads", f"Time: {names[0]}", *names[1:],
                     *(f"Overhead of {name}" for name in names[1:])], table)

    def run_time(self) -> None:
        lean_asan = replace(
            self.asan,
            name="lean ASan",
            environment={
                "ASAN_OPTIONS": "detect_leaks=0:quarantine_size_mb=16:"
                "detect_stack_use_after_return=0"
            },
        )
        as_asan = replace(self.asan, name="as ASan", cc=self.ours.cc, cxx=self.ours.cxx)
        tools = [self.asan, lean_asan, self.ours, as_asan]
        real, overall = self.compare(self.workloads, tools)
        for ours, theirs in ((2, 0), (2, 1), (3, 0)):
            print_overhead(tools, overall, ours, theirs)
        self.print_groups(tools, real)
        if self.options.chart:
            bars = {**real, "Geometric mean": overall}
            chart.draw(self.options.chart, [(name, row[0], row[2]) for name, row in bars.items()])

    def unoptimized(self) -> None:
        workloads = [replace(w, program=replace(w.program, level="-O0")) for w in self.real]
        tools = [self.asan, self.ours]
        print_overhead(tools, self.compare(workloads, tools)[1], 1, 0)

    def uninitialized(self) -> None:
        ignored = f"-fsanitize-ignorelist={PROGRAMS.parent / 'unwritten.txt'}"
        flags = ["-fsanitize=memory", ignored]
        msan = replace(self.plain, name="MSan", flags=flags)
        # MemorySanitizer cannot run with the system's C++ library.
        in_c = [w for w in self.real if w.name in ("Lua, mixed", "bzip2", "zlib", "Expat", "cJSON")]
        rows, _ = self.compare(in_c, [self.asan, msan, replace(self.ours, flags=flags)])
        shares = {name: [r[2] / (r[0] + r[1]), r[5] / (r[3] + r[4])] for name, r in rows.items()}
        shares["**Geometric mean**"] = means(shares.values())
        print_table(
            ["As a share of ASan and MSan added", "Time", "Memory"],
            ([name, *share] for name, share in shares.items()),
        )

    def cliffs(self) -> None:
        rows: list[list[str | float]] = []
        for program in all_cliffs():
            if not re.search(self.options.only, program.name):
                continue
            tools = [self.asan, replace(self.ours, environment=self.asan.environment)]
            _, small_run = self.harness.run(Workload(program.name, program, ["1"]), tools)
            theirs, ours = self.harness.run(Workload(program.name, program, ["10"]), tools)
            rows.append(
                [
                    program.name.replace("_", " "),
                    ours.cpu / theirs.cpu,
                    (ours.kilobytes - theirs.kilobytes) / 1024,
                    ours.cpu / small_run.cpu,
                ]
            )
        print_table(
            ["", "Time against ASan", "MiB more than ASan", "Time at ten times the size"], rows
        )

    def against(self, prefix: Path) -> None:
        other = Tool("other", str(prefix / "bin/scc-clang"), str(prefix / "bin/scc-clang++"))
        results = {}
        for workload in self.workloads:
            costs = self.harness.run(workload, [other, self.ours])
            results[workload.name] = ratios([c.cpu for c in costs]) + ratios(
                [c.kilobytes for c in costs]
            )
        results["**Geometric mean**"] = means(results.values())
        print_table(
            [f"Against {prefix}", "Time", "Memory"], ([name, *row] for name, row in results.items())
        )

    def build_cost(self) -> None:
        results = {}
        for program in (workload.program for workload in self.real):
            builds = self.harness.build(program, self.tools)
            results[program.name] = ratios(
                [b.size for b in builds]
            ) + ratios([b.cpu for b in builds])
        results["**Geometric mean**"] = means(results.values())
        print_table(
            ["", "Code size: ASan", "scc-clang", "Compile time: ASan", "scc-clang"],
            ([name, *row] for name, row in results.items()),
        )

    def large_sources(self) -> None:
        rows: list[list[str | float]] = []
        for case in large_sources.CASES:
            source = self.harness.work / "large.c"
            source.write_text(case.text())
            asan = replace(self.asan, flags=[f"-fsanitize={case.sanitizer or 'address'}"])
            ours = replace(self.ours, flags=asan.flags if case.sanitizer else [])
            flags = [case.level, "-w", "-gline-tables-only", "-c", str(source)]
            tools = (self.plain, asan, ours)
            costs = (self.harness.measure([tool.cc, *tool.flags, *flags], tool) for tool in tools)
            rows.append([f"{case.name}, {case.level}", *(cost.cpu for cost in costs)])
        print_table(["Seconds to compile", "clang", "Its sanitizer", "scc-clang"], rows)

    def beyond_asan(self) -> None:
        """What the checks of containers and members and the sweep add."""
        without = replace(
            self.ours,
            name="without",
            flags=["-fno-scc-containers", "-fno-scc-members"],
            environment={"SCC_OPTIONS": os.environ["SCC_OPTIONS"] + ":sweep_before_reuse=0"},
        )
        tools = [without, self.ours]
        print_overhead(tools, self.compare(self.real, tools)[1], 1, 0)

    def sweeps(self) -> None:
        path = self.harness.build(small("sweeps.c"), [self.ours])[0].path
        without = replace(self.ours, environment={"SCC_OPTIONS": "sweep_before_reuse=0"})
        rows: list[list[str | float]] = []
        for megabytes, threads in ((10, 0), (1000, 0), (10_000, 0), (10, 1000)):
            costs = [
                self.harness.measure([path, str(megabytes), str(threads)], tool)
                for tool in (without, self.ours)
            ]
            rows.append(
                [
                    f"{megabytes:,} MB live, {threads:,} idle threads",
                    *(float(cost.output) for cost in costs),
                    costs[1].kilobytes / costs[0].kilobytes,
                ]
            )
        print_table(["Seconds for each GB freed", "Without sweeps", "With", "Memory"], rows)

    def fixed_costs(self) -> None:
        source = self.harness.work / "empty.c"
        source.write_text("int main(void) { return 0; }\n")
        empty = Program("empty", [source])
        paths = [build.path for build in self.harness.build(empty, self.tools)]

        def milliseconds(commands: Sequence[Sequence[str | Path]], count: int) -> list[float]:
            """The first command's median, then that plus each median difference from it."""
            rounds = [
                [1000 * self.harness.measure(command, self.asan).wall for command in commands]
                for _ in range(count)
            ]
            first = median(times[0] for times in rounds)
            return [first + median(t[i] - t[0] for t in rounds) for i in range(len(commands))]

        start = milliseconds([[path] for path in paths], 400)
        compiling = milliseconds(
            [[*self.harness.compiler(empty, tool), "-c", source] for tool in self.tools], 100
        )
        alone = milliseconds(
            [["/bin/true"], [self.ours.cc, "-fscc-clang=/bin/true", "-c", source]], 200
        )
        print_table(
            ["Milliseconds", *(tool.name for tool in self.tools)],
            [["Starting an empty program", *start], ["Compiling one", *compiling]],
        )
        print(
            f"\nStart-up takes {start[2] / start[0]:.2f} times a plain program's. The driver adds "
            f"{alone[1] - alone[0]:.1f} ms to a compile, or {compiling[2] - compiling[0]:.1f} ms "
            "with its plugins and passes."
        )

    def scaling(self) -> None:
        builds = self.harness.build(small("scaling.c"), self.tools)
        rows: list[list[str | float]] = []
        for live, threads in ((200_000, 1), (2_000_000, 1), (200_000, 2), (200_000, 8)):
            rounds = [
                [
                    self.harness.measure([build.path, str(live), str(threads)], tool).output
                    for tool, build in zip(self.tools, builds)
                ]
                for _ in range(3)
            ]
            rows.append(
                [
                    f"{live:,} blocks, {threads} thread{'s' * (threads > 1)}",
                    *(
                        min(float(output.split()[figure]) for output in outputs)
                        for figure in (0, 1)
                        for outputs in zip(*rounds)
                    ),
                ]
            )
        print_table(
            [
                "Nanoseconds",
                "free and malloc: clang",
                "ASan",
                "scc-clang",
                "A read: clang",
                "ASan",
                "scc-clang",
            ],
            rows,
        )

    def fuzzing(self) -> None:
        library = zlib(self.harness.work)
        target = Program(
            "fuzz",
            [*library.sources[:-1], PROGRAMS / "fuzz_inflate.c"],
            [*library.flags, "-fsanitize=fuzzer"],
        )
        runs, tools = 20_000, [self.asan, self.ours]
        builds = self.harness.build(target, tools)
        rounds = [
            [
                self.harness.measure([build.path, "-seed=1", f"-runs={runs}"], tool).cpu
                for tool, build in zip(tools, builds)
            ]
            for _ in range(3)
        ]
        print_table(
            ["libFuzzer on zlib", "ASan", "scc-clang"],
            [["Executions per second", *(f"{runs / min(c):,.0f}" for c in zip(*rounds))]],
        )

    def opt_in(self) -> None:
        description = Path(self.ours.cc).parents[1] / "share/scc-clang/allocators/sqlite.txt"
        flags = [
            "-fscc-fields",
            "-fscc-strict-pointers",
            "-fscc-use-after-return",
            "-fscc-heap=system",
            "-fscc-paranoid",
        ]
        options = [replace(self.ours, name=flag, flags=[flag]) for flag in flags]
        options += [
            replace(self.ours, name=text, environment={"SCC_OPTIONS": text})
            for text in ("quarantine_size_mb=unlimited", "detect_leaks=1")
        ]
        chosen = [w for w in self.workloads if w.name in ("Lua, mixed", "zlib", "C++ containers")]
        columns = [
            ratios([cost.cpu for cost in self.harness.run(workload, [self.ours, *options])])
            for workload in chosen
        ]
        print_table(
            ["Time against our default", *(workload.name for workload in chosen)],
            ([f"`{tool.name}`", *row] for tool, row in zip(options, zip(*columns))),
        )

        for workload in (w for w in self.workloads if w.name == "SQLite"):
            pooled = replace(
                workload.program,
                name="sqlite-memsys5",
                level="-O0",
                flags=[*workload.program.flags, "-DSQLITE_ENABLE_MEMSYS5"],
            )
            costs = self.harness.run(
                replace(
                    workload,
                    program=pooled,
                    arguments=["--memdb", "--size", "5", "--verify", "--heap", "99000000", "32"],
                ),
                [self.ours, replace(self.ours, flags=[f"-fscc-allocators={description}"])],
            )
            print(
                f"\n`-fscc-allocators` on SQLite's memsys5 at -O0: "
                f"{costs[1].cpu / costs[0].cpu:.2f} times our default."
            )


SECTIONS = {
    "time": Benchmark.run_time,
    "unoptimized": Benchmark.unoptimized,
    "uninitialized": Benchmark.uninitialized,
    "cliffs": Benchmark.cliffs,
    "build": Benchmark.build_cost,
    "fixed": Benchmark.fixed_costs,
    "scaling": Benchmark.scaling,
    "large-sources": Benchmark.large_sources,
    "beyond-asan": Benchmark.beyond_asan,
    "sweeps": Benchmark.sweeps,
    "fuzzing": Benchmark.fuzzing,
    "opt-in": Benchmark.opt_in,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build tree of scc-clang")
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each workload (default: 5)")
    parser.add_argument("--only", default="", help="only the workloads whose name matches this")
    parser.add_argument(
        "--set", dest="sets", action="append", choices=SETS, help="only this set of workloads"
    )
    parser.add_argument("--reuse", action="store_true", help="keep the programs of the last run")
    parser.add_argument("--chart", type=Path, help="draw the run times into this SVG file")
    parser.add_argument(
        "--against", type=Path, metavar="PREFIX", help="compare with the scc-clang installed there"
    )
    options = parser.parse_intermixed_args()
    for section in set(options.sections) - set(SECTIONS):
        parser.error(f"unknown section '{section}'")
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"On {processor[1] if processor else 'an unknown processor'}.")
    os.environ["SCC_OPTIONS"] = f"suppressions='{PROGRAMS.parent / 'known-bugs.txt'}'"
    benchmark = Benchmark(options)
    if options.against:
        benchmark.against(options.against.resolve())
    for section in options.sections or ([] if options.against else SECTIONS):
        SECTIONS[section](benchmark)


if __name__ == "__main__":
    main()
