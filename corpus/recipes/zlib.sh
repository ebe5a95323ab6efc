# shellcheck shell=bash disable=SC2034
# A hand-written configure that takes any compiler output as a failed probe.
system=configure
unwritten=(slide_hash)

configure() {
    ./configure
}

build() {
    make -j"$JOBS"
}

check() {
    make teststatic testshared
}
