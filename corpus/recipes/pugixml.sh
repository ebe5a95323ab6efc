# shellcheck shell=bash disable=SC2034
# Its own pages of memory, structs with buffers in them, and streams.
system=cmake
needs=(cmake)
minutes=2

configure() {
    cmake -B out -DPUGIXML_BUILD_TESTS=ON
}

build() {
    cmake --build out -j"$JOBS"
}

check() {
    ctest --test-dir out --output-on-failure
}
