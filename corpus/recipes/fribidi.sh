# shellcheck shell=bash disable=SC2034
# Runs table generators that it has just compiled; links with --no-undefined.
system=meson
needs=(meson ninja-build)

configure() {
    meson setup out --buildtype=debugoptimized -Ddocs=false
}

build() {
    meson compile -C out -j"$JOBS"
}

check() {
    meson test -C out --num-processes "$JOBS" --timeout-multiplier 10 --print-errorlogs
}
