"""Compares the check for uninitialised values with MSan and Valgrind, on real parsers and decoders.

Each is given truncated and damaged inputs, and then has its initialisations removed, one at a time.
The run fails if $CC misses what MSan reports, or more than 5% of what Valgrind reports where MSan
cannot run. It needs the network, for Debian's source packages.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

PLAIN_CC = os.environ.get("PLAIN_CC", "clang-22")
HERE = Path(__file__).resolve().parent
INPUTS = HERE / "Inputs" / "mutate"
IMAGES = Path("/usr/share/doc/afl++-doc/afl/testcases/images")
KITTIES = [IMAGES / name for name in ("png/not_kitty.png", "png/not_kitty_gamma.png")]
UNWRITTEN = "uninitiali[sz]ed[- ](value|byte)"


@dataclass
class Project:
    package: str
    mutated: list[str]  # patterns, within the package
    samples: list[Path]
    sources: list[str] = field(default_factory=list)  # compiled beside the project's own file
    flags: list[str] = field(default_factory=list)
    copies: dict[str, str] = field(default_factory=dict)
    suits_msan: bool = True  # False if it leans on a system library that MSan needs rebuilt


PROJECTS = {
    "stb_image.c": Project(
        "libstb",
        ["stb_image.h"],
        [*KITTIES, *(IMAGES / name for name in ("gif/not_kitty.gif", "jpeg/not_kitty.jpg"))]
        + [IMAGES / "bmp/not_kitty.bmp"],
    ),
    "stb_vorbis.c": Project(
        "libstb",
        ["stb_vorbis.h"],
        [Path("/usr/share/sounds/freedesktop/stereo/dialog-information.oga")],
        copies={"stb_vorbis.c": "stb_vorbis.h"},
    ),
    "stb_truetype.c": Project(
        "libstb", ["stb_truetype.h"], [Path("/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf")]
    ),
    "expat.c": Project(
        "expat",
        ["expat/lib/xml*.c"],
        [INPUTS / "sample.xml"],
        ["expat/lib/xmlparse.c", "expat/lib/xmlrole.c", "expat/lib/xmltok.c"],
        ["-Iexpat/lib"],
    ),
    "libpng.c": Project(
        "libpng1.6",
        ["png.c", "pngmem.c", "pngr*.c", "pngset.c"],
        KITTIES,
        ["png.c", "pngerror.c", "pngget.c", "pngmem.c", "pngr*.c", "pngset.c", "pngtrans.c"]
        + ["pngw*.c"],
        ["-lz"],
        {"scripts/pnglibconf.h.prebuilt": "pnglibconf.h"},
        suits_msan=False,
    ),
    "jsoncpp.cpp": Project(
        "libjsoncpp",
        ["src/lib_json/*.cpp"],
        [INPUTS / "sample.json"],
        ["src/lib_json/*.cpp"],
        ["-Iinclude", "-lstdc++"],
        suits_msan=False,
    ),
}

# Each is a whole line. A declaration keeps its variable, and loses only the value.
MEMBER = r"\w+(?:(?:->|\.)\w+|\[\w+\])*(?:->|\.)\w+(?:\[\w+\])?|\w+_|\*\w+"
STATEMENT = re.compile(rf"^(\s+)((?:{MEMBER})\s+=\s[^;{{}}]*|memset\(.*, *0 *,[^;]*\));\s*$")
DECLARATION = re.compile(
    r"^(\s+(?:unsigned |signed )?(?:int|bool|float|double|size_t|char|long|\w*int\w*)[ *]+(\w+))"
    r"\s*=\s*(-?\d+|NULL|false|true);\s*$"
)


def guard_initialisations(file: Path, sites: list[str]) -> None:
    """Lets a run skip any one of them. Adds each one's place to `sites`."""
    lines = file.read_text(errors="surrogateescape").split("\n")
    for index, line in enumerate(lines):
        site = len(sites)
        if found := STATEMENT.match(line):
            lines[index] = f"{found[1]}is_kept({site}) ? (void)({found[2]}) : (void)0;"
        elif found := DECLARATION.match(line):
            lines[index] = f"{found[1]}; if (is_kept({site})) {found[2]} = {found[3]};"
        continues = lines[index - 1].rstrip().endswith("=")
        if found and not continues and not is_in_class(lines, index):
            sites.append(f"{file.name}:{index + 1}: {line.strip()}")
        else:
            lines[index] = line
    file.write_text("\n".join(lines), errors="surrogateescape")


def is_in_class(lines: list[str], index: int) -> bool:
    outer = next(line for line in reversed(lines[:index]) if line[:1].isalpha())
    return outer.startswith(("class ", "struct ", "private:", "public:"))


def damage(samples: list[Path], count: int, folder: Path) -> list[Path]:
    chance = random.Random(1)
    files = []
    for number in range(count):
        data = bytearray(samples[number % len(samples)].read_bytes())
        if chance.random() < 0.5:
            data = data[: chance.randrange(1, len(data))]
        else:
            for _ in range(chance.randint(1, 4)):
                data[chance.randrange(min(len(data), 4096))] = chance.randrange(256)
        files.append(folder / f"damaged-{number}")
        files[-1].write_bytes(data)
    return files


