#!/bin/sh
# A changed ignore list takes effect on a .i file, though ccache never runs the preprocessor on one.
set -e
export CCACHE_DIR="$PWD/cache"
echo 'void *malloc(unsigned long); int main(void) { char *volatile p = malloc(1); p[1] = 0; }' > a.i
echo 'fun:main' > ignore.txt
touch -d '1 hour ago' a.i ignore.txt
ccache "$CC" -fscc-ignorelist=ignore.txt -c a.i
echo 'fun:another' > ignore.txt
ccache "$CC" -fscc-ignorelist=ignore.txt -c a.i
$CC a.o -o a
./a 2>&1 | grep heap-buffer-overflow

# REQUIRES: debian
