# shellcheck shell=bash disable=SC2034
# With -fsanitize=address it poisons its own workspace; biased pointers; threads.

build() {
    make -j"$JOBS" -C programs zstd-nolegacy CFLAGS='-O1 -fsanitize=address'
}

check() {
    nm programs/zstd-nolegacy | grep __asan_poison_memory_region
    cat lib/*/*.[ch] >text
    for level in -1 -3 -9 -19 --long; do
        programs/zstd-nolegacy $level --stdout text | programs/zstd-nolegacy -d | cmp - text
    done
}
