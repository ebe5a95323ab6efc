# shellcheck shell=bash disable=SC2034
# Templates, exceptions and death tests against an unchecked GoogleTest.
# Building every test takes too long, so three stand in for the rest.
system=cmake
needs=(cmake libgtest-dev libgmock-dev)

configure() {
    cmake -B out -DCMAKE_BUILD_TYPE=Debug -DBUILD_SHARED_LIBS=ON -DFMT_DOC=OFF
}

build() {
    cmake --build out -j"$JOBS" --target args-test os-test printf-test
}

check() {
    ctest --test-dir out --output-on-failure -R '^(args|os|printf)-test$'
}
