// A check can fail where its function has no frame pointer: in a leaf, or before a late prologue.
// RUN: %scc-cxx -g -O2 %s -o %t && %t

// A suppression for one caller does not hide the error from another.
// RUN: echo '*:knownCaller' > %t.list && export SCC_OPTIONS=suppressions=%t.list
// RUN: %reports %t leaf | FileCheck %s --check-prefix=OTHER
// RUN: %reports %t shrink-wrapped | FileCheck %s --check-prefix=OTHER
// OTHER: #1 0x{{.*}} in newCaller

// RUN: %reports %t reference | FileCheck %s --check-prefix=BOUND
// BOUND:      the reference was bound by thread T0 at:
// BOUND-NEXT: #0 0x{{.*}} in elementAt
// BOUND-NEXT: #1 0x{{.*}} in useElement
// BOUND-NEXT: #2 0x{{.*}} in main
#include <cstdint>
#include <cstdio>
#include <string_view>

#define NOINLINE __attribute__((noinline))

using Reader = int (*)(const int *, long);
static volatile int Sink;
static volatile long Index;

NOINLINE static int readInLeaf(const int *Cells, long At) {
  return Cells[At]; // BUG
}

NOINLINE static int readBeforePrologue(const int *Cells, long At) {
  const int Value = Cells[At]; // BUG
  if (__builtin_expect(Value == 12345, 0)) {
    std::printf("%p\n", static_cast<const void *>(Cells));
    std::printf("%ld\n", At);
  }
  return Value;
}

NOINLINE static void knownCaller(Reader Read, const int *Cells) { Sink = Read(Cells, Index); }
NOINLINE static void newCaller(Reader Read, const int *Cells) { Sink = -Read(Cells, Index); }
static void (*volatile Callers[])(Reader, const int *) = {knownCaller, newCaller};
static volatile int CallerCount = 2;

NOINLINE static int &elementAt(int *Cells, long At) { return Cells[At]; }
// A direct call would return the base too, and no reference would have to be remembered.
static int &(*volatile FindElement)(int *, long) = elementAt;

NOINLINE static void useElement(int *Cells) {
  Sink = FindElement(Cells, Index); // BUG
}

int main(int Count, char **Arguments) {
  const std::string_view Mode = Count > 1 ? Arguments[1] : "";
  int *volatile Cells = new int[4](), *volatile Neighbour = new int[4]();
  if (!Mode.empty())
    Index = (reinterpret_cast<intptr_t>(Neighbour) - reinterpret_cast<intptr_t>(Cells)) / 4;
  if (Mode.empty() || Mode == "reference")
    useElement(Cells);
  // One call site, so that the stacks differ in one frame alone.
#pragma nounroll
  for (int Next = 0; Next < CallerCount; ++Next)
    Callers[Next](Mode == "leaf" ? readInLeaf : readBeforePrologue, Cells);
}
