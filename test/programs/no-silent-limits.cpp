// Checks that hold beyond any small table, and excuses that are no wider than their cause.
//
// RUN: %scc-cxx -O1 -fscc-use-after-return -fno-scc-containers -pthread %s -o %t && %t none
// RUN: %reports %t references | grep 'SUMMARY: .* heap-buffer-overflow .* in useFirstOfManyReferences'
// RUN: %reports %t unknown | grep 'SUMMARY: .* global-buffer-overflow .* in jumpAfterStrayPointer'
// RUN: %reports %t large | grep 'SUMMARY: .* heap-use-after-free .* in useOldLargeBlock'
// RUN: %reports %t detached | grep 'SUMMARY: .* stack-use-after-return'
// RUN: %reports %t jumps | grep 'SUMMARY: .* stack-use-after-return'
// RUN: %reports %t parked | grep 'SUMMARY: .* global-buffer-overflow .* in overflowBesideParkedWriter'
#include <scc/pool.h>

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <string_view>
#include <thread>
#include <unistd.h>

#define APART __attribute__((noinline))

static std::string_view Fault;
static volatile long Sink;
static long *volatile Kept;

APART static long &at(long *Block, long Index) { return Block[Index]; }
APART static void keep(long &Reference, long **Place) { *Place = &Reference; }

APART static void useFirstOfManyReferences() {
  constexpr int Count = 200;
  static long *Blocks[Count + 1];
  static long *References[Count];
  for (long *&Block : Blocks)
    Block = new long[4]();
  long &(*volatile Find)(long *, long) = at;
  for (int I = 0; I < Count; I++) {
    const volatile uintptr_t From = reinterpret_cast<uintptr_t>(Blocks[Count]);
    const long Distance = static_cast<long>(reinterpret_cast<uintptr_t>(Blocks[I]) - From) / 8;
    keep(Find(Blocks[Count], Fault == "references" ? Distance : 0), &References[I]);
  }
  Sink = *References[0];
}

static thread_local long PerThread[4];
static const long Table[4] = {1, 2, 3, 4};

APART static void jumpAfterStrayPointer() {
  Sink = -1000;
  Kept = PerThread + Sink;
  Sink = Kept[1000];
  Sink = Fault == "unknown" ? -300 : 0;
  Sink = Table[Sink];
}

APART static void useOldLargeBlock() {
  constexpr size_t Size = 300 << 10;
  auto *volatile First = static_cast<char *>(calloc(Size, 1));
  Sink = *First;
  free(First);
  for (int I = 0; I < 2000; I++) {
    Kept = static_cast<long *>(malloc(Size));
    free(Kept);
  }
  if (Fault == "large")
    Sink = *First;
}

APART static void leaveLocal() {
  long Local = 0;
  Kept = &Local;
}

APART static void overwriteStack() {
  long Local[4] = {};
  long *volatile Own = Local;
  Sink = *Own;
}

static void useAfterReturnIf(bool IsWanted) {
  leaveLocal();
  overwriteStack();
  if (IsWanted)
    Sink = *Kept;
}

/// The ring comes round to the frames of the recursion, which are all in use.
APART static void recurse(int Depth) {
  long Local = 0;
  Kept = &Local;
  if (Depth) {
    recurse(Depth - 1);
  } else {
    for (int I = 0; I < 16384 - 5000 + 20; I++)
      leaveLocal();
    useAfterReturnIf(Fault == "detached");
  }
  Sink = Local;
}

static jmp_buf Back;

APART static void abandonFrame() {
  long Local = 0;
  Kept = &Local;
  longjmp(Back, 1);
}

APART static void abandonManyFrames() {
  for (volatile int I = 0; I < 50000; I = I + 1)
    if (!setjmp(Back))
      abandonFrame();
  useAfterReturnIf(Fault == "jumps");
}

static std::atomic<bool> IsParked;
static volatile long Global[4];

/// The writer is in the registry nearly all the time, so that is where the signal stops it.
APART static void overflowBesideParkedWriter() {
  signal(SIGUSR1, [](int) {
    IsParked = true;
    pause();
  });
  std::thread Writer([] {
    static char Arena[1 << 16];
    for (;; pool_unregister_all(Arena))
      for (char &Byte : Arena)
        pool_register(Arena, &Byte, 1);
  });
  usleep(20000);
  pthread_kill(Writer.native_handle(), SIGUSR1);
  while (!IsParked)
    usleep(100);
  Sink = Fault == "parked" ? 4 : 3;
  Global[Sink] = 1;
  _exit(0);
}

int main(int Count, char **Arguments) {
  Fault = Arguments[Count - 1];
  useFirstOfManyReferences();
  jumpAfterStrayPointer();
  useOldLargeBlock();
  recurse(5000);
  abandonManyFrames();
  overflowBesideParkedWriter();
}
