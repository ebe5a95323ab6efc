// expect: SEGV
// asan: caught
// twin: cell = 0 -> cell = &storage
// Writes through a null pointer.
int storage;
static int *volatile cell = 0;
int main(void) {
  *cell = 1; // BUG
  return 0;
}
