# shellcheck shell=bash disable=SC2034
# Headers before the pointer; packed encodings; malloc_usable_size; Lua; fork; threads.
needs=(pkg-config procps tcl)
minutes=5
unwritten=(lzf_compress)

build() {
    make -j"$JOBS" MALLOC=libc
}

# Every server is one that the tests start on 127.0.0.1. unit/multi looks up a host and
# unit/networking listens on every address, so neither runs.
check() {
    # The harness means to probe for free ports on the loopback address, but omits -myaddr.
    sed -i 's/socket -server 127.0.0.1/socket -server unused -myaddr 127.0.0.1/' tests/support/util.tcl
    local unit units=()
    for unit in unit/type/{string,incr,list,set,zset,hash,stream} \
        unit/{acl,bitfield,bitops,dump,geo,hyperloglog,keyspace,protocol,pubsub,scan,scripting,sort} \
        integration/{corrupt-dump,rdb}; do
        units+=(--single "$unit")
    done
    # The skipped test replicates from a port where it has started no server.
    ./runtest --clients "$JOBS" --no-latency --durable --config pidfile redis.pid \
        --skiptest 'allow-stale shebang flag' "${units[@]}"
}
