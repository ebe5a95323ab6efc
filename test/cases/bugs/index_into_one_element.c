// expect: stack-buffer-overflow
// twin: slot = 1 -> slot = 0
// The optimiser would take any index into an object of one element to be zero.
static volatile int slot = 1;
int main(void) {
  volatile int only = 0;
  volatile int *cells = &only;
  return cells[slot]; // BUG
}
