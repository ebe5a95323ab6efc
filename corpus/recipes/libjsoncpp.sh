# shellcheck shell=bash disable=SC2034
# Strings, maps, deques and stacks, built against libc++.
system=cmake
needs=(cmake python3 libc++-22-dev libc++abi-22-dev)

configure() {
    cmake -B out -DCMAKE_CXX_FLAGS='-O1 -stdlib=libc++' -DBUILD_STATIC_LIBS=OFF \
        -DBUILD_OBJECT_LIBS=OFF -DJSONCPP_WITH_POST_BUILD_UNITTEST=OFF
}

build() {
    cmake --build out -j"$JOBS"
}

check() {
    ctest --test-dir out --output-on-failure
}
