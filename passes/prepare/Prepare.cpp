// prepare: chooses the functions to check, and notes what only unoptimised code can tell.
//
//   define void @f()   becomes   define void @f() sanitize_address
//
// The attribute also stops the optimiser from inventing loads, which would be false alarms, and
// from inlining exempt code into checked code.
//
// What the optimiser would blur: which loads are va_arg's, which pointers are self-relative
// (SelfRelative.h) or freshly registered in a pool, and where new[] keeps its count.
#include "SelfRelative.h"
#include "UnalignedAccesses.h"
#include "analysis/MaskedWords.h"
#include "support/Counter.h"
#include "support/Options.h"
#include "support/Pipeline.h"
#include "support/Runtime.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

#define DEBUG_TYPE "prepare"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumFunctions, "Functions chosen for checking");
SCC_COUNTER(NumResolvers, "Ifunc resolvers left unchecked");
SCC_COUNTER(NumSelfRelative, "Self-relative pointers made bases");

static bool isEligible(const Function &F) { return isOpen(F) && !isExempt(F); }

/// A resolver may run before ours does, and may call checked functions.
static void startRuntimeFromResolvers(Module &M) {
  for (GlobalIFunc &IFunc : M.ifuncs()) {
    Function *Resolver = IFunc.getResolverFunction();
    if (!Resolver || !isEligible(*Resolver))
      continue;
    exemptFunction(*Resolver);
    Builder B(&*Resolver->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    callRuntime(B, runtime::__scc_init);
    ++NumResolvers;
  }
}

static bool loadsArgumentArea(const Instruction &I) {
  const auto *Load = dyn_cast<LoadInst>(&I);
  const auto *Member = Load ? dyn_cast<GetElementPtrInst>(Load->getPointerOperand()) : nullptr;
  const auto *Type = Member ? dyn_cast<StructType>(Member->getSourceElementType()) : nullptr;
  return Type && Type->hasName() && Type->getName() == "struct.__va_list_tag" &&
         Load->getType()->isPointerTy();
}

/// The areas that va_arg reads are no objects, so their shadow is whatever earlier frames left.
static void exemptVariadicArguments(Instruction &Area) {
  SmallVector<Instruction *> Pending{&Area};
  while (!Pending.empty()) {
    for (User *U : Pending.pop_back_val()->users()) {
      auto *I = cast<Instruction>(U);
      if (isOurs(*I) || !isa<LoadInst, GetElementPtrInst, PHINode>(I))
        continue;
      makeOurs(I);
      if (!isa<LoadInst>(I))
        Pending.push_back(I);
    }
  }
}

/// Once an allocator is inlined, its objects would have its arena as their base. So a variable that
/// has just been registered by hand gets a copy of its value that the optimiser cannot trace.
static void detachRegisteredVariable(CallInst &Call) {
  const Function *Callee = Call.getCalledFunction();
  const EntryPoint *Entry = Callee ? findEntryPoint(Callee->getName()) : nullptr;
  if (!Entry || !(Entry->Facts & SCC_REGISTERS) || Call.arg_size() < 2 || isOurs(Call))
    return;
  auto *Object = dyn_cast<LoadInst>(Call.getArgOperand(1));
  if (!Object || !isa<AllocaInst>(Object->getPointerOperand()) ||
      Object->getParent() != Call.getParent() ||
      any_of(make_range(Object->getIterator(), Call.getIterator()),
             [](const Instruction &I) { return I.mayWriteToMemory(); }))
    return;
  Builder B(Call.getNextNode());
  B.CreateStore(B.createOpaqueCopy(Object), Object->getPointerOperand());
}

/// `new T[n]` stores n and steps over it in bytes. No initialiser of elements does both. See
/// checks/ArrayCookies.h.
static void noteIfArrayCookie(StoreInst &Store) {
  const auto *New = dyn_cast<CallBase>(Store.getPointerOperand()->stripInBoundsConstantOffsets());
  const auto *Step = dyn_cast<GetElementPtrInst>(Store.getNextNode());
  if (!New || !New->hasFnAttr(Attribute::Builtin) ||
      !Store.getValueOperand()->getType()->isIntegerTy(64) || !Step ||
      Step->getPointerOperand() != New || !Step->getSourceElementType()->isIntegerTy(8))
    return;
  Builder B(Store.getNextNode());
  callRuntime(B, runtime::__scc_note_array_cookie, {Store.getPointerOperand()});
}

static void prepareBody(Function &F) {
  for (Instruction &I : instructions(F)) {
    if (loadsArgumentArea(I))
      exemptVariadicArguments(I);
    else if (auto *Call = dyn_cast<CallInst>(&I))
      detachRegisteredVariable(*Call);
    else if (auto *Store = dyn_cast<StoreInst>(&I); Store && options::ReplaceAsan)
      noteIfArrayCookie(*Store);
  }
  exposeMaskedWords(F);
}

PreservedAnalyses PreparePass::run(Module &M, ModuleAnalysisManager &Analyses) {
  if (options::ReplaceAsan && !M.getModuleFlag("nosanitize_address"))
    M.addModuleFlag(Module::Override, "nosanitize_address", 1); // ASan's pass then stays out.
  startRuntimeFromResolvers(M);
  for (Function &F : make_filter_range(M, isEligible)) {
    F.addFnAttr(Attribute::SanitizeAddress);
    prepareBody(F);
    ++NumFunctions;
  }
  inlineUnalignedAccesses(M);
  NumSelfRelative += detachSelfRelativePointers(M);
  TagVectorReadsPass::run(M, Analyses);
  return PreservedAnalyses::none();
}
