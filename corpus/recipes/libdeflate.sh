# shellcheck shell=bash disable=SC2034
# A plain Makefile; SIMD intrinsics; unaligned word-at-a-time access.
needs=(zlib1g-dev)

build() {
    make -j"$JOBS" V=1 all test_programs
}

check() {
    make check
}
