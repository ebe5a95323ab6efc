// Turns a plan into comparisons and slow-path calls. A check takes one of three forms: one piece of
// assembly (FusedChecks.h), which most do; a branch to a cold block (ColdPath.h); or, in an optimised
// function with thousands of checks, a call that leaves even the comparison to the runtime.
#include "CheckPlan.h"
#include "Comparisons.h"
#include "FusedChecks.h"
#include "Limits.h"
#include "SlowPathCalls.h"
#include "analysis/Offsets.h"
#include "support/ColdPath.h"

#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

static void emitEnd(EndLoad &End) {
  Builder B(End.Before);
  if (End.IsKept)
    End.Emitted = B.createShadowLoad(B.createAddress(End.Base), End.Masked);
}

static void emitLimit(Limit &L) {
  Builder B(L.Of->Before);
  L.Variable = B.createSlot(B.getInt64Ty(), "limit");
  setLimit(B, L, L.Of->Emitted);
}

static Value *allObjectsHaveGaps(Builder &B) {
  return B.CreateIsNull(B.CreateLoad(
      B.getInt64Ty(), B.CreateIntToPtr(B.getInt64(SCC_GAPLESS_FLAG_ADDRESS), B.getPtrTy())));
}

/// The look-ahead is no longer than a gap, so a base in one object never finds the next one's end. And the
/// access starts at or beyond it, so it cannot start in the gap.
static Value *emitLookAhead(const Check &C) {
  Builder B(C.End->LookAheadBefore);
  Value *Gap = B.CreateSelect(allObjectsHaveGaps(B), B.getInt64(SCC_MIN_GAP), B.getInt64(0));
  Value *Offset = emitGEPOffset(&B, C.place()->getDataLayout(), cast<User>(C.Anchor),
                                /*NoAssumptions=*/true);
  return B.CreateBinaryIntrinsic(Intrinsic::umin, B.CreateFreeze(B.createSum(Offset, C.Low)), Gap);
}

static void compareWithConstant(ColdPath &Path, const Check &C) {
  Builder &B = Path.hot();
  if (!C.VariableSize) {
    Path.enterIf(leavesKnownObject(B, C).create(B));
    return;
  }
  Value *Offset = B.CreateSub(B.createAddress(C.Anchor, C.Low), B.createAddress(C.Base));
  Value *Room = B.CreateBinaryIntrinsic(Intrinsic::usub_sat, B.getInt64(C.Object->Size), Offset);
  Path.enterIf(B.CreateICmpUGT(C.VariableSize, Room));
}

/// The object at the lowest address must reach the base as well as the highest address.
static void compareWithEndAtAddress(ColdPath &Path, const Check &C) {
  Builder &B = Path.hot();
  Value *End = B.createShadowLoad(B.createAddress(C.Base, C.Low), /*Masked=*/false);
  Path.enterIf(B.CreateICmpSGT(B.createAddress(C.Base, std::max<int64_t>(C.High, 0)), End));
}

/// The object that the pointer has stepped back into must go on beyond the base.
static void compareAmongPools(ColdPath &Path, const Check &C) {
  Path.enterIfBoth(Path.hot().CreateNot(allObjectsHaveGaps(Path.hot())), [&](Builder &B) {
    return B.CreateICmpSGE(B.createAddress(C.Base),
                           B.createShadowLoad(B.createAddress(C.Base, C.Low), /*Masked=*/true));
  });
}

/// Works the anchor out anew, from an index that the code generator cannot trace. Otherwise the code that passes
/// would keep the anchor in a register, where the access itself needs none.
static Check withOwnAnchor(Builder &B, Check C) {
  const std::optional<Subscript> Element = asSubscript(C.Anchor, C.Base);
  if (Element && !C.place()->getFunction()->hasOptNone()) {
    Value *Offset = B.CreateMul(B.createOpaqueCopy(Element->Index), B.getInt64(Element->Scale));
    C.Anchor = B.CreatePtrAdd(C.Base, B.createSum(Offset, Element->Offset));
  }
  return C;
}

/// The slow path would settle a negative index too, but those are too common for that.
static void leaveIfInSameObject(ColdPath &Path, const Check &C) {
  Builder &B = Path.cold();
  Value *There = B.createShadowLoad(B.createAddress(C.Anchor, C.Low), /*Masked=*/true);
  Value *End = B.createShadowLoad(B.createAddress(C.Base), C.End->Masked);
  Path.leaveIfBoth(B.CreateICmpEQ(There, End), [&](Builder &At) {
    return At.CreateICmpSLE(At.createAddress(C.Anchor, C.High), There);
  });
}

