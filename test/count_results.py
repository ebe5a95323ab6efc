"""Prints "N passed, N failed" from lit's results."""

import json
import sys
from pathlib import Path

codes = [test["code"] for test in json.loads(Path(sys.argv[1]).read_text())["tests"]]
passed, skipped = codes.count("PASS"), codes.count("UNSUPPORTED")
note = f", {skipped} skipped" if skipped else ""
print(f"{passed} passed, {len(codes) - passed - skipped} failed{note}")
