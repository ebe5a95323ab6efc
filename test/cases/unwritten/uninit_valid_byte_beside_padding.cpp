// Every member here is written, so copying the vector must not draw a report. An optimised copy loads
// a byte together with its padding.
// flags: -fscc-uninitialized
#include <cstdint>
#include <cstdio>
#include <utility>
#include <vector>
using Levels = std::vector<std::pair<int, std::uint8_t>>;
__attribute__((noinline)) Levels ramp(int count) {
  Levels levels;
  for (int i = 0; i < count; i++)
    levels.emplace_back(i, i);
  return levels;
}
__attribute__((noinline)) void find_dark(const Levels &levels) {
  for (const auto &level : levels)
    if (level.second == 0)
      std::printf("%d is dark\n", level.first);
}
int main(int argc, char **) {
  const Levels original = ramp(256 * argc);
  const Levels copy = original; // NOLINT(performance-unnecessary-copy-initialization)
  find_dark(copy);
}
