// flags: -fomit-frame-pointer
// An assembly kernel uses rbp as scratch, says so, and has memory operands on locals, in a file built without frame pointers.
#include <stdio.h>

__attribute__((noinline)) long kernel(long first, long second) {
  long sum;
  __asm__ volatile("mov %1, %%rbp\n\tadd %2, %%rbp\n\tmov %%rbp, %0"
                   : "=m"(sum)
                   : "m"(first), "m"(second)
                   : "rbp", "cc");
  printf("%ld\n", sum);
  return sum;
}

int main(void) { return kernel(3, 4) != 7; }
