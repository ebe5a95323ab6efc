# shellcheck shell=bash disable=SC2034
# Memory contexts; memory shared between processes; sigsetjmp; a libpq that may not import exit.
system=autoconf
needs=(bison flex libreadline-dev perl zlib1g-dev)
minutes=11
unwritten=(writezone BufFileDumpBuffer XLogWrite pg_comp_crc32c_sse42)
incidental=('define CONFIGURE_ARGS')

configure() {
    ./configure
}

build() {
    make -j"$JOBS"
}

# The whole main regression suite, against a server that listens only on a private Unix socket.
#
# The server refuses to run as root, and another user may be unable to reach the tree. So all that
# the tests need is copied to a temporary folder, and their reports and results are copied back.
check() {
    install_for_tests
    regress --schedule=parallel_schedule
}

install_for_tests() {
    scratch=$(mktemp -d)
    trap 'cp -r "$scratch"/reports/. "$REPORTS"
        cp -r "$scratch"/regress/{log,regression.*} src/test/regress || true
        rm -rf "$scratch"' EXIT
    mkdir "$scratch/reports"
    make install DESTDIR="$scratch" >/dev/null
    cp -r src/test/regress "$scratch"
}

regress() {
    local prefix=$scratch/usr/local/pgsql as_user=()
    if ((EUID == 0)); then
        chown -R nobody "$scratch"
        as_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
    fi
    "${as_user[@]}" env -C "$scratch/regress" HOME="$scratch" LD_LIBRARY_PATH="$prefix/lib" \
        SCC_OPTIONS="${SCC_OPTIONS:-}:log_path=$scratch/reports/report" \
        ./pg_regress --temp-instance=tmp_check --bindir="$prefix/bin" --dlpath=. "$@"
}
