#!/bin/sh
# GitHub rejects a whole upload if one result has no file. A call through a null pointer gets its caller's.
set -e
report=$(dirname "$CC")/scc-report
echo 'int main(void) { void (*volatile callback)(void) = 0; callback(); return 0; }' > bug.c
"$CC" -g bug.c -o bug
"$report" run --sarif out.sarif -- ./bug > /dev/null 2>&1 || true
python3 - <<'END'
import json
result, = json.load(open("out.sarif"))["runs"][0]["results"]
assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "bug.c"
END
