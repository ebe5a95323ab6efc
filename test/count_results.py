"""Prints "N passed, N failed" from lit's results."""

import json
import sys
from pathlib import Path

codes = [test["code"] for test in json.loads(Path(sys.argv[1]).read_text())["tests"]]
print(f"{codes.count('PASS')} passed, {len(codes) - codes.count('PASS')} failed")
