"""Runs one acceptance case with $CC and $CXX. lit calls this for each file in this folder.

A .c or .cpp case is built and run at -O0 and at -O2, with its `// flags:` and `// env:` lines.
Without an `// expect: KIND` line it must exit 0 with no report. With one it must stop with a report
of that kind that names the line marked `// BUG`, and its twin must run clean: the program after the
replacements in its `// twin: OLD -> NEW` lines. `// asan: caught` or `missed` is checked too. So is
`// without flags: missed`, which says that the error goes unreported without those two lines.

A .sh case runs in an empty folder and must exit 0. Each program and library that it leaves there
must be checked, but for those in its `# unchecked:` line.

A case of either kind that cannot run here says why, and exits with status 77. It counts as skipped.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path
from typing import Sequence

SKIPPED = 77
PLAIN_CC = os.environ.get("PLAIN_CC", "clang-22")
PLAIN_CXX = os.environ.get("PLAIN_CXX", "clang++-22")
REPORT = re.compile(r"ERROR: \w+Sanitizer: (\S+)")
# Only an instrumented module carries the helper's path.
INSTRUMENTED = b"/bin/scc-explain\0"


def run(command: Sequence[str | Path], folder: Path, env: Sequence[str] = ()) -> tuple[int, str]:
    done = subprocess.run(
        ["env", *env, *command],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        timeout=300,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    return done.returncode, done.stdout


def skip_if_asked(status: int, output: str) -> None:
    if status == SKIPPED and not REPORT.search(output):
        print(output)
        sys.exit(SKIPPED)


def header(source: str, key: str) -> list[str]:
    return re.findall(rf"^(?://|#) {key}: (.*)$", source, re.M)


def words(source: str, key: str) -> list[str]:
    return shlex.split(" ".join(header(source, key)))


def build_and_run(compiler: Sequence[str], file: Path, folder: Path) -> tuple[int, str]:
    source = file.read_text()
    flags = [
        flag
        for flag in words(source, "flags")
        if "scc-clang" in compiler[0] or not flag.startswith("-fscc-")
    ]
    status, output = run([*compiler, "-g", "-w", file, *flags, "-o", "case"], folder)
    if status:
        sys.exit(f"{file.name} does not build with {compiler}:\n{output}")
    return run(["./case"], folder, words(source, "env"))


def write_twin(case: Path, folder: Path) -> Path:
    source = re.sub(r"^// twin: .*$", "", case.read_text(), flags=re.M)
    replacements = [line.split(" -> ") for line in header(case.read_text(), "twin")]
    if not replacements or not all(old in source for old, _ in replacements):
        sys.exit("the case has no twin, or its replacement does not apply")
    for old, new in replacements:
        source = source.replace(old, new)
    twin = folder / ("twin" + case.suffix)
    twin.write_text(source)
    return twin


def check_missed_without_flags(compiler: Sequence[str], case: Path, folder: Path) -> None:
    plain = folder / ("plain" + case.suffix)
    plain.write_text(re.sub(r"^// (flags|env): .*$", "", case.read_text(), flags=re.M))
    status, output = build_and_run(compiler, plain, folder)
    if status or REPORT.search(output):
        sys.exit(f"{compiler}: the error is no longer missed without its flags:\n{output}")


def check_program(case: Path, folder: Path) -> None:
    source = case.read_text()
    expected = words(source, "expect")
    for level in ("-O0", "-O2"):
        compiler = [os.environ["CC" if case.suffix == ".c" else "CXX"], level]
        status, output = build_and_run(
            compiler, write_twin(case, folder) if expected else case, folder
        )
        skip_if_asked(status, output)
        if status or REPORT.search(output):
            sys.exit(f"{level}: the correct program ended with status {status}:\n{output}")
        if not expected:
            continue
        status, output = build_and_run(compiler, case, folder)
        line = next(n for n, text in enumerate(source.splitlines(), 1) if text.endswith("// BUG"))
        if (
            status != 86
            or REPORT.findall(output) != expected
            or not re.search(rf"{re.escape(case.name)}:{line}\b", output)
        ):
            sys.exit(
                f"{level}: expected {expected[0]} at line {line}, got status {status}:\n{output}"
            )
        if words(source, "without flags") == ["missed"]:
            check_missed_without_flags(compiler, case, folder)
    for verdict in words(source, "asan"):
        compiler = [PLAIN_CC if case.suffix == ".c" else PLAIN_CXX, "-fsanitize=address"]
        os.environ["ASAN_OPTIONS"] = "detect_leaks=0:symbolize=0"
        _, output = build_and_run(compiler, case, folder)
        if bool(REPORT.search(output)) != (verdict == "caught"):
            sys.exit(f"ASan was expected to have {verdict} this:\n{output}")


def check_script(case: Path, folder: Path) -> None:
    status, output = run(["sh", case], folder)
    skip_if_asked(status, output)
    if status:
        sys.exit(f"the script ended with status {status}:\n{output}")
    exempt = words(case.read_text(), "unchecked")
    for file in (path for path in folder.rglob("*") if path.is_file()):
        contents = file.read_bytes()
        is_linked = contents[:4] == b"\x7fELF" and contents[16] != 1
        if (
            is_linked
            and INSTRUMENTED not in contents
            and not any(fnmatch(file.name, pattern) for pattern in exempt)
        ):
            sys.exit(f"{file.relative_to(folder)} is not checked")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        given = Path(sys.argv[1]).resolve()
        (check_script if given.suffix == ".sh" else check_program)(given, Path(scratch))
