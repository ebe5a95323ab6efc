# shellcheck shell=bash disable=SC2034
# -Werror -pedantic -std=c89; a test framework built on longjmp.
system=cmake
needs=(cmake)

configure() {
    cmake -B out -DCMAKE_BUILD_TYPE=RelWithDebInfo -DENABLE_CJSON_UTILS=ON
}

build() {
    cmake --build out -j"$JOBS"
}

check() {
    ctest --test-dir out --output-on-failure
}
