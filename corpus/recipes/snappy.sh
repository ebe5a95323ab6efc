# shellcheck shell=bash disable=SC2034
# Writes into strings and vectors through the address of their first element.
system=cmake
needs=(cmake libgtest-dev libgmock-dev)

configure() {
    cmake -B out -DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_CXX_STANDARD=14 \
        -DCMAKE_CXX_FLAGS=-w -DSNAPPY_BUILD_BENCHMARKS=OFF
}

build() {
    cmake --build out -j"$JOBS" --target snappy_unittest
}

check() {
    out/snappy_unittest
}
