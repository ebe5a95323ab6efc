// Locals of every shape stay dead after their function, and frames that are left by other ways than
// a return neither raise an alarm nor use up the rings.
// REQUIRES: llvm-22+
// RUN: %scc-cxx -O0 -w -fsanitize=address %s -o %t && %every-bug %s %t
// RUN: %scc-cxx -O2 -w -fsanitize=address %s -o %t && %every-bug %s %t
#include <sanitizer/asan_interface.h>

#include <cassert>
#include <csetjmp>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <ucontext.h>

#define NOINLINE __attribute__((noinline))

static char Lasting[64];
static char *volatile Kept;
static bool Faulty;

NOINLINE static void keep(void *Local) { Kept = Faulty ? static_cast<char *>(Local) : Lasting; }
NOINLINE static void show(void *Local) { asm volatile("" : : "r"(Local) : "memory"); }

struct Big {
  char Bytes[40];
};

NOINLINE static void second() {
  char First[3], Second[5];
  show(First);
  keep(Second);
}

template <size_t Size, size_t Alignment> NOINLINE static void aligned() {
  alignas(Alignment) char Local[Size];
  volatile auto Address = reinterpret_cast<uintptr_t>(Local);
  assert(Address % Alignment == 0);
  keep(Local);
}

NOINLINE void byValue(Big Argument) { keep(&Argument); }

// Far more frames than a ring has slots, each of which must keep its contents.
NOINLINE static void descend(int Depth) {
  int Local = Depth;
  show(&Local);
  if (Depth)
    descend(Depth - 1);
  assert(Local == Depth);
}

static jmp_buf Landing;

NOINLINE static void leave(bool Throws) {
  char Local[3000];
  show(Local);
  if (Throws)
    throw 1;
  longjmp(Landing, 1);
}

NOINLINE static void abandonFrames() {
  for (volatile int Round = 0; Round < 3000; Round = Round + 1) {
    try {
      if (!setjmp(Landing))
        leave(Round % 2);
    } catch (int) {
    }
  }
}

static void onFiber(int Length) {
  char Variable[Length];
  show(Variable);
}

// What a fiber leaves in a stack that is itself a local is no returned local.
NOINLINE static void runFiber() {
  char Stack[32768];
  ucontext_t Caller, Fiber;
  getcontext(&Fiber);
  Fiber.uc_stack = {Stack, 0, sizeof Stack};
  Fiber.uc_link = &Caller;
  makecontext(&Fiber, reinterpret_cast<void (*)()>(onFiber), 1, 100);
  swapcontext(&Caller, &Fiber);
  for (char &Byte : Stack) {
    Kept = &Byte;
    *Kept = 0;
  }
}

// As a conservative collector does: finds the frame from a word of the real stack.
__attribute__((no_sanitize("address"))) NOINLINE static bool canFind(char *Local, void *Top) {
  void *Stack = __asan_get_current_fake_stack(), *Low, *High;
  for (auto *Word = static_cast<void **>(__builtin_frame_address(0)); Word < Top; ++Word)
    if (void *Real = __asan_addr_is_in_fake_stack(Stack, *Word, &Low, &High))
      if (Low <= Local && Local < High)
        return Real < Top && Real > __builtin_frame_address(0);
  return false;
}

NOINLINE static bool isDetached() {
  char Local[10];
  show(Local); // A local whose address nothing can keep stays on the stack.
  return canFind(Local, __builtin_frame_address(0));
}

int main(int, char **Arguments) {
  Faulty = atoi(Arguments[1]);
  second();
  descend(100);
  *Kept = 1; // BUG stack-use-after-return
  aligned<10, 256>();
  *Kept = 1; // BUG stack-use-after-return
  aligned<60000, 16>();
  *Kept = 1; // BUG stack-use-after-return
  byValue({});
  *Kept = 1; // BUG stack-use-after-return
  std::thread(second).join();
  *Kept = 1; // BUG stack-use-after-return
  assert(!__asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), Kept, nullptr, nullptr));

  descend(20000);
  abandonFrames();
  aligned<3000, 16>();
  descend(100);
  *Kept = 1; // BUG stack-use-after-return
  runFiber();

  assert(isDetached());
  __asan_suppress_fake_stack();
  assert(!isDetached());
  __asan_unsuppress_fake_stack();
  assert(isDetached());
}
