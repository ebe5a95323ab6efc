#!/bin/sh
# clang omits the frame pointer when it optimises, and assembly may count on having that register.
set -e
cat >kernel.c <<'END'
void use(char *);
long kernel(long x) {
  char scratch[8];
  use(scratch);
  __asm__ volatile("inc %0" : "+r"(x) : : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9",
                   "r10", "r11", "r12", "r13", "r14", "r15", "cc");
  return x;
}
END
cat >main.c <<'END'
long kernel(long);
void use(char *p) { p[7] = 0; }
int main(void) { return kernel(6) != 7; }
END
for flags in -O2 -Os "-O2 -flto -fuse-ld=lld"; do
    # shellcheck disable=SC2086
    $CC $flags kernel.c main.c -o kernel
    ./kernel
done
