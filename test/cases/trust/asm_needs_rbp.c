// flags: -fomit-frame-pointer
// An assembly kernel takes every general register but rbp and needs one more for its operand, in a file built without frame pointers.
#include <stdio.h>

__attribute__((noinline)) long kernel(long x) {
  __asm__ volatile("inc %0"
                   : "+r"(x)
                   :
                   : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12",
                     "r13", "r14", "r15", "cc");
  printf("%ld\n", x);
  return x;
}

int main(void) { return kernel(6) != 7; }
