"""What the benchmark builds and runs."""

import os
import re
import subprocess
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE / "programs"
PLAIN_CC = os.environ.get("PLAIN_CC", "clang-22")
PLAIN_CXX = os.environ.get("PLAIN_CXX", "clang++-22")


@dataclass(frozen=True)
class Program:
    name: str
    sources: list[Path]
    flags: list[str] = field(default_factory=list)
    level: str = "-O2"


class Group(Enum):
    """Where a workload's time goes."""

    ALLOCATING = "that live in `malloc`"
    COMPUTING = "that do not"
    CONTRIVED = "that were chosen to be hard"


@dataclass(frozen=True)
class Workload:
    name: str
    program: Program
    arguments: list[str]
    group: Group = Group.COMPUTING
    # The checks are not tuned by its profile, so that it shows what a new program would.
    is_held_out: bool = False
    # Output lines without this hold timings, and so differ from run to run.
    compared: str = ""

    @property
    def is_real(self) -> bool:
        return self.group != Group.CONTRIVED


def unpack(work: Path, package: str) -> Path:
    tree = work / "sources" / package
    if not (tree / ".unpacked").exists():
        subprocess.run(
            [HERE.parent / "corpus/sources.sh", work.parent / "sources", package, tree], check=True
        )
        (tree / ".unpacked").touch()
    return tree


def prepare(tree: Path, *commands: list[str]) -> Path:
    """Generates a package's headers and tables, once for all tools."""
    if not (tree / ".prepared").exists():
        for command in commands:
            subprocess.run(command, cwd=tree, check=True, capture_output=True)
        (tree / ".prepared").touch()
    return tree


def sources_of(tree: Path, objects: str) -> list[Path]:
    """Expands a list of object files that is written in terms of the Makefile's variables."""
    names = subprocess.check_output(
        ["make", "-s", f"--eval=objects: ; @echo {objects}", "objects"], cwd=tree, text=True
    )
    return [(tree / name).with_suffix(".c") for name in names.split()]


def matching(folder: Path, *patterns: str) -> list[Path]:
    return [file for pattern in patterns for file in sorted(folder.glob(pattern))]


def lua(work: Path) -> Program:
    source = unpack(work, "lua5.4") / "src"
    (source / "lua5.4-deb-multiarch.h").write_text('#define DEB_HOST_MULTIARCH "x86_64"\n')
    files = [file for file in sorted(source.glob("*.c")) if file.name != "luac.c"]
    return Program("lua", files, ["-DLUA_USE_POSIX", f"-I{source}"])


def sqlite(work: Path) -> Program:
    tree = prepare(unpack(work, "sqlite3"), ["./configure", "--disable-tcl"], ["make", "sqlite3.c"])
    return Program(
        "sqlite",
        [tree / "sqlite3.c", tree / "test/speedtest1.c"],
        [f"-I{tree}", "-DSQLITE_THREADSAFE=0", "-DSQLITE_OMIT_LOAD_EXTENSION"],
    )


def gawk(work: Path) -> Program:
    tree = prepare(
        unpack(work, "gawk"),
        ["./configure", "--disable-nls", "--disable-mpfr", "--disable-extensions"]
        + ["--disable-pma", "--without-readline", "--without-libsigsegv-prefix"],
    )
    support = [tree / f"support/{name}.c" for name in ("dfa", "localeinfo", "random", "regex")]
    support += matching(tree, "support/malloc/*resize.c")
    paths = [f'-D{name}="."' for name in ("DEFPATH", "DEFLIBPATH", "LOCALEDIR", "SHLIBEXT")]
    return Program(
        "gawk",
        sources_of(tree, "$(am_gawk_OBJECTS)") + support,
        ["-DHAVE_CONFIG_H", "-DGAWK", "-DNDEBUG", *paths, f"-I{tree}", f"-I{tree}/support"],
    )


