"""What the benchmark builds and runs."""

import subprocess
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE / "programs"


@dataclass(frozen=True)
class Program:
    name: str
    sources: list[Path]
    flags: list[str] = field(default_factory=list)
    level: str = "-O2"


@dataclass(frozen=True)
class Workload:
    name: str
    program: Program
    arguments: list[str]
    is_real: bool = True
    # Output lines without this hold timings, and so differ from run to run.
    compared: str = ""


def unpack(work: Path, package: str) -> Path:
    tree = work / "sources" / package
    if not (tree / ".unpacked").exists():
        subprocess.run(
            [HERE.parent / "corpus/sources.sh", work.parent / "sources", package, tree], check=True
        )
        (tree / ".unpacked").touch()
    return tree


def lua(work: Path, level: str = "-O2") -> Program:
    source = unpack(work, "lua5.4") / "src"
    (source / "lua5.4-deb-multiarch.h").write_text('#define DEB_HOST_MULTIARCH "x86_64"\n')
    files = [file for file in sorted(source.glob("*.c")) if file.name != "luac.c"]
    return Program("lua" + level, files, ["-DLUA_USE_POSIX", f"-I{source}"], level)


def sqlite(work: Path) -> Program:
    tree = unpack(work, "sqlite3")
    if not (tree / "sqlite3.c").exists():
        for command in (["./configure", "--disable-tcl"], ["make", "sqlite3.c"]):
            subprocess.run(command, cwd=tree, check=True, capture_output=True)
    return Program(
        "sqlite",
        [tree / "sqlite3.c", tree / "test/speedtest1.c"],
        [f"-I{tree}", "-DSQLITE_THREADSAFE=0", "-DSQLITE_OMIT_LOAD_EXTENSION"],
    )


def compressor(name: str, folder: Path, patterns: list[str], *flags: str) -> Program:
    files = [file for pattern in patterns for file in sorted(folder.glob(pattern))]
    return Program(
        name, [*files, PROGRAMS / "round_trip.c"], [f"-D{name.upper()}", f"-I{folder}", *flags]
    )


def zlib(work: Path) -> Program:
    return compressor("zlib", unpack(work, "zlib"), ["[!g]*.c"])


def small(file: str) -> Program:
    return Program(Path(file).stem, [PROGRAMS / file], ["-pthread"])


def all_workloads(work: Path) -> list[Workload]:
    database = sqlite(work)
    text = str(database.sources[0])
    bzip2 = compressor(
        "bzip2",
        unpack(work, "bzip2"),
        ["bzlib.c", "blocksort.c", "*compress.c", "huffman.c", "*table.c"],
    )
    lz4 = compressor("lz4", unpack(work, "lz4") / "lib", ["lz4.c", "lz4hc.c"])
    # Its assembly would be checked by neither tool.
    zstd = compressor(
        "zstd",
        unpack(work, "libzstd") / "lib",
        ["common/*.c", "compress/*.c", "decompress/*.c"],
        "-DZSTD_DISABLE_ASM",
    )
    return [
        Workload("Lua, mixed", lua(work), [str(PROGRAMS / "mixed.lua")]),
        Workload("Lua, trees", lua(work), [str(PROGRAMS / "trees.lua")]),
        Workload("SQLite", database, ["--memdb", "--size", "25", "--verify"], compared="Hash"),
        Workload("bzip2", bzip2, [text, "1", "9"]),
        Workload("zlib", zlib(work), [text, "1", "1", "6"]),
        Workload("lz4", lz4, [text, "2", "1", "1", "1", "1", "6"]),
        Workload("zstd", zstd, [text, "2", "1", "3", "7"]),
        Workload("C++ containers", small("containers.cpp"), []),
        Workload("24-byte nodes", small("nodes.c"), [], is_real=False),
        Workload("512 MB walk", small("walk.c"), [], is_real=False),
        Workload("one-based matrix", small("one_based.c"), [], is_real=False),
    ]
