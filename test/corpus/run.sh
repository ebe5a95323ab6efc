#!/usr/bin/env bash
# Builds real projects from their Debian source packages with $CC and $CXX and
# runs each project's own test suite.
#
# usage: run.sh [-w WORKDIR] [PACKAGE...]
#
#   -w WORKDIR  holds downloads/, build/ and logs/ (default: ./corpus-work)
#   PACKAGE     any of PACKAGES below (default: all of them)
#
#   CC, CXX     compilers under test; may include options (default: cc, c++)
#   JOBS        parallel build jobs (default: 1)
#   TIMEOUT     seconds allowed for each package (default: 900)
#
# Exit status: 0 if all passed, 1 if any failed, 2 if the run could not start.
#
# With scc-clang as $CC, a package passes only if no process made a report but the one that its
# recipe expects, and if each config.h is the same as plain clang's.
#
# The recipes match the versions in Debian 12. Only the download uses the network.
set -u -o pipefail

HERE=$(dirname "$(realpath "$0")")
readonly HERE

# The real bugs that a package's own tests run into.
declare -rA EXPECTED=([gawk]='heap-use-after-free .*field.c:371')

# Debian source package, build system, build dependencies.
readonly PACKAGES='
expat       libtool    autoconf automake libtool
pcre2       libtool
xz-utils    libtool
gawk        libtool
libconfig   libtool
gzip        automake
zlib        configure
libdeflate  make       zlib1g-dev
cjson       cmake      cmake
fmtlib      cmake      cmake libgtest-dev libgmock-dev
fribidi     meson      meson ninja-build
libffi      libtool    dejagnu
leveldb     cmake      cmake libgtest-dev libgmock-dev
libzstd     make
'

# Recipes. Each runs under "bash -e" in a freshly unpacked source tree.

# C library with a C++ copy of its tests; longjmp; failing custom allocators.
check_expat() {
    cd expat || return
    ./buildconf.sh
    ./configure --disable-static --without-docbook
    make -j"$JOBS"
    make -j"$JOBS" check
}

# JIT-generated code that calls back into C; variable-length trailing arrays.
# pcre2grep's forking callouts race with its own output, so they are disabled.
check_pcre2() {
    ./configure --disable-static --enable-jit --disable-pcre2grep-callout-fork
    make -j"$JOBS"
    make check
}

# Threads; symbol versioning; run-time CPU dispatch. crc64_clmul deliberately
# loads whole aligned 16-byte blocks that extend past its buffer.
check_xz-utils() {
    ./configure --disable-static --disable-nls --disable-doc
    make -j"$JOBS"
    make -j"$JOBS" check
}

# dlopen'ed libtool modules; node pools. Debian removes the Texinfo manual, so
# doc/ is not built. The full "make check" opens sockets, so two groups run.
# "fieldassign" must fail, and nothing else: purge_record reads freed memory.
check_gawk() {
    ./configure --disable-nls --disable-mpfr --without-readline
    make -j"$JOBS" -C support
    make -j"$JOBS" gawk
    make -j"$JOBS" -C extension
    make -C test basic shlib-tests
    [[ $(cd test && echo _*) == _fieldassign ]]
}

# A C++ shared library, which libtool links with -nostdlib; exceptions.
check_libconfig() {
    ./configure --disable-static
    for dir in lib tinytest tests examples/c++; do make -C "$dir"; done
    make test | tee results # exits 0 even when a test fails
    grep ' passed, 0 failed' results
    cd examples/c++ || return
    for example in example[1-3]; do "./$example"; done
    [[ $(./example4 2>&1) == 'Parse error'*'include file' ]] # throws by design
}

# gnulib's configure probes; large global buffers; signals.
check_gzip() {
    ./configure MAKEINFO=true
    make -j"$JOBS"
    make check
}

# A hand-written configure that takes any compiler output as a failed probe.
check_zlib() {
    ./configure
    make -j"$JOBS"
    make teststatic testshared
}

# A plain Makefile; SIMD intrinsics; unaligned word-at-a-time access.
check_libdeflate() {
    make -j"$JOBS" V=1 all test_programs
    make check
}

# -Werror -pedantic -std=c89; a test framework built on longjmp.
check_cjson() {
    cmake -B out -DCMAKE_BUILD_TYPE=RelWithDebInfo -DENABLE_CJSON_UTILS=ON
    cmake --build out -j"$JOBS"
    ctest --test-dir out --output-on-failure
}

# Templates, exceptions and death tests against an unchecked GoogleTest.
# Building every test takes too long, so three stand in for the rest.
check_fmtlib() {
    cmake -B out -DCMAKE_BUILD_TYPE=Debug -DBUILD_SHARED_LIBS=ON -DFMT_DOC=OFF
    cmake --build out -j"$JOBS" --target args-test os-test printf-test
    ctest --test-dir out --output-on-failure -R '^(args|os|printf)-test$'
}

# Runs table generators that it has just compiled; links with --no-undefined.
check_fribidi() {
    meson setup out --buildtype=debugoptimized -Ddocs=false
    meson compile -C out -j"$JOBS"
    meson test -C out --num-processes "$JOBS" --timeout-multiplier 10 --print-errorlogs
}

# Assembly; closures in executable mappings; calls with hand-built frames.
# Its static trampolines call an undeclared function, which no clang 22 accepts.
check_libffi() {
    ./configure --disable-static --disable-docs --disable-exec-static-tramp
    make -j"$JOBS"
    make check RUNTESTFLAGS=call.exp
    cd x86_64-*/ || return
    grep '^# of expected passes' testsuite/libffi.sum
    # DejaGnu skips these under any clang, whose warning about an unused -L fails its probe.
    for closure in ../testsuite/libffi.closures/closure_*.c; do
        $CC -O2 -I. -Iinclude "$closure" -L.libs -lffi -o closure
        LD_LIBRARY_PATH=.libs ./closure
    done
}

