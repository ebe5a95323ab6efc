# shellcheck shell=bash disable=SC2034
# Threads; symbol versioning; run-time CPU dispatch. crc64_clmul deliberately
# loads whole aligned 16-byte blocks that extend past its buffer.
system=libtool

configure() {
    ./configure --disable-static --disable-nls --disable-doc
}

build() {
    make -j"$JOBS"
}

check() {
    make -j"$JOBS" check
}
