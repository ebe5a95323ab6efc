# shellcheck shell=bash disable=SC2034
# dlopen'ed libtool modules; node pools. Debian removes the Texinfo manual, so
# doc/ is not built. The full "make check" opens sockets, so two groups run.
# "fieldassign" must fail, and nothing else: purge_record reads freed memory.
system=libtool
unwritten=(bigtime_test)
expected=('heap-use-after-free .*field.c:371')

configure() {
    ./configure --disable-nls --disable-mpfr --without-readline
}

build() {
    make -j"$JOBS" -C support
    make -j"$JOBS" gawk
    make -j"$JOBS" -C extension
}

check() {
    make -C test basic shlib-tests
    [[ $(cd test && echo _*) == _fieldassign ]]
}
