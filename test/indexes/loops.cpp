// In ordinary loops a check folds away, or is made once and leaves the loop to the vectoriser.
// RUN: %scc-cxx -std=c++20 -O2 -S -emit-llvm %s -o - | FileCheck %s
#include <optional>
#include <span>
#include <string>
#include <vector>

extern "C" {

// CHECK-LABEL: @folds(
// CHECK-NOT: @__scc_bad_index
long folds(const std::vector<int> &numbers, const std::string &text, std::span<short> part,
           std::optional<int> extra) {
  long sum = (extra ? *extra : 0) + (numbers.empty() ? 0 : numbers.back());
  for (size_t i = 0; i < numbers.size(); i++)
    sum += numbers[i];
  for (size_t i = 0; i < text.size(); i++)
    sum += text[i];
  for (size_t i = 0; i < part.size(); i++)
    sum += part[i];
  return sum;
}

// CHECK-LABEL: @adds(
// CHECK: fadd <4 x float>
void adds(std::vector<std::vector<float>> &rows, const std::vector<float> &row, int size) {
  for (int i = 0; i < size; i++)
    for (int j = 0; j < size; j++)
      rows[i][j] += row[j];
}

struct Tally {
  int counts[64], used;
};

// CHECK-LABEL: @totals(
// CHECK: add <4 x i32>
int totals(const Tally &tally) {
  int sum = 0;
  for (int i = 0; i < tally.used; i++)
    sum += tally.counts[i];
  return sum;
}
}