static void compareWithEnd(ColdPath &Path, const Check &C) {
  Builder &B = Path.hot();
  const int64_t Bias = C.bias();
  Value *End = currentEnd(B, C);
  const bool Retries = retriesAtAddress(C) && !C.place()->getFunction()->hasOptNone();
  if (Retries)
    Path.leaveIf(passesAtAddress(Path.cold(), C, End));
  if (Retries && C.IsLikelyBelowBase) {
    // The base may be the end of a mapping, where its own entry is that of whatever follows.
    Value *There = B.createShadowLoad(B.createAddress(C.Anchor, C.Low), /*Masked=*/true);
    Path.enterIf(isBeyond(B, C, There, 0).create(B));
    Path.enterIfBoth(B.CreateICmpNE(There, End),
                     [&](Builder &At) { return At.CreateICmpNE(There, At.createAddress(C.Base)); });
    return;
  }
  Path.enterIf(isBeyond(B, C, End, Bias).create(B));
  if (!C.MayBeBelowBase)
    return;

  auto IsInOtherObject = [&](Builder &At) {
    Value *EndAtAddress = At.createShadowLoad(At.createAddress(C.Anchor, C.Low), /*Masked=*/true);
    return At.CreateICmpNE(At.createSum(EndAtAddress, -Bias), End);
  };
  if (C.IsLikelyBelowBase)
    Path.enterIf(IsInOtherObject(B));
  else if (Retries || C.place()->getFunction()->hasOptNone())
    Path.enterIf(isBelowBase(B, C).create(B));
  else // The slow path would settle this too, but negative indices are too common for that.
    Path.enterIfBoth(isBelowBase(B, C).create(B), IsInOtherObject);
}

static bool needsBlocks(const Check &C) { return C.OnlyAmongPools || !canFuse(C); }

static void emitCheck(const Check &C) {
  if (!needsBlocks(C)) {
    emitFusedCheck(C);
    return;
  }
  ColdPath Path(C.place());
  if (C.Object) {
    compareWithConstant(Path, C);
    judgeMembers(Path.cold(), withOwnAnchor(Path.cold(), C));
    return;
  }
  if (C.comparesIndex()) {
    Path.enterIf(exceedsCount(Path.hot(), C).create(Path.hot()));
    const Check Failed = withOwnAnchor(Path.cold(), C);
    if (C.MayBeBelowBase)
      leaveIfInSameObject(Path, Failed);
    judgeMembers(Path.cold(), Failed);
    return;
  }
  if (C.OnlyAmongPools)
    compareAmongPools(Path, C);
  else if (C.End)
    compareWithEnd(Path, C);
  else
    compareWithEndAtAddress(Path, C);
  judgeMembers(Path.cold(), C);
}

/// At each call, the register allocator of -O0 goes through every value that the block has had.
static void splitLongBlocks(const CheckPlan &Plan) {
  constexpr unsigned MostChecksPerBlock = 128;
  const BasicBlock *Block = nullptr;
  unsigned Count = 0;
  for (const Check &C : reverse(Plan.Checks)) {
    Count = C.place()->getParent() == Block ? Count + 1 : 1;
    Block = C.place()->getParent();
    if (Count % MostChecksPerBlock == 0)
      splitBefore(C.place());
  }
}

/// The code generator's time grows faster than a function's blocks and long-lived values. So in a
/// huge optimised function the slow path's stubs make the comparisons.
static void leaveComparisonsToRuntime(CheckPlan &Plan) {
  auto IsLeft = [](const Check &C) { return !C.Object && !C.OnlyAmongPools; };
  for (Check &C : Plan.Checks) {
    C.End = nullptr;
    C.Carried = nullptr;
    Builder B(C.place());
    if (IsLeft(C))
      judgeMembers(B, C);
  }
  Plan.Ends.clear();
  Plan.Limits.clear();
  std::erase_if(Plan.Checks, IsLeft);
}

void scc::emitChecks(Function &F, CheckPlan &Plan) {
  constexpr size_t MostInlineChecks = 7000;
  if (Plan.Checks.size() > MostInlineChecks) {
    if (F.hasOptNone())
      splitLongBlocks(Plan);
    else
      leaveComparisonsToRuntime(Plan);
  }
  for (EndLoad &End : Plan.Ends)
    emitEnd(End);
  for_each(Plan.Limits, emitLimit);
  for (const Check &C : Plan.Checks)
    if (C.End && C.End->LookAheadBefore)
      C.End->LookAhead = emitLookAhead(C);

  // Splitting backwards moves each instruction once, where splitting forwards would be quadratic.
  for (const Check &C : reverse(Plan.Checks))
    if (needsBlocks(C))
      splitBefore(C.place());
  for_each(Plan.Checks, emitCheck);

  if (!Plan.Limits.empty()) {
    DominatorTree Dominators(F);
    PromoteMemToReg(to_vector(map_range(Plan.Limits, [](const Limit &L) { return L.Variable; })),
                    Dominators);
  }
}
