"""Runs a program made of main.c and side.c: it must behave, and report each fault by its kind."""

import itertools
import os
import subprocess
import sys

KINDS = {
    "heap": "heap-buffer-overflow",
    "large": "heap-buffer-overflow",
    "pool": "pool-buffer-overflow",
    "freed": "heap-use-after-free",
    "global": "global-buffer-overflow",
    "local": "stack-buffer-overflow",
    "vla": "stack-buffer-overflow",
    "scope": "stack-use-after-scope",
    "mapping": "mmap-buffer-overflow",
}


def run(*arguments):
    return subprocess.run([sys.argv[1], *arguments], capture_output=True, text=True, check=False)


valid = run()
if valid.returncode or valid.stderr:
    sys.exit(f"the valid run ended with status {valid.returncode}:\n{valid.stderr}")
if "side.c:" not in run("host", "heap", "guest", "index").stderr:
    sys.exit("the report names no line")

os.environ["SCC_OPTIONS"] = "symbolize=0"
SIDES = ("host", "guest")
for fault in itertools.product(SIDES, KINDS, SIDES, ("index", "walk", "copy", "biased")):
    done = run(*fault)
    if done.returncode != 86 or f"Sanitizer: {KINDS[fault[1]]} " not in done.stderr:
        sys.exit(f"{' '.join(fault)} ended with status {done.returncode}:\n{done.stderr}")
