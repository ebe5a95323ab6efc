# shellcheck shell=bash disable=SC2034
# Prints and matches every standard container, and forks for its death tests.
system=cmake
needs=(cmake python3)
minutes=2
tests=(googletest-printers-test googletest-param-test-test googletest-death-test-test gtest_unittest)

configure() {
    cmake -B out -DCMAKE_CXX_STANDARD=17 -DBUILD_GMOCK=OFF -Dgtest_build_tests=ON
}

build() {
    cmake --build out -j"$JOBS" --target "${tests[@]}"
}

check() {
    local test
    for test in "${tests[@]}"; do "out/googletest/$test"; done
}
