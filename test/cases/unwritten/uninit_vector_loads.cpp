// A sum over unwritten elements must be reported even when the optimiser vectorises the loop.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: new int[size]; -> new int[size]();
#include <cstdio>
__attribute__((noinline)) int total(const int *counts, int size) {
  int sum = 0;
  for (int i = 0; i < size; i++)
    sum += counts[i];
  return sum;
}
int main(int argc, char **) {
  const int size = 64 * argc;
  int *counts = new int[size];
  counts[0] = 1;
  if (total(counts, size) > 10) // BUG
    std::puts("busy");
  delete[] counts;
}
