// check-fields: holds a pointer that is made from an array member of a struct to that member.
//
// The front-end plugin annotates those members, so their addresses arrive as
//   %name = call ptr @llvm.ptr.annotation(ptr %p, ptr @"scc.field:8:0:5::account.name", ...)
// Each access and library call that goes through %name is compared with [%name, %name + 8), and the
// annotation is removed. The module's functions get the bound in a note. All this must precede
// the optimiser, which forgets about members.
#include "LoopLimits.h"
#include "MemberBounds.h"
#include "Members.h"
#include "analysis/Accesses.h"
#include "analysis/Bases.h"
#include "follow/Notes.h"
#include "libcalls/LibcCall.h"
#include "support/ColdPath.h"
#include "support/Counter.h"
#include "support/Pipeline.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include <scc/abi.h>

#define DEBUG_TYPE "check-fields"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumChecks, "Accesses and calls held to a member");

namespace {
struct BoundedAccess {
  Access A;
  MemberBound Bound;
  SmallVector<Value *, 2> LoopLimits;
};
} // namespace

/// One loop may go on through the arrays that follow, if it is meant to stop where one of them does.
static Value *staysInRun(Builder &B, const BoundedAccess &Each, Value *Offset) {
  const auto &[A, Bound, Limits] = Each;
  SmallVector<Value *> Lengths;
  for (Value *Limit : Limits) {
    if (Limit->getType()->isPointerTy()) {
      Lengths.push_back(B.CreateSub(B.createAddress(Limit), B.createAddress(Bound.Start)));
      continue;
    }
    Lengths.push_back(B.CreateMul(B.CreateZExtOrTrunc(Limit, B.getInt64Ty()), A.Size));
    if (countsTripsLeft(*Limit))
      Lengths.push_back(B.CreateAdd(Offset, Lengths.back()));
  }
  Value *Stays = B.getFalse();
  for (Value *Length : Lengths)
    Stays =
        B.CreateOr(B.CreateAnd(Bound.endsRunAt(B, Length),
                               B.CreateICmpULE(A.Size, B.CreateBinaryIntrinsic(Intrinsic::usub_sat,
                                                                               Length, Offset))),
                   Stays);
  return Stays;
}

/// A copy constructor copies a run of members as one, from the first of them.
static bool copiesMembers(const Instruction &I) {
  const auto *Copy = dyn_cast<MemCpyInst>(&I);
  const std::optional<annotation::Member> To = Copy ? memberAt(*Copy->getRawDest()) : std::nullopt;
  const std::optional<annotation::Member> From =
      To ? memberAt(*Copy->getRawSource()) : std::nullopt;
  return From && From->Name == To->Name && isa<Constant>(Copy->getLength());
}

static bool isSubscript(const Value *Address) {
  while (const auto *Step = dyn_cast<GetElementPtrInst>(Address))
    Address = Step->getPointerOperand();
  return memberAt(*Address).has_value();
}

static void checkAccess(const BoundedAccess &Each) {
  const Access &A = Each.A;
  const MemberBound &Bound = Each.Bound;
  ColdPath Path(A.At);
  Builder &B = Path.hot();
  Value *Offset = B.CreateSub(B.createAddress(A.Address), B.createAddress(Bound.Start));
  Path.enterIf(B.CreateICmpUGT(
      A.Size, B.CreateBinaryIntrinsic(Intrinsic::usub_sat, Bound.limit(B), Offset)));
  // Only an absurd size gets here without a bound, and that is for the usual checks to report.
  Path.leaveIf(Path.cold().CreateIsNull(Bound.Start));
  if (!Each.LoopLimits.empty())
    Path.leaveIf(staysInRun(Path.cold(), Each, Offset));
  callRuntime(Path.cold(), runtime::__scc_check_bounded,
              {Bound.Start, A.Address, A.Size, B.getInt64(A.Use), Bound.forRuntime(Path.cold())});
  ++NumChecks;
}

