#!/bin/sh
# llvm-stress modules must pass the verifier after every pass.
# usage: random-modules.sh PLUGIN COUNT
set -eu
passes='prepare,reg-custom-alloc,check-indexes,check-fields'
passes="$passes,simplify-struct-reg-signatures,follow-pointers,reg-globals,reg-argv"
passes="$passes,reg-byval-args,reg-stack,follow-control-flow,check-libc-calls,check-accesses,lower-index-checks,seal"
for seed in $(seq "$2"); do
    for first in verify 'default<O1>'; do
        llvm-stress -seed "$seed" -size 300 | opt -mtriple=x86_64-linux-gnu -passes="$first" |
            opt -load-pass-plugin="$1" -passes="$passes" -verify-each -disable-output ||
            { echo "seed $seed failed after $first"; exit 1; }
    done
done
echo "$2 modules verified"