def run(command: list[str], trials: list[tuple[int, Path]], tree: Path) -> tuple[str, list[str]]:
    """Returns the output, and what went to stderr in each trial."""
    options = "symbolize=0:detect_leaks=0:allocator_may_return_null=1"
    done = subprocess.run(
        command,
        cwd=tree,
        input="".join(f"{site} {path}\n" for site, path in trials),
        env={**os.environ, "SCC_OPTIONS": options, "MSAN_OPTIONS": "symbolize=0"},
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    logs = done.stderr.split("\n#trial\n")[1:]
    if len(logs) != len(trials):
        sys.exit(f"{command} stopped on an intact input:\n{done.stderr[-2000:]}")
    return done.stdout, logs


def build(name: str, project: Project, tree: Path, level: str) -> dict[str, list[str]]:
    """Returns each tool's command."""
    sources = [INPUTS / name, *(f for each in project.sources for f in sorted(tree.glob(each)))]
    compilers = {"ours": [os.environ["CC"], "-fsanitize=memory"], "Valgrind": [PLAIN_CC]}
    if project.suits_msan:
        compilers["MSan"] = [PLAIN_CC, "-fsanitize=memory"]
    for tool, compiler in compilers.items():
        flags = [level, "-w", "-gdwarf-4", "-DNDEBUG", "-I.", "-include", str(INPUTS / "harness.h")]
        command = [*compiler, *flags, *map(str, [*sources, INPUTS / "harness.c"]), *project.flags]
        subprocess.run([*command, "-lm", "-o", tool], cwd=tree, check=True)
    valgrind = ["valgrind", "-q", "--exit-on-first-error=yes", "--error-exitcode=9"]
    return {tool: [*(valgrind if tool == "Valgrind" else []), f"./{tool}"] for tool in compilers}


def compare(name: str, arguments: argparse.Namespace) -> tuple[int, int, int]:
    """Returns how many initialisations were removed, and the other tool's finds and our misses."""
    project, tree = PROJECTS[name], arguments.work.resolve() / Path(name).stem
    unpack = HERE.parents[1] / "corpus" / "sources.sh"
    subprocess.run([unpack, arguments.work, project.package, tree], check=True)
    (tree / "stb").symlink_to(".")  # Debian installs these headers in a folder of that name.
    for original, copy in project.copies.items():
        shutil.copy(tree / original, tree / copy)
    sites = ["nothing"]
    for file in sorted(file for each in project.mutated for file in tree.glob(each)):
        guard_initialisations(file, sites)
    commands = build(name, project, tree, f"-O{arguments.level}")

    reached: dict[int, Path] = {}
    for sample in project.samples:
        passed, _ = run(["./Valgrind"], [(-1, sample)], tree)
        reached = {int(site): sample for site in passed.split()} | reached
    removals = random.Random(1).sample(sorted(reached.items()), min(len(reached), arguments.count))
    trials = [(-1, sample) for sample in project.samples] + removals
    trials += [(0, file) for file in damage(project.samples, arguments.damaged, tree)]

    finds = {}
    for tool, command in commands.items():
        logs = run(command, trials, tree)[1]
        # A removal may lead to an overflow or a stale pointer first, and we stop there.
        earlier = "|-overflow|-after-free|-free on" if tool == "ours" else ""
        finds[tool] = {i for i, log in enumerate(logs) if re.search(UNWRITTEN + earlier, log)}
        if tool == "ours":
            unwritten = {i for i, log in enumerate(logs) if re.search(UNWRITTEN, log)}
    theirs = finds["MSan" if project.suits_msan else "Valgrind"]
    counts = ", ".join(f"{tool} {len(found)}" for tool, found in finds.items())
    print(f"{Path(name).stem}: {len(removals)} removed, {arguments.damaged} damaged: {counts}")
    for label, indexes in (
        ("missed", theirs - finds["ours"]),
        ("as another kind of error", theirs & finds["ours"] - unwritten),
        ("only ours", unwritten - theirs - finds["Valgrind"]),
    ):
        for site, path in (trials[index] for index in sorted(indexes)):
            print(f"  {label}: {site} {path.name} without {sites[max(site, 0)]}", flush=True)
    return len(removals), len(theirs), len(theirs - finds["ours"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", help=" ".join(Path(each).stem for each in PROJECTS))
    parser.add_argument("--count", type=int, default=80, help="removals in each project")
    parser.add_argument("--damaged", type=int, default=40, help="damaged inputs for each project")
    parser.add_argument("--level", default="0", help="of optimisation")
    parser.add_argument("--work", type=Path, default=Path("build/mutate"))
    arguments = parser.parse_args()
    names = [each for each in PROJECTS if Path(each).stem in arguments.projects]
    if len(names) != len(set(arguments.projects)):
        parser.error("unknown project")
    results = {name: compare(name, arguments) for name in names or PROJECTS}
    has_passed = True
    for tool, suits_msan, share in (("MSan", True, 0.0), ("Valgrind", False, 0.05)):
        rows = [row for name, row in results.items() if PROJECTS[name].suits_msan == suits_msan]
        removed, found, missed = (sum(row[column] for row in rows) for column in range(3))
        print(f"beside {tool}: {removed} removed; we report {found - missed} of its {found}")
        has_passed &= missed <= share * found
    sys.exit(not has_passed)


if __name__ == "__main__":
    main()
