// expect: stack-use-after-return
// flags: -fsanitize=address
// without flags: missed
// twin:   int settings[6] ->   static int settings[6]
// asan: caught
// A pointer to a dead local is used once a later frame lies over it.
static volatile int *volatile remembered;
static int *volatile kept;
__attribute__((noinline)) static void configure(void) {
  int settings[6] = {1};
  remembered = settings;
}
__attribute__((noinline)) static int later(void) {
  int scratch[6] = {0};
  kept = scratch;
  return remembered[0]; // BUG
}
int main(void) {
  configure();
  later();
  return 0;
}
