#include "Unwritten.h"

#include "LibcOperands.h"

using namespace llvm;
using namespace scc;
using namespace scc::libc;

bool scc::libc::ignoresArgument(CallBase &Call, const Match &Found, unsigned Index) {
  return any_of(Found.Ignored, [&](const IgnoredArgument &Each) {
    return Found.Positions[Each.Parameter] == Index &&
           Evaluator(Call, Found).constant(Each.Condition) != 0;
  });
}

void scc::libc::addTrackers(CallBase &Call, Match &Found, bool ReportsUses) {
  // A use comes before the check of its bounds, since garbage is the likelier cause of both.
  std::vector<Check> All;
  copy_if(Found.Trackers, std::back_inserter(All),
          [&](const Check &C) { return ReportsUses || !C.onlyUses(); });
  append_range(All, Found.Checks);
  Found.Checks = std::move(All);
  // Nothing can follow a tail call to say what it wrote.
  if (!Found.IsOpaque && !Call.isMustTailCall() && !Call.doesNotReturn())
    setFlagMetadata(Call, DescribedMetadata);
}
