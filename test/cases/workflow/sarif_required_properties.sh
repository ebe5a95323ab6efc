#!/bin/sh
# SARIF 2.1.0 section 3.14.27 requires columnKind, and GitHub three texts for each rule.
set -e
report=$(dirname "$CC")/scc-report
echo '#include <stdlib.h>
int main(void) { char *volatile p = malloc(1); p[1] = 0; }' > bug.c
"$CC" -g bug.c -o bug
"$report" run --sarif out.sarif -- ./bug > /dev/null 2>&1 || true
python3 - <<'END'
import json
run = json.load(open("out.sarif"))["runs"][0]
rule, = run["tool"]["driver"]["rules"]
missing = [key for key in ("shortDescription", "fullDescription", "help") if key not in rule]
missing += [key for key in ("columnKind",) if key not in run]
assert not missing, missing
END
