// check-fields: holds a pointer that is made from an array member of a struct to that member.
//
// The front-end plugin annotates those members, so their addresses arrive as
//   %name = call ptr @llvm.ptr.annotation(ptr %p, ptr @"scc.field:8:0:account.name", ...)
// Each access and library call that goes through %name is compared with [%name, %name + 8), and the
// annotation is removed. This must precede the optimiser, which forgets about members.
#include "analysis/Accesses.h"
#include "analysis/Bases.h"
#include "analysis/Objects.h"
#include "libcalls/LibcCall.h"
#include "support/Annotations.h"
#include "support/ColdPath.h"
#include "support/Counter.h"
#include "support/Pipeline.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

#include <scc/abi.h>

#define DEBUG_TYPE "check-fields"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumChecks, "Accesses and calls held to a member");

namespace {

struct Field {
  IntrinsicInst *Start;
  uint64_t Size = 0, OffsetInStruct = 0;
  StringRef Name;
};

class FieldFinder {
public:
  explicit FieldFinder(Function &F) : Layout(F.getDataLayout()), Dominators(F) {}

  /// The member that \p Pointer, as \p User sees it, was made from.
  std::optional<Field> find(Value *Pointer, const Instruction &User) {
    Visited.clear();
    std::optional<Field> Found;
    return trace(Pointer, Found) && Found && Dominators.dominates(Found->Start, &User) &&
                   isCurrent(*Found, User)
               ? Found
               : std::nullopt;
  }

private:
  bool trace(Value *Pointer, std::optional<Field> &Found);
  bool leavesField(const GEPOperator &Step, const Field &Member) const;
  bool isCurrent(const Field &Member, const Instruction &User) const;

  const DataLayout &Layout;
  DominatorTree Dominators;
  SmallPtrSet<const Value *, 4> Visited;
};

} // namespace

static std::optional<Field> asField(Value *V) {
  auto *Call = dyn_cast<IntrinsicInst>(V);
  StringRef Text;
  if (!Call || Call->getIntrinsicID() != Intrinsic::ptr_annotation ||
      !getConstantStringInfo(Call->getArgOperand(1), Text) ||
      !Text.consume_front(annotation::Field))
    return std::nullopt;
  Field Member{Call, 0, 0, {}};
  if (Text.consumeInteger(10, Member.Size) || !Text.consume_front(":") ||
      Text.consumeInteger(10, Member.OffsetInStruct) || !Text.consume_front(":"))
    return std::nullopt;
  Member.Name = Text;
  return Member;
}

/// container_of steps back to the start of a struct, or views the member as something larger.
bool FieldFinder::leavesField(const GEPOperator &Step, const Field &Member) const {
  Type *View = Step.getSourceElementType();
  if (View->isStructTy() && Layout.getTypeAllocSize(View) > Member.Size)
    return true;
  APInt Offset(64, 0);
  return View->isIntegerTy(8) && Step.accumulateConstantOffset(Layout, Offset) &&
         Offset.isNegative() && (-Offset).uge(std::max<uint64_t>(Member.OffsetInStruct, 2)) &&
         asField(Step.getOperand(0)->stripPointerCasts());
}

/// False if the pointer may have any other origin than \p Found.
bool FieldFinder::trace(Value *Pointer, std::optional<Field> &Found) {
  if (const std::optional<Field> Member = asField(Pointer)) {
    const bool Agrees = !Found || Found->Start == Member->Start;
    Found = Member;
    return Agrees;
  }
  if (auto *Step = dyn_cast<GEPOperator>(Pointer))
    return trace(Step->getPointerOperand(), Found) && !(Found && leavesField(*Step, *Found));
  auto *Load = dyn_cast<LoadInst>(Pointer);
  Value *Variable = Load ? Load->getPointerOperand() : nullptr;
  if (!Variable || !isPlainVariable(Variable))
    return false;
  return !Visited.insert(Variable).second || all_of(Variable->users(), [&](User *U) {
    return !isa<StoreInst>(U) || trace(U->getOperand(0), Found);
  });
}

