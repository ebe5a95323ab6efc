// Turns a plan into comparisons and slow-path calls.
#include "CheckPlan.h"
#include "ColdPath.h"
#include "Offsets.h"
#include "SlowPathCalls.h"

#include "llvm/IR/Dominators.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

static Value *plus(Builder &B, Value *Integer, int64_t Amount) {
  return Amount ? B.CreateAdd(Integer, B.getInt64(Amount)) : Integer;
}

static void emitEnd(EndLoad &End) {
  Builder B(End.Before);
  Value *Loaded = plus(B, B.createShadowLoad(B.createAddress(End.Base), End.Masked), -End.Bias);
  End.Emitted = End.Carried ? B.createSlot(B.getInt64Ty(), "end") : Loaded;
  if (End.Carried)
    B.CreateStore(Loaded, End.Emitted);
}

/// Whether the checked bytes go beyond \p End, which has had \p Bias subtracted.
static Value *isBeyond(Builder &B, const Check &C, Value *Anchor, Value *End, int64_t Bias) {
  const int64_t Reach = C.High - Bias;
  if (C.VariableSize) {
    constexpr uint64_t LargestSize = uint64_t{1} << SCC_ADDRESS_BITS; // So that nothing wraps.
    Value *Size = C.VariableSize;
    if (largestValue(Size) > LargestSize)
      Size = B.CreateBinaryIntrinsic(Intrinsic::umin, Size, B.getInt64(LargestSize));
    return B.CreateICmpSGT(B.CreateAdd(plus(B, Anchor, Reach), Size), End);
  }
  if (Reach == 0 || Reach == 1)
    return Reach == 0 ? B.CreateICmpSGT(Anchor, End) : B.CreateICmpSGE(Anchor, End);
  // One comparison can take the end straight from memory. Several share the subtraction, and an
  // indexed anchor would be computed again to add to it.
  if (C.Anchor == C.Base && C.End->Users == 1)
    return B.CreateICmpSGT(plus(B, Anchor, Reach), End);
  return B.CreateICmpSLT(B.CreateSub(End, Anchor), B.getInt64(Reach));
}

static void compareWithConstant(ColdPath &Path, const Check &C) {
  Builder &B = Path.hot();
  Value *Offset = plus(B, B.CreateSub(B.createAddress(C.Anchor), B.createAddress(C.Base)), C.Low);
  const uint64_t Size = C.Object->Size;
  if (C.VariableSize) {
    Value *Room = B.CreateBinaryIntrinsic(Intrinsic::usub_sat, B.getInt64(Size), Offset);
    Path.enterIf(B.CreateICmpUGT(C.VariableSize, Room));
    return;
  }
  const uint64_t Span = C.High - C.Low;
  Path.enterIf(Span > Size ? B.getTrue() : B.CreateICmpUGT(Offset, B.getInt64(Size - Span)));
}

/// The object at the lowest address must reach the base as well as the highest address.
static Value *isOutOfReach(Builder &B, const Check &C) {
  Value *Base = B.createAddress(C.Base);
  Value *End = B.createShadowLoad(plus(B, Base, C.Low), /*Masked=*/false);
  return B.CreateICmpSGT(plus(B, Base, std::max<int64_t>(C.High, 0)), End);
}

static Value *currentEnd(Builder &B, const EndLoad &End) {
  return End.Carried ? B.CreateLoad(B.getInt64Ty(), End.Emitted) : End.Emitted;
}

static void compareWithEnd(ColdPath &Path, const Check &C) {
  Builder &B = Path.hot();
  const int64_t Bias = C.End->Bias;
  Value *End = currentEnd(B, *C.End);
  Value *Anchor = B.createAddress(C.Anchor);
  auto EndAtAddress = [&](Builder &At) {
    return At.createShadowLoad(plus(At, Anchor, C.Low), /*Masked=*/true);
  };
  Value *Beyond = isBeyond(B, C, Anchor, End, Bias);
  if (C.MayHaveBiasedRows) {
    // The slow path's second rule, for a base that is just before its object.
    Path.enterIfBoth(Beyond, [&](Builder &At) {
      return At.CreateOr({isBeyond(At, C, Anchor, EndAtAddress(At), 0),
                          At.CreateICmpULT(At.createAddress(C.Base), End),
                          At.CreateICmpSLE(End, At.getInt64(SCC_LAST_CODE))});
    });
  } else {
    Path.enterIf(Beyond);
  }
  if (!C.MayBeBelowBase)
    return;

  auto IsInOtherObject = [&](Builder &At) {
    return At.CreateICmpNE(plus(At, EndAtAddress(At), -Bias), End);
  };
  if (C.IsLikelyBelowBase) {
    Path.enterIf(IsInOtherObject(B));
    return;
  }
  // The slow path would settle this too, but a loop that walks backwards is here every time round.
  Value *Below =
      B.CreateICmpSLT(plus(B, Anchor, std::min<int64_t>(C.Low, 0)), B.createAddress(C.Base));
  if (C.InLoop && !B.GetInsertBlock()->getParent()->hasOptNone())
    Path.enterIfBoth(Below, IsInOtherObject);
  else
    Path.enterIf(Below);
}

static void emitCheck(const Check &C) {
  if (canFuse(C)) {
    Builder B(C.place());
    fuseWithSlowPath(
        B, C,
        C.End ? isBeyond(B, C, B.createAddress(C.Anchor), currentEnd(B, *C.End), C.End->Bias)
              : isOutOfReach(B, C));
    return;
  }
  ColdPath Path(C.place());
  if (C.Object)
    compareWithConstant(Path, C);
  else if (C.End)
    compareWithEnd(Path, C);
  else
    Path.enterIf(isOutOfReach(Path.hot(), C));
  callSlowPath(Path.cold(), C);
}

/// The code generator's time grows faster than a function's blocks and long-lived values. So in a
/// huge function the slow path's stubs make the comparisons.
static void leaveComparisonsToRuntime(CheckPlan &Plan) {
  for (Check &C : Plan.Checks) {
    C.End = nullptr;
    Builder B(C.place());
    if (!C.Object)
      callSlowPath(B, C);
  }
  Plan.Ends.clear();
  std::erase_if(Plan.Checks, [](const Check &C) { return !C.Object; });
}

void scc::emitChecks(Function &F, CheckPlan &Plan) {
  constexpr size_t MostInlineChecks = 7000;
  if (Plan.Checks.size() > MostInlineChecks)
    leaveComparisonsToRuntime(Plan);
  for (EndLoad &End : Plan.Ends)
    emitEnd(End);

  // Splitting backwards moves each instruction once, where splitting forwards would be quadratic.
  for (const Check &C : reverse(Plan.Checks))
    if (!canFuse(C))
      splitBefore(C.place());
  for_each(Plan.Checks, emitCheck);

  SmallVector<AllocaInst *> Carried;
  for (const EndLoad &End : Plan.Ends)
    if (End.Carried)
      Carried.push_back(cast<AllocaInst>(End.Emitted));
  if (!Carried.empty()) {
    DominatorTree Dominators(F);
    PromoteMemToReg(Carried, Dominators);
  }
}
