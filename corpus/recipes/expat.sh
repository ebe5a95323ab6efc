# shellcheck shell=bash disable=SC2034
# C library with a C++ copy of its tests; longjmp; failing custom allocators.
system=libtool
needs=(autoconf automake libtool)

configure() {
    cd expat || return
    ./buildconf.sh
    ./configure --disable-static --without-docbook
}

build() {
    make -C expat -j"$JOBS"
}

check() {
    make -C expat -j"$JOBS" check
}