def cpython(work: Path) -> Program:
    tree = unpack(work, "python3.11")
    # Like CPython's own ASan builds, this takes every object from malloc.
    prepare(
        tree,
        ["./configure", "--without-pymalloc", f"CC={PLAIN_CC}", "OPT=-O0 -w"],
        ["make", "-j2", "Python/deepfreeze/deepfreeze.c", "Python/frozen_modules/getpath.h"],
        ["mkdir", "-p", "home/lib/python3.11/lib-dynload"],
        ["cp", "-R", "Lib/.", "home/lib/python3.11"],
    )
    home = tree / "home"
    texts = {"PREFIX": home, "EXEC_PREFIX": home, "PLATLIBDIR": "lib", "VERSION": "3.11"}
    texts |= dict.fromkeys(("VPATH", "PYTHONPATH", "PLATFORM", "ABIFLAGS", "SOABI"), "")
    return Program(
        "cpython",
        sources_of(tree, "$(LIBRARY_OBJS) Programs/python.o"),
        ["-DPy_BUILD_CORE", "-DPy_BUILD_CORE_BUILTIN", "-DNDEBUG", "-fwrapv"]
        + [f'-D{name}="{text}"' for name, text in texts.items()]
        + [f"-I{tree / folder}" for folder in (".", "Include", "Include/internal")],
    )


def library(name: str, user: str, folder: Path, files: list[Path], *flags: str) -> Program:
    return Program(name, [*files, PROGRAMS / user], [f"-D{name.upper()}", f"-I{folder}", *flags])


def compressor(name: str, folder: Path, patterns: list[str], *flags: str) -> Program:
    return library(name, "round_trip.c", folder, matching(folder, *patterns), *flags)


def expat(work: Path) -> Program:
    folder = unpack(work, "expat") / "expat/lib"
    (folder / "expat_config.h").write_text(
        "#define BYTEORDER 1234\n#define HAVE_GETRANDOM\n#define XML_CONTEXT_BYTES 1024\n"
        "#define XML_DTD 1\n#define XML_GE 1\n#define XML_NS\n"
    )
    files = matching(folder, "xmlparse.c", "xmlrole.c", "xmltok.c")
    return library("expat", "documents.c", folder, files)


def libxml2(work: Path) -> Program:
    tree = prepare(
        unpack(work, "libxml2"),
        ["autoreconf", "--install"],
        ["./configure", "--with-minimum", "--with-output", "--with-tree", "--with-xpath"]
        + ["--without-zlib", "--without-lzma", "--without-python"],
    )
    files = sources_of(tree, "$(filter %.c,$(libxml2_la_SOURCES))")
    return library("libxml2", "documents.c", tree / "include", files, f"-I{tree}")


def pcre2(work: Path) -> Program:
    tree = prepare(unpack(work, "pcre2"), ["./configure"], ["make", "src/pcre2_chartables.c"])
    files = sources_of(tree, "$(filter %.c,$(COMMON_SOURCES) $(NODIST_SOURCES))")
    flags = ["-DHAVE_CONFIG_H", "-DPCRE2_CODE_UNIT_WIDTH=8"]
    return library("pcre2", "patterns.c", tree / "src", files, *flags)


def abseil(work: Path) -> Program:
    tree = unpack(work, "abseil")
    parts = ["raw_hash_set", "hash", "city", "low_level_hash", "raw_logging", "throw_delegate"]
    files = matching(tree, *(f"absl/*/internal/{part}.cc" for part in parts))
    return library("abseil", "abseil.cpp", tree, files, "-DNDEBUG", "-std=c++17")


def zlib(work: Path) -> Program:
    return compressor("zlib", unpack(work, "zlib"), ["[!g]*.c"])


def mawk(work: Path) -> Program:
    tree = prepare(unpack(work, "mawk"), ["./configure"], ["make", "scancode.c", "parse.c"])
    return Program("mawk", sources_of(tree, "$(OBJS)"), ["-DHAVE_CONFIG_H", f"-I{tree}"])


def theora(work: Path) -> Program:
    tree, ogg = unpack(work, "libtheora"), prepare(unpack(work, "libogg"), ["./configure"])
    left_out = re.compile("apiwrapper|encoder_disabled")
    files = [file for file in matching(tree, "lib/*.c") if not left_out.search(file.name)]
    flags = [f"-I{ogg}/include"]
    return library("theora", "video.c", tree / "include", [*files, ogg / "src/bitwise.c"], *flags)


def from_package(work: Path, package: str, user: str, headers: str, *patterns: str) -> Program:
    tree = unpack(work, package)
    return library(package, user, tree / headers, matching(tree, *patterns), "-DNDEBUG", "-DSASR")


def small(file: str) -> Program:
    return Program(Path(file).stem, [PROGRAMS / file], ["-pthread"])


