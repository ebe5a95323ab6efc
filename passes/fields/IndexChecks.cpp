// Makes index checks, and holds the pass lower-index-checks, which turns each into a branch:
//
//   br %fits, label %ok, label %bad
//   bad: call void @__scc_bad_index(ptr %start, i64 %index, i64 %count, ...)
#include "IndexChecks.h"

#include "CheckIndexes.h"
#include "analysis/Objects.h"
#include "support/ColdPath.h"
#include "support/Counter.h"
#include "support/LlvmVersions.h"
#include "support/Options.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

#include <scc/abi.h>

#define DEBUG_TYPE "lower-index-checks"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumLowered, "Index checks that outlasted the optimiser");

constexpr StringLiteral CheckName = "scc.check_index";

/// It is not `willreturn`. If it were, the optimiser would delete it along with a use of a null pointer.
static Function *declareCheck(Module &M, ArrayRef<Value *> Arguments) {
  if (Function *Known = M.getFunction(CheckName))
    return Known;
  const SmallVector<Type *> Types(
      map_range(Arguments, [](const Value *V) { return V->getType(); }));
  Function *F = Function::Create(FunctionType::get(Type::getVoidTy(M.getContext()), Types, false),
                                 GlobalValue::ExternalLinkage, CheckName, M);
  F->setOnlyAccessesInaccessibleMemory();
  for (const auto Each :
       {Attribute::NoUnwind, Attribute::NoFree, Attribute::NoSync, Attribute::NoCallback})
    F->addFnAttr(Each);
  F->addFnAttr("call-inline-cost", "0");
  F->addParamAttr(IndexCheck::StartAt, capturesNothing(M.getContext()));
  F->addParamAttr(IndexCheck::StartAt, Attribute::ReadNone);
  return F;
}

Value *IndexCheck::fits(Builder &B) const {
  return Spare ? B.CreateICmpULE(Index, Count) : B.CreateICmpULT(Index, Count);
}

void IndexCheck::emit(Builder &B, unsigned Use) const {
  const std::array<Value *, 7> Arguments{fits(B),           Start,           Index,  Count,
                                         B.getInt64(Spare), B.getInt64(Use), Element};
  if (Arguments[FitsAt] == B.getTrue())
    return;
  CallInst *Call =
      B.CreateCall(declareCheck(*B.GetInsertBlock()->getModule(), Arguments), Arguments);
  // Both arms of a choice may share a check, but a report could not name its line if they are on two.
  if (const DebugLoc &Place = Call->getDebugLoc())
    Call->addFnAttr(Attribute::get(B.getContext(), "scc-line", utostr(Place.getLine())));
}

CallInst *scc::asIndexCheck(Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->getName() == CheckName ? Call : nullptr;
}

bool scc::hasIndexChecks(const Module &M) { return M.getFunction(CheckName); }

/// The runtime leaves an index that goes out of the whole object to the check of the access, which has a
/// better name for that. It does not know a local that never escapes, so this does the same for those.
static void leaveIfOutsideLocal(ColdPath &Path, const CallInst &Check) {
  Value *Start = Check.getArgOperand(IndexCheck::StartAt);
  Value *Object = getUnderlyingObject(Start);
  const std::optional<KnownObject> Known = knownObject(Object, Check.getDataLayout());
  const auto *Element = dyn_cast<GlobalVariable>(Check.getArgOperand(IndexCheck::ElementAt));
  if (!Known || Known->Registered || !Element)
    return;
  Constant *Size = Element->getInitializer()->getAggregateElement(0U);
  const Constant *Kind = Element->getInitializer()->getAggregateElement(1U);
  if (!options::ReplaceAsan && Kind->getUniqueInteger() != SCC_BOUND_FIELD)
    return;
  Builder &B = Path.cold();
  Value *Offset = B.CreateAdd(B.CreateSub(B.createAddress(Start), B.createAddress(Object)),
                              B.CreateMul(Check.getArgOperand(IndexCheck::IndexAt), Size));
  Path.leaveIf(B.CreateICmpUGE(Offset, B.getInt64(Known->Size)));
}

static void lower(CallInst &Check) {
  ColdPath Path(&Check);
  Path.enterIf(Path.hot().CreateNot(Check.getArgOperand(IndexCheck::FitsAt)));
  leaveIfOutsideLocal(Path, Check);
  auto At = [&](IndexCheck::Operand Which) { return Check.getArgOperand(Which); };
  callRuntime(Path.cold(), runtime::__scc_bad_index,
              {At(IndexCheck::StartAt), At(IndexCheck::IndexAt), At(IndexCheck::CountAt),
               At(IndexCheck::UseAt), At(IndexCheck::ElementAt)});
  ++NumLowered;
}

PreservedAnalyses LowerIndexChecksPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  if (!hasIndexChecks(M))
    return PreservedAnalyses::all();
  for (Function &F : M) {
    SmallVector<CallInst *> Checks;
    for (Instruction &I : instructions(F))
      if (CallInst *Check = asIndexCheck(I))
        Checks.push_back(Check);
    if (!Checks.empty())
      gatherStaticAllocas(F);
    for (CallInst *Check : reverse(Checks)) {
      if (willBeChecked(F) &&
          Check->getArgOperand(IndexCheck::FitsAt) != ConstantInt::getTrue(M.getContext()))
        lower(*Check);
      Check->eraseFromParent();
    }
  }
  M.getFunction(CheckName)->eraseFromParent();
  return PreservedAnalyses::none();
}
