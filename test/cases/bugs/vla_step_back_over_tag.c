// expect: stack-buffer-overflow
// twin: name[-55] -> name[0]
// The read lands on stack that is no object, and that the shadow already knows as such.

static volatile int length = 18;
static volatile char *volatile kept;

__attribute__((noinline)) char read_name(void) {
  volatile char name[length];
  name[0] = 0;
  kept = name;
  return name[-55]; // BUG
}

int main(void) {
  kept = __builtin_frame_address(0);
  (void)*kept;
  return read_name();
}
