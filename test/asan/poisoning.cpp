// REQUIRES: llvm-22+
// RUN: %scc-cxx -w -O0 -fsanitize=address %s -o %t && %every-bug %s %t
// RUN: %scc-cxx -w -O2 -fsanitize=address %s -o %t && %every-bug %s %t
#if !__has_feature(address_sanitizer) || !defined(__SANITIZE_ADDRESS__)
#error ASan's feature macros are missing
#endif
#define _GLIBCXX_SANITIZE_VECTOR 1
#include <cassert>
#include <cstdlib>
#include <sanitizer/asan_interface.h>
#include <vector>

static char Global[100];
static volatile char Sink;

static void poisonMiddle(char *Bytes) {
  ASAN_POISON_MEMORY_REGION(Bytes + 41, 20);
  ASAN_UNPOISON_MEMORY_REGION(Bytes + 50, 11);
  assert(__asan_region_is_poisoned(Bytes, 100) == Bytes + 41 &&
         !__asan_address_is_poisoned(Bytes + 50));
}

int main(int, char **Arguments) {
  const volatile int Over = atoi(Arguments[1]);
  char Local[100];
  char *Heap = new char[100];
  for (char *Bytes : {Global, Local, Heap})
    poisonMiddle(Bytes);
  Sink = Global[40 + Over]; // BUG use-after-poison
  Sink = Local[50 - Over];  // BUG use-after-poison
  Sink = Heap[40 + Over];   // BUG use-after-poison
  Sink = Heap[99];
  delete[] Heap;

  std::vector<char> Letters(50);
  Letters.pop_back();
  Sink = Letters.data()[48 + Over]; // BUG container-overflow
}
