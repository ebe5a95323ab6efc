// expect: stack-buffer-overflow
// twin: 15 + argc -> 14 + argc
// flags: -fomit-frame-pointer
// Assembly takes every register, or rbx beside a VLA, in functions whose locals are still checked.
#include <cpuid.h>

__attribute__((noinline)) static void put(volatile char *to, long at) {
  to[at] = 1; // BUG
}

__attribute__((noinline)) static long besideVla(long size) {
  char fixed[40], variable[size];
  long result, input = size;
  put(fixed, 0);
  put(variable, size - 1);
  __asm__ volatile("mov %1, %%rbx; lea 1(%%rbx), %%rbx; mov %%rbx, %0"
                   : "=m"(result)
                   : "m"(input)
                   : "rbx");
  return result + fixed[0] + variable[size - 1];
}

__attribute__((noinline)) static long takesAll(long at) {
  char name[16];
  long x = 6, y = 1;
  put(name, 0);
  __asm__ volatile("add %1, %0"
                   : "+r"(x)
                   : "m"(y)
                   : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12",
                     "r13", "r14", "r15", "cc");
  put(name, at);
  return x + name[0];
}

int main(int argc, char **argv) { return besideVla(9L + argc) != 13 || takesAll(15 + argc) != 8; }
