# shellcheck shell=bash disable=SC2034
# A scanner over deques, stacks and queues. Two files of tests stand in for the rest, which build slowly.
system=cmake
needs=(cmake libgtest-dev libgmock-dev)
minutes=2

configure() {
    cmake -B out -DCMAKE_CXX_FLAGS=-O1 -DYAML_CPP_BUILD_TESTS=OFF -DYAML_CPP_BUILD_TOOLS=OFF
}

build() {
    cmake --build out -j"$JOBS"
    $CXX -Iinclude -Isrc -Itest test/main.cpp test/integration/{load_node,node_spec}_test.cpp \
        out/libyaml-cpp.a -lgmock -lgtest -o out/tests
}

check() {
    out/tests
}
