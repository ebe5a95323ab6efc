// The count before a new[] array is off limits to all but delete[].
// RUN: for flags in -O0 -O2 "-O2 -fno-strict-aliasing"; do \
// RUN:   %scc-cxx -w -fsanitize=address $flags %s -o %t && %every-bug %s %t || exit 1; done
// RUN: env ASAN_OPTIONS=poison_array_cookie=0 %t 1
#include <cstdlib>

#define APART [[gnu::noinline]]

volatile int sink;

template <int Size, int Alignment> struct alignas(Alignment) Item {
  char before[Size - sizeof(int)];
  int last = 0;
  ~Item() { sink = 0; }
};
using Small = Item<8, 8>;
using Long = Item<24, 8>;
using Aligned = Item<16, 16>;
struct Plain {
  int first, second;
};

APART int read(Long *items, int index) {
  return items[index].last; // BUG heap-buffer-overflow
}
APART void rewrite(Aligned *items, int index) {
  items[index].last = 0; // BUG heap-buffer-overflow
}
APART void walkBack(Small *items, int steps) {
  for (Small *item = items + 3; steps--;)
    sink = (--item)->last; // BUG heap-buffer-overflow
}
APART int lastOf(const Small &item) { return *static_cast<const volatile int *>(&item.last); }
int (*volatile unknownCallee)(const Small &) = lastOf;
APART int pass(Small *items, int index) {
  return unknownCallee(items[index]); // BUG heap-buffer-overflow
}
APART long wordOf(const Small &item) { return *reinterpret_cast<const volatile long *>(&item); }
APART int passFollowed(Small *items, int index) {
  return wordOf(items[index]); // BUG heap-buffer-overflow
}
APART int readPlain(Plain *items, int index) { return items[index].first; }
APART void rewindAndDelete(Small *end, int count) { delete[] (end - count); }

int main(int, char **argv) {
  const int back = std::atoi(argv[1]);
  auto *small = new Small[3], *large = new Small[100000];
  auto *longs = new Long[3];
  auto *aligned = new Aligned[3];
  sink = read(longs, -back);
  rewrite(aligned, -back);
  walkBack(small, 3 + back);
  sink = pass(large, -back);
  sink = passFollowed(large, -back);
  rewindAndDelete(small + 3, 3);
  delete[] large;
  delete[] longs;
  delete[] aligned;

  auto *plain = new Plain[4]{{3, 0}};
  sink = readPlain(plain + 1, -1);
  delete[] plain;
}
