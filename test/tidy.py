"""Runs clang-tidy on every C and C++ file but the test programs that hold a planted error."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
RUNTIME = [f"-I{ROOT}/runtime", f"-I{ROOT}/runtime/include"]
# Debian keeps these libraries' headers in folders of their own.
LIBRARIES = [f"-isystem/usr/include/{name}" for name in ("jsoncpp", "kissfft", "picosat", "stb")]


def command_for(file: Path, commands: dict[Path, str]) -> list[str]:
    if file in commands:
        # The build's precompiled header may not exist yet.
        plain = re.sub(r" -Xclang -include(-pch)? -Xclang \S+", "", commands[file])
        return [word for word in plain.split(" -o ")[0].split()[1:] if word != "-Werror"]
    standard = "-std=c++20" if file.suffix == ".cpp" else "-std=gnu17"
    return [standard, "-w", "-fno-builtin-index", *RUNTIME, *LIBRARIES]


def complaints_about(file: Path, flags: list[str]) -> str:
    done = subprocess.run(
        ["clang-tidy-22", "--quiet", file, "--", *flags],
        text=True,
        capture_output=True,
        check=False,
    )
    if done.returncode == 0:
        return ""
    return done.stdout or done.stderr or f"clang-tidy failed on {file}\n"


def are_clean_together(files: list[Path], flags: list[str]) -> bool:
    """Checks a folder's files as one, since LLVM's headers are most of the time that each takes.

    Their text is joined, and not included, because some checks look only at the main file.
    """
    included: set[str] = set()
    # Beside the files, it finds the same headers and the same .clang-tidy.
    with tempfile.NamedTemporaryFile("w", dir=files[0].parent, suffix=".joined") as joined:
        for file in files:
            lines = file.read_text().splitlines(keepends=True)
            joined.writelines(line for line in lines if line not in included)
            joined.write("#undef DEBUG_TYPE\n")
            included.update(line for line in lines if line.startswith("#include"))
        joined.flush()
        return not complaints_about(Path(joined.name), ["-xc++", *flags])


def is_clean(files: list[Path], flags: list[str]) -> bool:
    if len(files) > 1 and are_clean_together(files, flags):
        return True
    # One by one, a complaint has its true line, and two files may use the same private name.
    complaints = "".join(complaints_about(file, flags) for file in files)
    print(complaints, end="", flush=True)
    return not complaints


def main() -> None:
    database = json.loads((Path(sys.argv[1]) / "compile_commands.json").read_text())
    commands = {Path(entry["file"]): entry["command"].replace('\\"', '"') for entry in database}
    names = (
        sys.argv[2:]
        or subprocess.run(
            ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.c", "*.cpp"],
            cwd=ROOT,
            check=True,
            text=True,
            capture_output=True,
        ).stdout.splitlines()
    )
    files = [ROOT / name for name in names if "// BUG" not in (ROOT / name).read_text()]

    groups: dict[tuple[Path, tuple[str, ...]], list[Path]] = defaultdict(list)
    for file in files:
        place = file.parent if file.suffix == ".cpp" and file in commands else file
        groups[place, tuple(command_for(file, commands))].append(file)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [pool.submit(is_clean, group, list(flags)) for (_, flags), group in groups.items()]
        sys.exit(not all(job.result() for job in jobs))


if __name__ == "__main__":
    main()
