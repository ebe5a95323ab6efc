# shellcheck shell=bash disable=SC2034
# gnulib's configure probes; large global buffers; signals.
system=automake

configure() {
    ./configure MAKEINFO=true
}

build() {
    make -j"$JOBS"
}

check() {
    make check
}
