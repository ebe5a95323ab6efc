// Questions about poison get ASan's answers: the same program asserts them under both tools.
// REQUIRES: llvm-20+
// RUN: %clang-cxx -fsanitize=address %s -o %t && env ASAN_OPTIONS=detect_leaks=0 %t
// RUN: %scc-cxx -O0 -fsanitize=address %s -o %t && %t
// RUN: %scc-cxx -O2 -fsanitize=address %s -o %t && %t
#include <sanitizer/asan_interface.h>

#include <cassert>
#include <cstdlib>
#include <sys/mman.h>
#include <thread>

static char Global[10];
static char *volatile Kept;

// Exactly `Size` bytes may be touched. Asking twice gives the same answer.
static bool isUsable(char *Start, size_t Size) {
  return !__asan_region_is_poisoned(Start, Size) && __asan_address_is_poisoned(Start + Size) &&
         __asan_region_is_poisoned(Start, Size + 1) == Start + Size;
}

__attribute__((noinline)) static void dangle() {
  char Returned[10];
  Kept = Returned;
}

static void askAboutContainers() {
  char *First = static_cast<char *>(malloc(128)), *Second = First + 64;
  __sanitizer_annotate_contiguous_container(First, Second, Second, First + 16);
  assert(isUsable(First, 16) && __sanitizer_verify_contiguous_container(First, First + 16, Second));
  __sanitizer_copy_contiguous_container_annotations(First, Second, Second, Second + 64);
  assert(isUsable(Second, 16) && __asan_address_is_poisoned(Second + 63));
  __sanitizer_copy_contiguous_container_annotations(First, Second, First + 8, Second + 8);
  assert(isUsable(First, 24) && __asan_address_is_poisoned(Second));
  free(First);
}

int main() {
  char Local[10], *Block = static_cast<char *>(malloc(10));
  assert(isUsable(Local, 10) && isUsable(Global, 10) && isUsable(Block, 10));
  assert(__asan_address_is_poisoned(Local - 1) && __asan_address_is_poisoned(Block - 1));
  std::thread([&] { assert(isUsable(Local, 10)); }).join();
  Kept = Block;
  free(Block);
  assert(isUsable(Kept, 0));
  {
    char Scoped[10];
    Kept = Scoped;
  }
  assert(isUsable(Kept, 0));
  dangle();
  assert(isUsable(Kept, 0));
  void *Mapping = mmap(nullptr, 100, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert(!__asan_region_is_poisoned(Mapping, 4096));
  askAboutContainers();
}