# Threads; arenas; memory-mapped files.
check_leveldb() {
    cmake -B out -DCMAKE_BUILD_TYPE=RelWithDebInfo -DLEVELDB_BUILD_BENCHMARKS=OFF
    cmake --build out -j"$JOBS" --target skiplist_test cache_test env_test table_test c_test
    ctest --test-dir out --output-on-failure -R '^(skiplist|cache|env|table|c)_test$'
}

# With -fsanitize=address it poisons its own workspace; biased pointers; threads.
check_libzstd() {
    make -j"$JOBS" -C programs zstd-nolegacy CFLAGS='-O1 -fsanitize=address'
    nm programs/zstd-nolegacy | grep __asan_poison_memory_region
    cat lib/*/*.[ch] >text
    for level in -1 -3 -9 -19 --long; do
        programs/zstd-nolegacy $level --stdout text | programs/zstd-nolegacy -d | cmp - text
    done
}

# Driver.

die() {
    echo "corpus: $*" >&2
    exit 2
}

usage() {
    echo "usage: run.sh [-w WORKDIR] [PACKAGE...]"
    echo "packages: ${all_packages[*]}"
}

require_tools() {
    local name dep missing=() wanted=(dpkg-dev make)
    for name in "$@"; do
        [[ $name && -v system[$name] ]] || die "unknown package '$name'; choose from: ${all_packages[*]}"
        read -ra dep <<<"${deps[$name]}"
        wanted+=("${dep[@]}")
    done
    for name in $(printf '%s\n' "${wanted[@]}" | sort -u); do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed* ]] ||
            missing+=("$name")
    done
    ((${#missing[@]} == 0)) || die "missing build dependencies; run: apt-get install ${missing[*]}"
    command -v "${CC%% *}" >/dev/null || die "C compiler not found: $CC"
    command -v "${CXX%% *}" >/dev/null || die "C++ compiler not found: $CXX"
}

# Runs a recipe in a fresh tree. With a third argument, only as far as its first `make`.
run_recipe() {
    local name=$1 tree=$2 stop=${3:+'make() { exit 0; };'}
    "$HERE/../sources.sh" "$work" "$name" "$tree" || return
    # In the background, so that an interrupt reaches the trap straight away.
    env -C "$tree" timeout --verbose -k 10 "$TIMEOUT" \
        bash -o pipefail -exc "$stop $(declare -f "check_$name"); check_$name" </dev/null &
    wait $!
}

config_headers() {
    (cd "$1" && find . -name '*config.h' -print0 | sort -z | xargs -0r tail -vn+1)
}

check_package() {
    local name=$1 tree=$work/build/$1 reports=$work/reports/$1 reporter
    rm -rf "$reports" && mkdir -p "$reports"
    SCC_REPORT_FOLDER=$reports run_recipe "$name" "$tree" || return
    reporter=$(dirname "$(command -v "${CC%% *}")")/scc-report
    [[ -x $reporter ]] || return 0

    "$reporter" show "$reports" >"$reports.txt"
    cat "$reports.txt"
    if [[ -v EXPECTED[$name] ]]; then
        grep -q ' 1 distinct$' "$reports.txt" && grep -q " x ${EXPECTED[$name]}" "$reports.txt" || return
    else
        grep -q ' 0 distinct$' "$reports.txt" || return
    fi
    grep -rqF /bin/scc-explain "$tree" || { echo "nothing was instrumented"; return 1; }

    [[ ${system[$name]} == libtool || ${system[$name]} == automake ]] || return 0
    CC=clang-22 CXX=clang++-22 run_recipe "$name" "$tree.plain" configure-only || return
    diff <(config_headers "$tree.plain") <(config_headers "$tree")
}

main() {
    local name kind packages option work=corpus-work all_packages=()
    local -A system deps
    while read -r name kind packages; do
        [[ $name ]] || continue
        all_packages+=("$name")
        system[$name]=$kind
        deps[$name]=$packages
    done <<<"$PACKAGES"

    while getopts w:h option; do
        case $option in
        w) work=$OPTARG ;;
        h) usage; exit 0 ;;
        *) usage >&2; exit 2 ;;
        esac
    done
    shift $((OPTIND - 1))
    (($#)) || set -- "${all_packages[@]}"

    export CC=${CC:-cc} CXX=${CXX:-c++} JOBS=${JOBS:-1} LC_ALL=C
    TIMEOUT=${TIMEOUT:-900}
    require_tools "$@"
    mkdir -p "$work"/{build,logs} || die "cannot create $work"
    work=$(realpath "$work")

    trap 'kill $(jobs -p) 2>/dev/null; exit 130' INT TERM
    local start result note passed=0 failed=0
    for name in "$@"; do
        start=$SECONDS
        if check_package "$name" >"$work/logs/$name.log" 2>&1; then
            result=PASS note='' passed=$((passed + 1))
        else
            result=FAIL note="  $work/logs/$name.log" failed=$((failed + 1))
        fi
        printf '%-11s %-10s %s %4ds%s\n' \
            "$name" "${system[$name]}" "$result" $((SECONDS - start)) "$note"
    done
    echo "$passed passed, $failed failed"
    ((failed == 0))
}

main "$@"
