// Turns a plan into comparisons and slow-path calls.
#include "CheckPlan.h"
#include "ColdPath.h"
#include "Offsets.h"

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

static void judgeMember(Builder &B, const Check &C, const Check::Member &M) {
  B.SetCurrentDebugLocation(M.Of.At->getDebugLoc());
  Function &F = *B.GetInsertBlock()->getParent();
  Value *Address = M.Offset ? B.CreatePtrAdd(C.Anchor, B.getInt64(M.Offset)) : C.Anchor;
  if (C.Object && !C.Object->Registered) {
    callSlowPath(B, "__scc_check_bounded", {C.Base, Address, M.Of.Size, B.getInt64(M.Of.Use),
                                            createBound(*F.getParent(), *C.Base, C.Object->Size)});
    return;
  }
  // A base at an object's very start might belong to the memory before it, but this one cannot.
  Value *Base = C.Object && C.Object->Size > 1 ? B.CreatePtrAdd(C.Base, B.getInt64(1)) : C.Base;
  if (C.VariableSize) {
    callSlowPath(B, "__scc_check_range", {Base, Address, M.Of.Size, B.getInt64(M.Of.Use)});
    return;
  }
  Value *Word = B.getInt64(cast<ConstantInt>(M.Of.Size)->getZExtValue() << SCC_USE_BITS | M.Of.Use);
  if (F.hasOptNone()) {
    callRuntime(B, "__scc_check_plain", {Base, Address, Word});
  } else if (C.End && C.End->Carried && C.InLoop && C.Anchor != C.Base && M.Of.Use < SCC_ESCAPE &&
             &M == &C.Members.back()) {
    Value *Settled = callRuntime(B, "__scc_check_and_reload", B.getInt64Ty(), {Base, Address, Word}, CallingConv::PreserveAll);
    B.CreateStore(plus(B, Settled, -C.End->Bias), C.End->Emitted);
  } else {
    callSlowPath(B, "__scc_check", {Base, Address, Word});
  }
}

/// Where the checked bytes end, less \p Bias. No size is large enough to wrap that.
static Value *upperAddress(Builder &B, const Check &C, Value *Anchor, int64_t Bias) {
  Value *Upper = plus(B, Anchor, C.High - Bias);
  if (!C.VariableSize)
    return Upper;
  constexpr uint64_t LargestSize = uint64_t{1} << SCC_ADDRESS_BITS;
  Value *Size = C.VariableSize;
  if (largestValue(Size) > LargestSize)
    Size = B.CreateBinaryIntrinsic(Intrinsic::umin, Size, B.getInt64(LargestSize));
  return B.CreateAdd(Upper, Size);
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
static void compareBackwards(ColdPath &Path, const Check &C) {
  Builder &B = Path.hot();
  Value *Base = B.createAddress(C.Base);
  Value *End = B.createShadowLoad(plus(B, Base, C.Low), /*Masked=*/false);
  Path.enterIf(B.CreateICmpSGT(plus(B, Base, std::max<int64_t>(C.High, 0)), End));
}

static void compareWithEnd(ColdPath &Path, const Check &C) {
  Builder &B = Path.hot();
  const int64_t Bias = C.End->Bias;
  Value *End = C.End->Carried ? B.CreateLoad(B.getInt64Ty(), C.End->Emitted) : C.End->Emitted;
  Value *Anchor = B.createAddress(C.Anchor);
  Value *Beyond = B.CreateICmpSGT(upperAddress(B, C, Anchor, Bias), End);
  Path.enterIf(Beyond);
  if (!C.MayBeBelowBase)
    return;

  Value *Lower = plus(B, Anchor, C.Low);
  auto IsInOtherObject = [&](Builder &At) {
    return At.CreateICmpNE(plus(At, At.createShadowLoad(Lower, /*Masked=*/true), -Bias), End);
  };
  if (C.Anchor == C.Base) {
    Path.enterIf(IsInOtherObject(B));
    return;
  }
  // The slow path would settle this too, but a loop that walks backwards is here every time round.
  Value *Below = B.CreateICmpSLT(Lower, B.createAddress(C.Base));
  if (C.InLoop && !B.GetInsertBlock()->getParent()->hasOptNone())
    Path.enterIfBoth(Below, IsInOtherObject);
  else
    Path.enterIf(Below);
}

void scc::emitChecks(Function &F, CheckPlan &Plan) {
  for (EndLoad &End : Plan.Ends)
    emitEnd(End);

  // Splitting backwards moves each instruction once, where splitting forwards would be quadratic.
  for (const Check &C : reverse(Plan.Checks))
    splitBefore(C.place());
  for (const Check &C : Plan.Checks) {
    ColdPath Path(C.place());
    if (C.Object)
      compareWithConstant(Path, C);
    else if (C.End)
      compareWithEnd(Path, C);
    else
      compareBackwards(Path, C);
    for (const Check::Member &M : C.Members)
      judgeMember(Path.cold(), C, M);
  }

  SmallVector<AllocaInst *> Carried;
  for (const EndLoad &End : Plan.Ends)
    if (End.Carried)
      Carried.push_back(cast<AllocaInst>(End.Emitted));
  if (!Carried.empty()) {
    DominatorTree Dominators(F);
    PromoteMemToReg(Carried, Dominators);
  }
}
