# shellcheck shell=bash disable=SC2034
# Strings, views, optionals and its own containers, with the tests of a few of them.
system=cmake
needs=(cmake libgtest-dev libgmock-dev)
minutes=2
tests=(absl_str_split_test absl_escaping_test absl_numbers_test absl_str_replace_test absl_charconv_test)

configure() {
    cmake -B out -DCMAKE_CXX_STANDARD=17 -DABSL_BUILD_TESTING=ON -DBUILD_TESTING=ON \
        -DABSL_USE_EXTERNAL_GOOGLETEST=ON -DABSL_FIND_GOOGLETEST=ON
}

build() {
    cmake --build out -j"$JOBS" --target "${tests[@]}"
}

check() {
    local test
    for test in "${tests[@]}"; do "out/bin/$test"; done
}
