# shellcheck shell=bash disable=SC2034
# A C++ shared library, which libtool links with -nostdlib; exceptions.
system=libtool

configure() {
    ./configure --disable-static
}

build() {
    for dir in lib tinytest tests examples/c++; do make -C "$dir"; done
}

check() {
    make test | tee results # exits 0 even when a test fails
    grep ' passed, 0 failed' results
    cd examples/c++ || return
    for example in example[1-3]; do "./$example"; done
    [[ $(./example4 2>&1) == 'Parse error'*'include file' ]] # throws by design
}
