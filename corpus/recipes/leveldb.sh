# shellcheck shell=bash disable=SC2034
# Threads; arenas; memory-mapped files.
system=cmake
needs=(cmake libgtest-dev libgmock-dev)

configure() {
    cmake -B out -DCMAKE_BUILD_TYPE=RelWithDebInfo -DLEVELDB_BUILD_BENCHMARKS=OFF
}

build() {
    cmake --build out -j"$JOBS" --target skiplist_test cache_test env_test table_test c_test
}

check() {
    ctest --test-dir out --output-on-failure -R '^(skiplist|cache|env|table|c)_test$'
}
