// expect: stack-buffer-overflow
// twin: 15 + argc -> 14 + argc
// flags: -fomit-frame-pointer -fno-asynchronous-unwind-tables -fno-unwind-tables
// A stack that cannot be walked is no excuse for an overflow.
__attribute__((noinline)) static void put(volatile char *to, long at) {
  to[at] = 1; // BUG
}

int main(int argc, char **argv) {
  char name[16];
  put(name, 15 + argc);
  return 0;
}
