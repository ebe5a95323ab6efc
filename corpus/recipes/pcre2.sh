# shellcheck shell=bash disable=SC2034
# JIT-generated code that calls back into C; variable-length trailing arrays.
# pcre2grep's forking callouts race with its own output, so they are disabled.
system=libtool

configure() {
    ./configure --disable-static --enable-jit --disable-pcre2grep-callout-fork
}

build() {
    make -j"$JOBS"
}

check() {
    make check
}
