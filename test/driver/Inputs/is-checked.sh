#!/bin/sh
# Runs a build of main.c and poke.c, with any command before it: it must pass, then report.
set -eu
"$@"
status=0
report=$("$@" over 2>&1) || status=$?
if [ "$status" != 86 ] || ! echo "$report" | grep -q 'SUMMARY.* heap-buffer-overflow .*poke.c:5'; then
    echo "$*: status $status: $report"
    exit 1
fi
