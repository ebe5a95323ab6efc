// expect: stack-buffer-overflow
// twin: i <= 4 -> i < 4
// Once this loop is unrolled, the optimiser can see the bad store, and would delete it.
int main(int argc, char **argv) {
  int squares[4];
  for (int i = 0; i <= 4; i++)
    squares[i] = i * argc; // BUG
  return squares[3] - 3;
}
