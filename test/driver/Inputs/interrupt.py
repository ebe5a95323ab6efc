"""Runs a compile, ends it once it has opened the pipe slow.c, and prints its status."""

import subprocess
import sys

compile_step = subprocess.Popen(sys.argv[1:])
with open("slow.c", "w"):
    compile_step.terminate()
    print(compile_step.wait())
