#!/bin/sh
# Our assembly works in either syntax, with either assembler, and its reports name their line.
set -e
cat >poke.c <<'END'
__attribute__((noinline)) void poke(char *p, long at) { p[at] = 1; }
int main(int argc, char **argv) {
  char name[8];
  poke(name, 6 + argc);
  return name[7] != 1;
}
END
for syntax in -masm=intel -masm=att; do
    for assembler in -fno-integrated-as -fintegrated-as -save-temps; do
        for level in -O0 -O2; do
            $CC $level -gdwarf-4 $syntax $assembler poke.c -o poke
            ./poke
            ./poke over 2>&1 | grep -q 'stack-buffer-overflow.*poke.c:1'
        done
    done
done
