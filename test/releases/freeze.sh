#!/usr/bin/env bash
# Stores what a release makes of the sources in Inputs, for the tests of later releases.
#
# usage: freeze.sh PREFIX FOLDER      as in: freeze.sh /opt/scc-clang Inputs/v1
#
# PREFIX is where the release is installed. Inputs/v1 comes from commit d9abe41, and never changes.
set -eu
(($# == 2)) || { echo "usage: freeze.sh PREFIX FOLDER" >&2 && exit 2; }
bin=$(realpath "$1")/bin
mkdir -p "$2"
out=$(realpath "$2")
cd "$(dirname "$0")/Inputs"
flags=(-gline-tables-only -fdebug-compilation-dir=. -fPIC)

for level in O0 O2; do
    "$bin/scc-clang" "${flags[@]}" -$level -DSIDE=guest -c side.c -o "$out/guest-$level.o"
done
"$bin/scc-clang++" "${flags[@]}" -O2 -fscc-use-after-return -c library.cpp -o "$out/library.o"
"$bin/scc-clang" -shared -Wl,-soname,libguest.so "$out/guest-O2.o" -o "$out/libguest.so"
"$bin/scc-clang" "${flags[@]}" -O2 -DSIDE=host main.c side.c "$out/libguest.so" -o "$out/host"

cd "$out"
for kind in heap freed global; do
    LD_LIBRARY_PATH=. ./host host $kind guest index 2>&1 || (($? == 86))
done | sed "s|$out/||g" >reports.log
