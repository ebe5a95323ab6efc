"""every_bug.py SOURCE PROGRAM: checks a program that holds many faults and their twins.

Given 1 as its argument, PROGRAM must report each line of SOURCE that is marked `// BUG KIND`, as
that kind, and nothing else. Given 0, it makes the same calls within bounds and must run clean.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

source, program = Path(sys.argv[1]), sys.argv[2]
expected = {
    (number, found[1])
    for number, line in enumerate(source.read_text().splitlines(), 1)
    if (found := re.search(r"// BUG (\S+)$", line))
}
environment = {**os.environ, "SCC_OPTIONS": "halt_on_error=0:symbolize=0"}
twin, faulty = (
    subprocess.run(
        [program, excess],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=False,
    )
    for excess in "01"
)


def explain(log: bytes) -> str:
    return subprocess.run(
        ["scc-explain"], input=log, capture_output=True, check=True
    ).stdout.decode(errors="replace")


if twin.returncode or twin.stderr:
    sys.exit(f"the twins ended with status {twin.returncode}:\n{explain(twin.stderr)}")
reported = set()
for report in explain(faulty.stderr).split("==ERROR: ")[1:]:
    place = re.search(rf"{re.escape(source.name)}:(\d+)", report)
    reported.add((int(place[1]) if place else 0, report.split()[1]))
if reported != expected or faulty.returncode != 86:
    sys.exit(
        f"status {faulty.returncode}\nmissed: {sorted(expected - reported)}\n"
        f"unexpected: {sorted(reported - expected)}"
    )