def all_cliffs() -> list[Program]:
    def flags(source: Path) -> list[str]:
        return " ".join(re.findall("^// flags: (.*)", source.read_text(), re.M)).split()

    return [
        Program(source.stem, [source], ["-pthread", *flags(source)])
        for source in sorted((HERE / "cliffs").glob("*.c*"))
    ]


def load_and_store_workloads(work: Path) -> list[Workload]:
    stb = from_package(work, "libstb", "images.c", ".")
    brotli = from_package(work, "brotli", "round_trip.c", "c/include", "c/[cde]*/*.c")
    gsm = from_package(work, "libgsm", "speech.c", "inc", "src/[!t]*.c", "src/table.c")
    picosat = from_package(work, "picosat", "pigeons.c", ".", "picosat.c")
    kissfft = from_package(work, "kissfft", "spectrum.c", ".", "kiss_fft.c")
    xxhash = from_package(work, "xxhash", "hashes.c", ".", "xxhash.c")
    textures = replace(from_package(work, "libstb", "textures.c", "."), name="textures")
    deflate = from_package(work, "libdeflate", "round_trip.c", ".", "lib/*.c", "lib/x86/*.c")
    text = str(unpack(work, "libstb") / "stb_image.h")
    return [
        Workload("JPEG", stb, ["jpeg", "8"]),
        Workload("Brotli, level 11", brotli, [text, "1", "11"]),
        Workload("mawk", mawk(work), ["-f", str(PROGRAMS / "collatz.awk")]),
        Workload("KISS FFT", kissfft, []),
        Workload("GSM", gsm, []),
        Workload("PNG", stb, ["png", "70"], is_held_out=True),
        Workload("image scaling", stb, ["resize", "15"], is_held_out=True),
        Workload("Theora", theora(work), [], is_held_out=True),
        Workload("Lua, queens", lua(work), [str(PROGRAMS / "queens.lua")], is_held_out=True),
        Workload("PicoSAT", picosat, [], is_held_out=True),
        Workload("xxHash", xxhash, [], is_held_out=True),
        Workload("libdeflate, level 12", deflate, [text, "6", "12"], is_held_out=True),
        Workload("texture compression", textures, ["compress"], is_held_out=True),
        Workload("Perlin noise", textures, ["noise"], is_held_out=True),
        Workload("rectangle packing", textures, ["pack"], is_held_out=True),
    ]


def general_workloads(work: Path) -> list[Workload]:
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
    cjson = unpack(work, "cjson")
    json = library("cjson", "documents.c", cjson, [cjson / "cJSON.c"])
    allocating = [
        Workload("Lua, mixed", lua(work), [str(PROGRAMS / "mixed.lua")]),
        Workload("Lua, trees", lua(work), [str(PROGRAMS / "trees.lua")]),
        Workload("SQLite", database, ["--memdb", "--size", "25", "--verify"], compared="Hash"),
        Workload("gawk", gawk(work), ["-b", "-f", str(PROGRAMS / "words.awk"), text]),
        Workload("CPython", cpython(work), ["-I", "-S", str(PROGRAMS / "objects.py"), text]),
        Workload("libxml2", libxml2(work), ["6"]),
        Workload("cJSON", json, ["10"]),
        Workload("C++ containers", small("containers.cpp"), []),
        Workload("Abseil's containers", abseil(work), []),
        Workload("thread pool", small("server.c"), []),
    ]
    return [
        *(replace(workload, group=Group.ALLOCATING) for workload in allocating),
        Workload("Expat", expat(work), ["30"]),
        Workload("PCRE2", pcre2(work), [text]),
        Workload("bzip2", bzip2, [text, "1", "9"]),
        Workload("zlib", zlib(work), [text, "1", "1", "6"]),
        Workload("lz4", lz4, [text, "2", "1", "1", "1", "1", "6"]),
        Workload("zstd", zstd, [text, "2", "1", "3", "7"]),
    ]


def contrived_workloads(_: Path) -> list[Workload]:
    return [
        Workload("24-byte nodes", small("nodes.c"), [], Group.CONTRIVED),
        Workload("512 MB walk", small("walk.c"), [], Group.CONTRIVED),
        Workload("one-based matrix", small("one_based.c"), [], Group.CONTRIVED),
    ]


# Each downloads and configures its own sources.
SETS = {
    "general": general_workloads,
    "loads": load_and_store_workloads,
    "contrived": contrived_workloads,
}