/// A variable may still hold the member of a loop's last round, unless it is set right away.
bool FieldFinder::isCurrent(const Field &Member, const Instruction &User) const {
  return all_of(Visited, [&](const Value *Variable) {
    return any_of(Variable->users(), [&](const llvm::User *U) {
      const auto *Store = dyn_cast<StoreInst>(U);
      const auto *From =
          Store ? dyn_cast<LoadInst>(getUnderlyingObject(Store->getValueOperand())) : nullptr;
      return Store && (!From || From->getPointerOperand() != Variable) &&
             Dominators.dominates(Member.Start, Store) && Dominators.dominates(Store, &User);
    });
  });
}

static Constant *boundOf(const Field &Member) {
  return createBound(*Member.Start->getModule(), Member.Size, SCC_BOUND_FIELD, Member.Name);
}

static void checkAccess(const Access &A, const Field &Member) {
  ColdPath Path(A.At);
  Builder &B = Path.hot();
  Value *Offset = B.CreateSub(B.createAddress(A.Address), B.createAddress(Member.Start));
  Path.enterIf(B.CreateICmpUGT(
      A.Size, B.CreateBinaryIntrinsic(Intrinsic::usub_sat, B.getInt64(Member.Size), Offset)));
  callRuntime(Path.cold(), runtime::__scc_check_bounded,
              {Member.Start, A.Address, A.Size, B.getInt64(A.Use), boundOf(Member)});
  ++NumChecks;
}

static void checkFunction(Function &F) {
  gatherStaticAllocas(F);
  SmallVector<std::pair<Access, Field>> Accesses;
  SmallVector<std::pair<CallBase *, SmallDenseMap<Value *, Field, 2>>> Calls;
  FieldFinder Finder(F);
  for (Instruction &I : instructions(F)) {
    SmallVector<Access> Found;
    findAccesses(I, Found);
    for (const Access &A : Found)
      if (const std::optional<Field> Member = Finder.find(A.Address, I))
        Accesses.emplace_back(A, *Member);
    if (auto *Call = dyn_cast<CallBase>(&I); Call && libc::findMatch(*Call)) {
      Calls.emplace_back(Call, SmallDenseMap<Value *, Field, 2>());
      for (Value *Argument : Call->args())
        if (const std::optional<Field> Member = Finder.find(Argument, I))
          Calls.back().second.try_emplace(Argument, *Member);
    }
  }
  for (auto &[A, Member] : reverse(Accesses)) {
    dropWrapFlags(A.Address);
    checkAccess(A, Member);
  }
  for (auto &[Call, Members] : Calls) {
    std::optional<libc::Match> Found = libc::findMatch(*Call);
    if (!Found || Members.empty())
      continue;
    dropNeedlessChecks(*Call, *Found);
    NumChecks += Found->Checks.size();
    checkBesideCall(*Call, *Found, [&](Builder &B, Value *Pointer) {
      const auto Member = Members.find(Pointer);
      return Member == Members.end()
                 ? Pointer
                 : createBoundedBase(B, Member->second.Start, boundOf(Member->second));
    });
  }
}

PreservedAnalyses CheckFieldsPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  bool Changed = false;
  for (Function &F : M) {
    SmallVector<IntrinsicInst *> Annotations;
    for (Instruction &I : instructions(F))
      if (const std::optional<Field> Member = asField(&I))
        Annotations.push_back(Member->Start);
    if (!Annotations.empty() && F.hasFnAttribute(Attribute::SanitizeAddress))
      checkFunction(F);
    for (IntrinsicInst *Annotation : Annotations) {
      Annotation->replaceAllUsesWith(Annotation->getArgOperand(0));
      Annotation->eraseFromParent();
      Changed = true;
    }
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
