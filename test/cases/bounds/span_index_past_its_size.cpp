// A span of the first half of a vector ends there, though the memory goes on.
// expect: container-overflow
// twin: 4 + argc -> 2 + argc
// flags: -std=c++20
#include <span>
#include <vector>
__attribute__((noinline)) int weight(std::span<const int> row, int column) {
  return row[column]; // BUG
}
int main(int argc, char **) {
  std::vector<int> grid(8, 1);
  return weight({grid.data(), 4}, 4 + argc) == 7;
}
