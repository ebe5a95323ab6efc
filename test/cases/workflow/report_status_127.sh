#!/bin/sh
# scc-report run passes on any status, also those that a shell gives a meaning.
set -e
REPORT=$(dirname "$CC")/scc-report
status=0
"$REPORT" run -- sh -c 'exit 127' || status=$?
[ $status = 127 ] || { echo "status $status"; exit 1; }
