// A bug in a template is one finding for all its instances, and its suppression covers them all. A bad
// index is one too, though it also leaves the block.
// RUN: rm -rf %t && mkdir %t && cd %t && %scc-cxx %s -o app && ./app
// RUN: %reports scc-report run --keep-going --print-suppressions -- ./app over > out
// RUN: FileCheck %s < out && sed -n '/^# /,/^scc-report:/p' out | sed '$d' > list
// RUN: env SCC_OPTIONS=suppressions=list ./app over
// CHECK:      3 reports, 2 distinct
// CHECK-NEXT: 2 x heap-buffer-overflow {{.*}} in Ring<
// CHECK-NEXT: 1 x container-overflow {{.*}} in main
#include <vector>

static volatile int Over, Sink;

template <class T> struct Ring {
  T *Slots = new T[4]();
  [[nodiscard]] T last() const { return Slots[3 + Over]; } // BUG
};

int main(int Argc, char **) {
  Over = Argc - 1;
  Sink = Ring<int>().last() + Ring<char>().last();
  const std::vector<int> Numbers(4);
  Sink = Numbers[3 + Over];
}