/// The runtime would hold a last member to its size, so it only hears of a pointer below one.
static Value *baseForLibrary(Builder &B, Value *Pointer, const MemberBound &Bound) {
  Value *Applies = B.CreateOr(B.CreateICmpEQ(Bound.limit(B), Bound.size(B)),
                              B.CreateICmpULT(Pointer, Bound.Start));
  return createBoundedBase(
      B, Bound.Start,
      B.CreateSelect(Applies, Bound.forRuntime(B), ConstantPointerNull::get(B.getPtrTy())));
}

static void checkLibraryCall(CallBase &Call, const SmallDenseMap<Value *, MemberBound, 2> &Bounds) {
  libc::Match Found = *libc::findMatch(Call);
  dropNeedlessChecks(Call, Found);
  NumChecks += Found.Checks.size();
  checkBesideCall(Call, Found, [&](Builder &B, Value *Pointer) {
    const auto Bound = Bounds.find(Pointer);
    return Bound == Bounds.end() ? Pointer : baseForLibrary(B, Pointer, Bound->second);
  });
}

static void passBounds(CallBase &Call, const PointerFlow &Flow, MemberBounds &Bounds) {
  for (const Use &Argument : Call.args()) {
    // A function that is declared pure could not be relied on to erase the note.
    if (!Flow.wantsNote(Call, Argument.getOperandNo()) || Call.onlyReadsMemory())
      continue;
    const MemberBound Bound = Bounds.of(Argument);
    const Note To = Note::forBound(*Call.getCalledFunction(), Argument.getOperandNo());
    Builder B(&Call);
    if (Flow.carries(Argument))
      To.write(B, Argument, {Bound.Start, Bound.Facts});
    else
      To.erase(B);
  }
}

static void checkFunction(Function &F, const PointerFlow &Flow, Cursors &Places, bool HasRuns) {
  gatherStaticAllocas(F);
  const SmallVector<Instruction *> Body(make_pointer_range(instructions(F)));
  MemberBounds Bounds(F, Flow, Places);
  LoopLimits Loops(F);
  SmallVector<BoundedAccess, 0> Accesses;
  SmallVector<std::pair<CallBase *, SmallDenseMap<Value *, MemberBound, 2>>> Calls;
  auto Carries = [&](const Value *V) { return Flow.carries(V); };
  for (Instruction *I : Body) {
    SmallVector<Access> Found;
    findAccesses(*I, Found);
    for (const Access &A : Found) {
      if (!Carries(A.Address) || copiesMembers(*I))
        continue;
      Accesses.push_back({A, Bounds.of(A.Address), {}});
      if (HasRuns)
        Accesses.back().LoopLimits = Loops.around(*I, /*OnlyConstants=*/isSubscript(A.Address));
    }
    auto *Call = dyn_cast<CallBase>(I);
    if (!Call)
      continue;
    passBounds(*Call, Flow, Bounds);
    if (none_of(Call->args(), Carries) || !libc::findMatch(*Call))
      continue;
    Calls.emplace_back(Call, SmallDenseMap<Value *, MemberBound, 2>());
    for (Value *Argument : make_filter_range(Call->args(), Carries))
      Calls.back().second.try_emplace(Argument, Bounds.of(Argument));
  }
  for_each(reverse(Accesses), checkAccess);
  for (auto &[Call, Passed] : Calls)
    checkLibraryCall(*Call, Passed);
}

PreservedAnalyses CheckFieldsPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  if (findMemberAnnotations(M).empty())
    return PreservedAnalyses::all();
  for (Function &F : make_filter_range(M, willBeChecked))
    EliminateUnreachableBlocks(F); // There an instruction may be its own operand.
  const bool HasRuns = any_of(findMemberAnnotations(M),
                              [](const Instruction *I) { return !memberAt(*I)->RunEnds.empty(); });
  Cursors Places(M);
  const PointerFlow Flow(M, {[](Instruction &I) { return boundingMemberAt(I).has_value(); },
                             [&](Value *Address) { return Places.at(Address); }});
  for (Function &F : make_filter_range(M, willBeChecked))
    checkFunction(F, Flow, Places, HasRuns);
  removeMemberAnnotations(M);
  return PreservedAnalyses::none();
}
