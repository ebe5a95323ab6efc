#!/bin/sh
# With every linker, --gc-sections drops unused globals, and with them their references to functions
# that are defined nowhere. The globals that stay are still checked.
set -eu
fail() { echo "FAIL: $*" >&2; exit 1; }

cat > backends.c <<'END'
int open_absent_device(void), close_absent_device(void);
int (*absent_backend[])(void) = {open_absent_device, close_absent_device};
const char unused_font[1 << 20] = {1};
char unused_buffer[1 << 20];
__attribute__((used, retain)) const char retained_notice[] = "kept";
int levels[4] = {0, 1, 2, 3}, zeroed[4];
__attribute__((common)) int merged[4];
const char *literal(void) { return "fifteen letters"; }
END
cat > main.c <<'END'
#include <stdlib.h>
extern int levels[], zeroed[], merged[];
const char *literal(void);
volatile int sink;
int main(int argc, char **argv) {
  const int *volatile tables[] = {levels, zeroed, merged, (const int *)literal()};
  sink = tables[atoi(argv[1])][atoi(argv[2])];
}
END
export SCC_OPTIONS=symbolize=0
for build in -O0 '-O2 -flto'; do
  $CC $build -ffunction-sections -fdata-sections -c backends.c main.c
  for linker in bfd gold lld mold; do
    [ "$build" = -O0 ] || [ $linker = lld ] || continue
    how="$build with $linker"
    $CC -fuse-ld=$linker -Wl,--gc-sections main.o backends.o -o app 2> err || fail "$how: $(cat err)"
    nm app > symbols
    if grep -qw unused_font symbols; then fail "$how: the unused table was kept"; fi
    grep -qw retained_notice symbols || [ $linker = gold ] || fail "$how: retain was ignored"
    case $linker in bfd | lld)
      if grep -qw unused_buffer symbols; then fail "$how: the unused buffer was kept"; fi ;;
    esac
    for table in 0 1 2 3; do
      ./app $table 3 || fail "$how: the last element of table $table"
      ./app $table 4 2>&1 | grep -q global-buffer-overflow || fail "$how: table $table is unchecked"
    done
  done
done

# REQUIRES: debian
