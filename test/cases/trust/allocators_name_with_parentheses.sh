#!/bin/sh
# An allocator written as name() can match no function, so it is an error.
set -e
cat > pool.c <<'END'
static char memory[4096];
static long used;
void *arena_alloc(unsigned long size) { used += size; return memory + used - size; }
volatile int ten = 10;
int main(void) { char *p = arena_alloc(10); arena_alloc(10); p[ten] = 1; }
END
echo 'allocate arena_alloc() size=1' > arena.txt
if $CC -fscc-allocators=arena.txt pool.c -o pool 2> log; then exit 1; fi
grep 'arena.txt:1: .*leave out the parameters' log
