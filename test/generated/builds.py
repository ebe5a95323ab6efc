"""The ways in which a generated program is built from a checked file and an unchecked one."""

import os
import subprocess
from pathlib import Path
from typing import Sequence

PLAIN_CC = os.environ.get("PLAIN_CC", "clang-22")
PLAIN_CXX = os.environ.get("PLAIN_CXX", "clang++-22")
HAS_AVX2 = "avx2" in Path("/proc/cpuinfo").read_text().split()

# The lengths have no common factor. So seven builds in a row take every choice, and a long run
# takes every combination of a level, a kind of link and a code model.
LEVELS = ("-O0", "-O2", "-Os", "-O1", "-O3 -march=native", "-O2 -mavx2", "-Os -mavx2")
LINKS = ("", "-flto", "", "-flto=thin", "-flto")
CODE_MODELS = ("-fPIE -pie", "-fPIC -pie", "-fno-pic -no-pie")
FRAME_POINTERS = ("", "-fomit-frame-pointer", "-fno-omit-frame-pointer", "-fomit-frame-pointer")


def flags_of_build(number: int) -> list[str]:
    choices = (each[number % len(each)] for each in (LEVELS, LINKS, CODE_MODELS, FRAME_POINTERS))
    return [flag for flag in " ".join(choices).split() if HAS_AVX2 or flag != "-mavx2"]


def build(
    folder: Path, flags: Sequence[str], checking: Sequence[str | Path], language: str = "c"
) -> None:
    """Makes `program` from checked.c and unchecked.c. LTO inlines each into the other.

    `checking` is the compiler for checked.c, with its flags and any more inputs.
    """
    linker = ["-fuse-ld=lld"] if any(flag.startswith("-flto") for flag in flags) else []
    commands: list[list[str | Path]] = [
        [PLAIN_CC, "-gline-tables-only", "-c", "unchecked.c"],
        [*checking, *linker, "-x", language, "checked.c", "-xnone", "unchecked.o", "-o", "program"],
    ]
    for command in commands:
        subprocess.run([*command, "-w", *flags], cwd=folder, check=True)
