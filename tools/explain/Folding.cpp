#include "Folding.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace scc::explain;

namespace {

/// Show the first `Shown` entries, and pass over the next `Hidden`.
struct Fold {
  size_t Shown = 1, Hidden = 0;
  StringRef What;
};

} // namespace

constexpr size_t FewestHidden = 3;

/// Three rounds stay, since ClusterFuzz needs that many to know a cycle.
static Fold foldRecursion(ArrayRef<StackEntry> Stack) {
  constexpr size_t LongestCycle = 16;
  constexpr size_t RoundsShown = 3;
  for (size_t Cycle = 1; Cycle <= LongestCycle; ++Cycle) {
    size_t End = Cycle;
    while (End < Stack.size() && Stack[End].Place == Stack[End - Cycle].Place)
      ++End;
    if (End >= RoundsShown * Cycle + std::max(Cycle, FewestHidden))
      return {RoundsShown * Cycle, End - RoundsShown * Cycle, "this recursion"};
  }
  return {};
}

/// Both ends stay: what the library did, and which of its functions the program called.
static Fold foldLibrary(ArrayRef<StackEntry> Stack) {
  const size_t Length =
      Stack.take_while([](const StackEntry &Entry) { return Entry.InStandardLibrary; }).size();
  return Length >= FewestHidden + 2 ? Fold{1, Length - 2, "the standard library"} : Fold{};
}

std::string scc::explain::fold(ArrayRef<StackEntry> Stack) {
  std::string Text;
  while (!Stack.empty()) {
    Fold Next = foldLibrary(Stack);
    if (!Next.Hidden)
      Next = foldRecursion(Stack);
    for (const StackEntry &Entry : Stack.take_front(Next.Shown))
      Text += Entry.Text;
    if (Next.Hidden)
      Text += formatv("    ... {0} more frames of {1}; full_stacks=1 shows them\n", Next.Hidden,
                      Next.What);
    Stack = Stack.drop_front(Next.Shown + Next.Hidden);
  }
  return Text;
}
