# shellcheck shell=bash
# Source this at the top of an OSS-Fuzz or ClusterFuzzLite build.sh, with scc-clang on PATH. The jobs
# `address` and `memory` then build with it, and the others as before.
if [[ $SANITIZER == address || $SANITIZER == memory ]]; then
    export CC=scc-clang CXX=scc-clang++
    # The image's libc++ goes with its own clang. For `memory`, no library need be built again.
    export CXXFLAGS=${CXXFLAGS//-stdlib=libc++/}

    # The fuzzers run in another image, which has only $OUT. Reports need scc-explain to name functions.
    mkdir -p "$OUT/scc-clang"
    cp "$(command -v scc-explain)" "$OUT/scc-clang/"
    ldd "$(command -v scc-explain)" | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread)\.so/ { print $3 }' |
        xargs cp --target-directory="$OUT/scc-clang"
    cat >"$OUT/scc-explain" <<'END'
#!/bin/sh
folder=$(dirname "$0")/scc-clang
LD_LIBRARY_PATH=$folder exec "$folder/scc-explain" "$@"
END
    chmod +x "$OUT/scc-explain"
fi
