// Abseil's containers, which poison their unused slots under -fsanitize=address.
#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>
#include <cstdint>
#include <iostream>
#include <string>

static uint64_t work(uint64_t Seed) {
  auto Next = [&] { return (Seed = (Seed * 6364136223846793005U) + 1) >> 40; };
  absl::flat_hash_map<std::string, absl::InlinedVector<uint32_t, 4>> Index;
  absl::flat_hash_set<uint64_t> Seen;
  absl::btree_map<uint32_t, uint32_t> Ordered;
  uint64_t Sum = 0;
  for (uint32_t Step = 0; Step < 60000; ++Step) {
    Index["entry number " + std::to_string(Next() % 9000)].push_back(Step);
    Seen.insert(Next() % 50000);
    Seen.erase(Next() % 50000);
    Sum += Seen.count(Next() % 50000);
    Ordered[Next() % 20000] += Step;
  }
  for (const auto &[Key, Steps] : Index)
    Sum += Key.size() * Steps.back();
  for (const auto &[Key, Total] : Ordered)
    Sum += Key ^ Total;
  return Sum;
}

int main() {
  uint64_t Total = 0;
  for (uint64_t Round = 0; Round < 25; ++Round)
    Total += work(Round);
  std::cout << Total << '\n';
}
