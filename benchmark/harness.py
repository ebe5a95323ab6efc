"""Builds programs with each tool, and runs them interleaved."""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Sequence

from workloads import PLAIN_CC, PROGRAMS, Program, Workload


@dataclass(frozen=True)
class Tool:
    name: str
    cc: str
    cxx: str
    flags: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)

    @property
    def folder(self) -> str:
        """Tools that differ only in their run-time options share a build."""
        return self.cc.replace("/", "_") + "".join(Path(flag).name for flag in self.flags)


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    kilobytes: int
    instructions: int  # 0 if the machine cannot count them
    output: str


@dataclass(frozen=True)
class Build:
    path: Path
    cpu: float
    size: int


class Harness:
    def __init__(self, work: Path, rounds: int, reuse: bool) -> None:
        self.work, self.rounds, self.reuse = work, rounds, reuse
        self.built: set[Path] = set()
        self.launcher = work / "measure"
        work.mkdir(parents=True, exist_ok=True)
        subprocess.run(
            [PLAIN_CC, "-O2", "-static", PROGRAMS / "measure.c", "-o", self.launcher], check=True
        )

    def measure(self, command: Sequence[str | Path], tool: Tool) -> Cost:
        with tempfile.NamedTemporaryFile("r") as figures:
            done = subprocess.run(
                [self.launcher, figures.name, *command],
                cwd=self.work,
                env={**os.environ, **tool.environment},
                text=True,
                errors="replace",
                capture_output=True,
                check=False,
            )
            if done.returncode or "Sanitizer" in done.stderr:
                sys.exit(f"bench: {command[0]} failed under {tool.name}:\n{done.stderr[-4000:]}")
            cpu, wall, kilobytes, instructions = figures.read().split()
        return Cost(float(cpu), float(wall), int(kilobytes), int(instructions), done.stdout)

    def path(self, program: Program, tool: Tool) -> Path:
        return self.work / tool.folder / (program.name + program.level) / "program"

    def compiler(self, program: Program, tool: Tool) -> list[str]:
        # All get line tables, which we add anyway and which ASan's reports need too.
        return [
            tool.cxx if program.sources[-1].suffix == ".cpp" else tool.cc,
            program.level,
            "-fno-omit-frame-pointer",
            "-gline-tables-only",
            "-w",
            *tool.flags,
            *program.flags,
        ]

    def build(self, program: Program, tools: Sequence[Tool]) -> list[Build]:
        """Compiles file by file, taking turns between the tools."""
        stale = {self.path(program, tool): tool for tool in tools}
        stale = {
            path: tool
            for path, tool in stale.items()
            # The figures are written last, so an interrupted build has none.
            if path not in self.built and not (self.reuse and path.with_suffix(".json").exists())
        }

        def compile_file(job: tuple[Path, Path]) -> float:
            source, path = job
            path.parent.mkdir(parents=True, exist_ok=True)
            return self.measure(
                [
                    *self.compiler(program, stale[path]),
                    "-c",
                    source,
                    "-o",
                    object_for(source, path),
                ],
                stale[path],
            ).cpu

        jobs = [(source, path) for source in program.sources for path in stale]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            times = list(pool.map(compile_file, jobs))
        for path, tool in stale.items():
            objects = [object_for(source, path) for source in program.sources]
            self.measure([*self.compiler(program, tool), *objects, "-lm", "-o", path], tool)
            cpu = sum(time for time, job in zip(times, jobs) if job[1] == path)
            path.with_suffix(".json").write_text(json.dumps([cpu, loaded_size(objects)]))
            self.built.add(path)
        paths = [self.path(program, tool) for tool in tools]
        return [Build(path, *json.loads(path.with_suffix(".json").read_text())) for path in paths]

    def run(self, workload: Workload, tools: Sequence[Tool]) -> list[Cost]:
        """The fastest run under each tool. All must give the same output."""
        builds = self.build(workload.program, tools)
        rounds = [
            [
                self.measure([build.path, *workload.arguments], tool)
                for tool, build in zip(tools, builds)
            ]
            for _ in range(self.rounds)
        ]
        outputs = {
            tuple(line for line in cost.output.splitlines() if workload.compared in line)
            for costs in rounds
            for cost in costs
        }
        if len(outputs) != 1 or not outputs.pop():
            sys.exit(f"bench: the outputs of '{workload.name}' differ, or are empty")
        return [min(costs, key=attrgetter("cpu")) for costs in zip(*rounds)]


def object_for(source: Path, program: Path) -> Path:
    return program.with_name(f"{source.parent.name}-{source.stem}.o")


def loaded_size(objects: Sequence[Path]) -> int:
    """Code and initialised data, without the runtime, which would swamp a small program."""
    table = subprocess.run(
        ["size", "--totals", *objects], check=True, text=True, capture_output=True
    ).stdout
    text, data = table.splitlines()[-1].split()[:2]
    return int(text) + int(data)
