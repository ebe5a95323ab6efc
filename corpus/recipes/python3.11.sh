# shellcheck shell=bash disable=SC2034
# Computed gotos; headers before the pointer; an allocator on mmap; dozens of dlopen'ed modules.
system=autoconf
needs=(libbz2-dev libffi-dev liblzma-dev libsqlite3-dev pkg-config zlib1g-dev)
minutes=8
unwritten=(tok_reserve_buf)

# A zero's one digit is left unset, and then multiplied by its size of 0. The result goes too far to suppress.
configure() {
    sed -i 's/^    _PyObject_InitVar((PyVarObject\*)result, &PyLong_Type, size);/& result->ob_digit[0] = 0;/' \
        Objects/longobject.c
    ./configure
}

build() {
    make -j"$JOBS"
}

run_tests() {
    ./python -m test -j"$JOBS" --verbose3 "${@/#/test_}"
}

# Python's allocator hides small objects from the checks, so most tests run with malloc instead.
# None uses the network. As Debian patches it, pyexpat does not compile as a shared module.
check() {
    run_tests dict gc list
    PYTHONMALLOC=malloc run_tests array ast binascii bytes bz2 codecs collections csv ctypes deque \
        descr dict exceptions float gc generators grammar itertools json list long marshal math \
        memoryview mmap pickle re set sort sqlite3 struct thread unicode zlib
}
