# shellcheck shell=bash disable=SC2034
# Vectors, strings and views, indexed by hand; sparse arrays that are never initialised.
system=cmake
needs=(cmake perl python3-six unicode-data)
minutes=2
tests=(compile_test filtered_re2_test parse_test re2_test search_test set_test simplify_test)

configure() {
    # Debian leaves out the generated tables.
    make REBUILD_TABLES=1 re2/{perl_groups,unicode_casefold,unicode_groups}.cc
    cmake -B out -DCMAKE_CXX_FLAGS=-O1 -DCMAKE_CXX_STANDARD=17
}

build() {
    cmake --build out -j"$JOBS" --target "${tests[@]}"
}

check() {
    local test
    for test in "${tests[@]}"; do "out/$test"; done
}
