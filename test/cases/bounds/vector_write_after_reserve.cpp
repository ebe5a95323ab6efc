// reserve() makes no elements.
// expect: container-overflow
// twin: totals.reserve -> totals.resize
#include <vector>
int main(int argc, char **) {
  std::vector<long> totals;
  totals.reserve(16);
  totals[argc] = 5; // BUG
  __asm__ volatile("" : : "r"(totals.data()) : "memory");
}
