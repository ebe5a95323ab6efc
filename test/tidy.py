"""Runs clang-tidy on every C and C++ file but the test programs that hold a planted error."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def command_for(file: Path, commands: dict[Path, str]) -> list[str]:
    if file in commands:
        # The build's precompiled header may not exist yet.
        plain = re.sub(r" -Xclang -include(-pch)? -Xclang \S+", "", commands[file])
        return [word for word in plain.split(" -o ")[0].split()[1:] if word != "-Werror"]
    standard = "-std=c++20" if file.suffix == ".cpp" else "-std=gnu17"
    return [standard, "-w", f"-I{ROOT}/runtime", f"-I{ROOT}/runtime/include"]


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

    def is_clean(file: Path) -> bool:
        done = subprocess.run(
            ["clang-tidy-22", "--quiet", file, "--", *command_for(file, commands)],
            text=True,
            capture_output=True,
            check=False,
        )
        if done.returncode:
            print(done.stdout or done.stderr, end="", flush=True)
        return done.returncode == 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sys.exit(not all(list(pool.map(is_clean, files))))


if __name__ == "__main__":
    main()
