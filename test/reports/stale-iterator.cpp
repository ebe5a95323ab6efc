// From C++20 on, erase() is compiled into the program. It turns the stale iterator into an index,
// which leads from the string's new block into its old one.
// RUN: for level in -O0 -O2; do %scc-cxx -std=c++20 -g $level %s -o %t && %t && \
// RUN:   %reports %t grow | FileCheck %s || exit 1; done
#include <string>

volatile char first;

int main(int argc, char **) {
  std::string text(40, 'x');
  auto position = text.begin();
  if (argc > 1)
    text.reserve(999);
  text.erase(position); // BUG
  first = text[0];
}
// CHECK: in main {{.*}}stale-iterator.cpp:14
// CHECK: inside another freed block
// CHECK: the other block was freed by thread T0 at:
// CHECK: in main {{.*}}stale-iterator.cpp:13
// CHECK: HINT: if the index was computed from a pointer or an iterator into the freed block
