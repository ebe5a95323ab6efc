#!/bin/sh
# The assembler may pad or re-encode any jump, and a stack overflow is still reported with its line.
cat > fill.c <<'END'
__attribute__((noinline)) static void put(volatile char *to, long at) {
  __asm__ volatile(".fill " PAD ", 1, 0x90");
  to[at] = 1;
}
int main(int argc, char **argv) {
  char name[16];
  put(name, 15 + argc);
  return 0;
}
END
for pad in 0 2 4 6 8 10 12 14 16 18 20 22 24 26 28 30; do
  $CC -O2 -g -mbranches-within-32B-boundaries -DPAD="\"$pad\"" fill.c -o fill || exit
  ./fill 2>&1 | grep -q 'stack-buffer-overflow.*fill.c:3' || { echo "missed with $pad bytes of padding"; exit 1; }
done
