# shellcheck shell=bash disable=SC2034
# Thousands of short processes; mapped pack files; flexible array members; threads.
needs=(zlib1g-dev perl)
minutes=6

# Its Makefile ignores a CC from the environment. The parts left out only wrap other libraries.
build() {
    make -j"$JOBS" CC="$CC" NO_CURL=1 NO_EXPAT=1 NO_OPENSSL=1 NO_GETTEXT=1 NO_TCLTK=1
}

# One or two scripts for each of git's main parts. None uses the network.
check() {
    cd t || return
    prove --jobs "$JOBS" --timer --exec sh \
        t{0000,0032,0040,1006,1450,3206,3301,4013,4015,4034,4150,4205,4211}-*.sh \
        t{5000,5300,5302,5318,6300,6402,7508,7810,8002,9300}-*.sh
}
