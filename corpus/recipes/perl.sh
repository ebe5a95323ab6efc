# shellcheck shell=bash disable=SC2034
# Arenas with pointers that start before their slot; longjmp; a backtracking regex engine; threads.
system=metaconfig
minutes=12
incidental=('Source directory' 'Configuration time' 'define CPPSTDIN' 'define CPPRUN')

# With threads and debug information, as Debian builds it.
configure() {
    ./Configure -des -Dcc="$CC" -Dusethreads -DDEBUGGING=-g
}

build() {
    make -j"$JOBS" test_prep
}

# coreamp.t calls the functions that look up hosts.
check() {
    cd t || return
    local GLOBIGNORE=op/coreamp.t
    HARNESS_TIMER=1 TEST_JOBS=$JOBS ./perl harness {base,cmd,comp,op,opbasic,uni}/*.t \
        re/{pat,pat_advanced,pat_rt_report,reg_eval_scope,regexp,subst}.t \
        ../{cpan/Scalar-List-Utils,dist/Data-Dumper,dist/Storable}/t/*.t
}
