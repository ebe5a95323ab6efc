// follow-pointers: lets a pointer keep its base through a call or a return.
//
//   call void @reset(ptr %player)                   ; %player = getelementptr ptr %team, i64 %index
// becomes
//   call void @reset(ptr %player, ptr %team)
// and in @reset, the parameter becomes the sum %base + (%player - %base), from which later passes find
// the base as from any other. Such a pointer does not escape at the call, so its object is not marked.
#include "PointerFlow.h"
#include "Variants.h"
#include "analysis/Bases.h"
#include "support/Counter.h"
#include "support/Options.h"
#include "support/Pipeline.h"
#include "support/Runtime.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#define DEBUG_TYPE "follow-pointers"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumBases, "Bases passed to a function or returned from one");

static bool isStartOfObject(const Value *V) {
  return isa<AllocaInst, GlobalVariable>(V) || isNoAliasCall(V);
}

/// A constant step is a member's address as a rule, and is not worth a hidden argument.
static bool mayLeaveObject(Instruction &I) {
  const auto *Step = dyn_cast<GetElementPtrInst>(&I);
  if (!Step || !Step->getType()->isPointerTy() || isOurs(I) || !stepBack(&I))
    return false;
  APInt Offset(64, 0);
  return !Step->accumulateConstantOffset(I.getDataLayout(), Offset) ||
         (Offset.isNegative() && isStartOfObject(Step->getPointerOperand()));
}

/// What a function gives to pool_register is carved out of an arena, and is a base of its own.
static SmallPtrSet<const Value *, 2> findRegistered(const Function &F) {
  SmallPtrSet<const Value *, 2> Found;
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    const EntryPoint *Entry = Callee ? findEntryPoint(Callee->getName()) : nullptr;
    if (Entry && (Entry->Facts & SCC_REGISTERS) && Call->arg_size() > 1)
      Found.insert(Call->getArgOperand(1));
  }
  return Found;
}

/// The code generator folds the sum back into \p Pointer.
static void deriveFrom(Builder &B, Value *Base, Value *Pointer) {
  Value *Address = B.createAddress(Pointer);
  Value *Sum =
      B.CreatePtrAdd(Base, B.CreateSub(Address, B.createAddress(Base)), Pointer->getName());
  Pointer->replaceUsesWithIf(Sum, [&](const Use &U) { return U.getUser() != Address; });
}

static void receiveBases(Function &F, const VariantKind &Kind) {
  for (Argument &Parameter : F.args()) {
    if (const auto Hidden = hiddenPosition(F.getAttributes(), Parameter.getArgNo(), Kind)) {
      Builder B(gatherStaticAllocas(F));
      B.SetCurrentDebugLocation({});
      deriveFrom(B, F.getArg(*Hidden), &Parameter);
    }
  }
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || !Call->getAttributes().hasRetAttr(Kind.Name))
      continue;
    auto *Result = cast<Instruction>(Call->user_back());
    Builder B(Result->getNextNode());
    B.SetCurrentDebugLocation(Result->getDebugLoc());
    deriveFrom(B, B.CreateExtractValue(Call, 1), Result);
  }
}

static void passBases(Function &F, const VariantKind &Kind) {
  SmallVector<std::pair<Use *, Use *>> Pairs; // Of a pointer and the place for its base.
  std::optional<BaseFinder> Bases;
  const bool ReturnsBase = F.getAttributes().hasRetAttr(Kind.Name);
  for (Instruction &I : instructions(F)) {
    if (auto *Call = dyn_cast<CallBase>(&I)) {
      for (Use &Argument : Call->args())
        if (const auto Hidden =
                hiddenPosition(Call->getAttributes(), Argument.getOperandNo(), Kind))
          Pairs.emplace_back(&Argument, &Call->getArgOperandUse(*Hidden));
    } else if (isa<ReturnInst>(I) && ReturnsBase) {
      auto *First = cast<InsertValueInst>(I.getOperand(0));
      First->setDebugLoc(I.getDebugLoc());
      if (options::StrictPointers)
        First->setMetadata(LLVMContext::MD_nosanitize, nullptr);
      // Not ours, since it may be the pointer once more, which then escapes.
      auto *Second = InsertValueInst::Create(First, First->getOperand(1), 1, "", I.getIterator());
      Second->setDebugLoc(I.getDebugLoc());
      I.setOperand(0, Second);
      Pairs.emplace_back(&First->getOperandUse(1), &Second->getOperandUse(1));
    }
  }
  if (Pairs.empty())
    return;
  const SmallPtrSet<const Value *, 2> Registered = findRegistered(F);
  if (isChecked(F))
    Bases.emplace(F);
  for (auto [Pointer, Place] : Pairs) {
    // Without the optimiser, an allocator may well compute its result a second time.
    const bool IsPooled = Registered.contains(*Pointer) ||
                          (!Registered.empty() && !isa<CallBase>(Pointer->getUser()));
    Value *Base = Bases && !IsPooled ? Bases->baseOf(*Pointer) : Pointer->get();
    // From a member's address the checks are cheaper than from below or far above it.
    APInt Offset(64, 0);
    const bool IsConstantStep =
        (*Pointer)->stripAndAccumulateConstantOffsets(F.getDataLayout(), Offset, true) == Base;
    Place->set(IsConstantStep && !(Offset.isNegative() && isStartOfObject(Base)) ? *Pointer : Base);
    ++NumBases;
  }
}

PreservedAnalyses FollowPointersPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) const {
  const VariantKind Kind{HasBaseAttribute, 1, IsBeforeLinkTimeOptimization};
  DenseMap<const Value *, bool> IsVariable;
  auto VariableAt = [&](Value *Address) -> Value * {
    if (!isa<AllocaInst>(Address))
      return nullptr;
    const auto [Known, IsNew] = IsVariable.try_emplace(Address);
    if (IsNew)
      Known->second = isPlainVariable(Address);
    return Known->second ? Address : nullptr;
  };
  for (Function &F : make_filter_range(M, willBeChecked))
    EliminateUnreachableBlocks(F); // BaseFinder would, after their calls have been collected.
  makeVariants(M, PointerFlow(M, {mayLeaveObject, VariableAt, true, Kind.CrossesModules}), Kind);
  for (Function &F : make_filter_range(M, isOpen)) {
    if (isChecked(F))
      receiveBases(F, Kind);
    passBases(F, Kind);
  }
  return PreservedAnalyses::none();
}
