# shellcheck shell=bash disable=SC2034
# Assembly; closures in executable mappings; calls with hand-built frames.
# Its static trampolines call an undeclared function, which no clang 22 accepts.
system=libtool
needs=(autoconf automake dejagnu libltdl-dev libtool)

configure() {
    ./configure --disable-static --disable-docs --disable-exec-static-tramp
}

build() {
    make -j"$JOBS"
}

check() {
    make check RUNTESTFLAGS=call.exp
    cd x86_64-*/ || return
    grep '^# of expected passes' testsuite/libffi.sum
    # DejaGnu skips these under any clang, whose warning about an unused -L fails its probe.
    for closure in ../testsuite/libffi.closures/closure_*.c; do
        $CC -O2 -I. -Iinclude "$closure" -L.libs -lffi -o closure
        LD_LIBRARY_PATH=.libs ./closure
    done
}
