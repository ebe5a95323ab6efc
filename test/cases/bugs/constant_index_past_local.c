// expect: stack-buffer-overflow
// twin: digits[4] = 0 -> digits[3] = 0
// The optimiser can see that this store is out of bounds, and would delete it.
int main(int argc, char **argv) {
  char digits[4] = {1, 2, 3, 4};
  digits[4] = 0; // BUG
  return digits[argc] - 2;
}
