// Blocks and values that do not come straight from malloc or a caller, searches, and MSan's interface.
// RUN: for flags in -O0 -O2 '-O2 -fno-pic -no-pie' '-O2 -flto=thin -fuse-ld=lld'; do \
// RUN:   %scc-cxx -w $flags -fscc-uninitialized %s -o %t && %every-bug %s %t || exit 1; done
#include <sanitizer/msan_interface.h>

#include <cassert>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static volatile int Faulty, Sink;
static void *volatile Kept;
static void *(*volatile Allocate)(size_t) = malloc;
static void *(*volatile New)(size_t) = ::operator new;

APART static void note() { Sink = Sink + 1; }

APART static long *filled(void *Block) {
  if (!Faulty)
    memset(Block, 0, sizeof(long));
  return static_cast<long *>(Kept = Block);
}

APART static void *jumpToHook(size_t Size) { return Allocate(Size); }

APART static void blocks() {
  if (*filled(malloc(8)) > 0) // BUG use-of-uninitialized-value
    note();
  if (*filled(jumpToHook(8 + Sink % 2)) > 0) // BUG use-of-uninitialized-value
    note();
  if (*filled(New(8)) > 0) // BUG use-of-uninitialized-value
    note();
}

struct Pair {
  int Key, Value;
};

__attribute__((target_clones("avx2", "default"))) void showCloned(Pair Given) {
  if (Given.Value > 0) // BUG use-of-uninitialized-value
    note();
}

APART static void searches() {
  char *Text = static_cast<char *>(Kept = malloc(64));
  memcpy(Text, "abcd", 4);
  memcpy(Text + 60, "e/fg", 4);
  Kept = memrchr(Text, '/', 64);
  Kept = memmem(Text, 64, "bc", 2);
  if (!Faulty)
    memset(Text + 4, ' ', 56);
  // The fill has no zeros.
  Kept = memrchr(Text, 0, 64);       // BUG use-of-uninitialized-value
  Kept = memmem(Text, 64, "\0b", 2); // BUG use-of-uninitialized-value
}

APART static void usesInterface() {
  char *Block = static_cast<char *>(Kept = malloc(4096));
  memset(Block, 0, 3);
  void *(*volatile Unchecked)(void *, size_t) = memfrob;
  Unchecked(Block + 100, 3996);
  assert(__msan_test_shadow(Block, 4096) == 3 && __msan_test_shadow(Block + 100, 3996) == -1);

  pthread_t Other;
  auto Mute = [](void *) { return __msan_scoped_disable_interceptor_checks(), (void *)nullptr; };
  pthread_create(&Other, nullptr, Mute, nullptr);
  pthread_join(Other, nullptr);
  Sink = write(open("/dev/null", O_WRONLY), filled(malloc(8)), 8); // BUG use-of-uninitialized-value
}

int main(int, char **Arguments) {
  Faulty = atoi(Arguments[1]);
  blocks();
  showCloned(*reinterpret_cast<Pair *>(filled(malloc(8))));
  searches();
  usesInterface();
}
