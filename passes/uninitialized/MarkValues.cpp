// mark-values: says where locals become unwritten, and where addresses and a library's arguments are used.
// It runs before the other checks are placed, since those would take an unwritten pointer at its word.
//
//   call void @llvm.lifetime.start(ptr %line)   gets   call void @__scc_begin_unwritten(ptr %line, i64 80)
//   load i32, ptr %p                            gets   freeze ptr %p, !scc.use
#include "Marks.h"
#include "analysis/FirstUse.h"
#include "analysis/Objects.h"
#include "libcalls/Unwritten.h"
#include "support/Pipeline.h"

#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace scc;

/// A local that has stayed in memory gets a fill, and needs none of what keep-unwritten stored in it.
static bool onlyKeepsUnwritten(const StoreInst &Store) {
  const auto *Local = dyn_cast<AllocaInst>(getUnderlyingObject(Store.getPointerOperand()));
  const Value *Stored = Store.getValueOperand();
  return Local && isUnwritten(Stored) &&
         variableNameIn(cast<CallInst>(Stored)->getArgOperand(0)) == sourceName(*Local);
}

/// Whether unchecked code may run on the way from \p Start to \p End, going by a short look.
static bool mayCallOutBetween(const Instruction *Start, const Instruction *End) {
  constexpr unsigned MostSteps = 64;
  for (unsigned Steps = 0; Start != End; Start = Start->getNextNode())
    if (++Steps > MostSteps || Start->isTerminator() ||
        (isa<CallBase>(Start) && !isa<IntrinsicInst>(Start) && !isOurs(*Start)))
      return true;
  return false;
}

namespace {
/// Where a local's scope starts, and where its address may first get out. Until then, unchecked code cannot
/// have written it.
struct Birth {
  AllocaInst *Local;
  Instruction *Start, *LetOut;
};
} // namespace

static void markBirth(const Birth &Of) {
  Builder B(Of.Start);
  Value *Size = B.CreateMul(
      B.CreateZExtOrTrunc(Of.Local->getArraySize(), B.getInt64Ty()),
      B.getInt64(Of.Local->getDataLayout().getTypeAllocSize(Of.Local->getAllocatedType())));
  if (!reportsValues(*Of.Local->getFunction())) {
    callRuntime(B, runtime::__scc_begin_written, {Of.Local, Size});
    return;
  }
  const bool IsEnclosed = Of.LetOut != Of.Start;
  callRuntime(B, IsEnclosed ? runtime::__scc_begin_enclosed : runtime::__scc_begin_unwritten,
              {Of.Local, Size});
  if (IsEnclosed && Of.LetOut) {
    B.SetInsertPoint(Of.LetOut);
    callRuntime(B, runtime::__scc_let_out, {Of.Local, Size});
  }
}

static void markLocals(Function &F, ArrayRef<AllocaInst *> Locals) {
  Instruction *Prologue = gatherStaticAllocas(F);
  const bool ReturnsTwice = F.callsFunctionThatReturnsTwice();
  const DominatorTree Dominators(F);
  CycleInfo Cycles;
  Cycles.compute(F);
  SmallVector<Birth> Births;
  for (AllocaInst *Local : Locals) {
    if (Local->isStaticAlloca() && !Local->isArrayAllocation() && isAllocaPromotable(Local)) {
      setFlagMetadata(*Local, PrivateMetadata);
      continue;
    }
    SmallVector<Instruction *> Places = scopeStartsOf(*Local);
    if (Places.empty())
      Places.push_back(Local->isStaticAlloca() ? Prologue : Local->getNextNode());
    if (Places.size() == 1 && Local->isStaticAlloca() && !ReturnsTwice) {
      Instruction *Start = latestPlace(*Local, Places.front(), Dominators, Cycles);
      Instruction *LetOut = lastEnclosedPlace(*Local, Start, Dominators, Cycles);
      Births.push_back(
          {Local, Start, LetOut && !mayCallOutBetween(Start, LetOut) ? Start : LetOut});
    } else {
      for (Instruction *Place : Places)
        Births.push_back({Local, Place, Place});
    }
  }
  for_each(Births, markBirth);
}

static bool isFreeing(StringRef Name) {
  return Name == "free" || Name.starts_with("_ZdlPv") || Name.starts_with("_ZdaPv");
}

/// A variadic function may be given a pointer as a number.
static void exposeArguments(CallBase &Call) {
  setFlagMetadata(Call, ConfinedMetadata);
  Builder B(&Call);
  for (const Use &Argument : Call.args())
    if (!isa<Constant>(Argument) || isa<GlobalVariable>(getUnderlyingObject(Argument)))
      if (Argument->getType() == B.getPtrTy() ||
          (Argument->getType()->isIntegerTy(64) &&
           Argument.getOperandNo() >= Call.getFunctionType()->getNumParams()))
        callRuntime(B, runtime::__scc_expose, {Argument});
}

static void markLibraryCall(CallBase &Call, const TargetLibraryInfo &Library) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclarationForLinker() || Callee->hasFnAttribute(NamesakeAttribute))
    return;
  LibFunc Known{};
  const bool IsAllocator = markBlock(Call) || isFreeing(Callee->getName());
  const bool IsKnown = Library.getLibFunc(*Callee, Known);
  const std::optional<libc::Match> Entry = libc::findMatch(Call);
  const bool IsHarmless = libc::isHarmless(Callee->getName());
  const bool IsConfined = (libc::isConfined(Callee->getName()) || (Entry && Entry->IsConfined)) &&
                          !IsHarmless && !Call.isMustTailCall();
  if (!IsAllocator && !IsKnown && !Entry && !IsHarmless && !IsConfined)
    return;
  if (IsConfined)
    exposeArguments(Call);
  setFlagMetadata(Call, LibraryMetadata);
  const bool TakesPointer =
      any_of(Call.args(), [](const Value *V) { return V->getType()->isPointerTy(); });
  if (!Call.doesNotReturn() && Callee->getName() != "posix_memalign" &&
      (IsAllocator || IsHarmless || (IsKnown && (!TakesPointer || Call.onlyReadsMemory()))))
    setFlagMetadata(Call, DescribedMetadata);
  const std::string Name = Entry ? Entry->Name : Callee->getName().str();
  for (const unsigned Index : seq(Call.getFunctionType()->getNumParams()))
    if (reportsValues(*Call.getFunction()) && Call.paramHasAttr(Index, Attribute::NoUndef) &&
        !(Entry && libc::ignoresArgument(Call, *Entry, Index)))
      markUse(&Call, Call.getArgOperand(Index), {SCC_IS_PASSED, Name});
}

static Value *addressUsedBy(Instruction &I) {
  return isa<AtomicCmpXchgInst, AtomicRMWInst>(I) ? I.getOperand(0)
                                                  : getLoadStorePointerOperand(&I);
}

static void markAddresses(BasicBlock &Block) {
  SmallPtrSet<Value *, 16> Marked;
  auto MarkOnce = [&](Instruction &I, Value *Address) {
    while (isa<GetElementPtrInst>(Address) &&
           cast<GetElementPtrInst>(Address)->hasAllConstantIndices())
      Address = cast<GetElementPtrInst>(Address)->getPointerOperand();
    if (!isa<AllocaInst>(Address) && Marked.insert(Address).second)
      markUse(&I, Address, {SCC_ADDRESSES, ""});
  };
  for (Instruction &I : Block) {
    if (isOurs(I))
      continue;
    if (Value *Address = addressUsedBy(I)) {
      MarkOnce(I, Address);
    } else if (auto *Bulk = dyn_cast<MemIntrinsic>(&I)) {
      markUse(&I, Bulk->getLength(), {SCC_SIZES, ""});
      // A pointer to no bytes is of no consequence.
      if (!isa<Constant>(Bulk->getLength()))
        continue;
      MarkOnce(I, Bulk->getRawDest());
      if (auto *Transfer = dyn_cast<MemTransferInst>(Bulk))
        MarkOnce(I, Transfer->getRawSource());
    } else if (auto *Local = dyn_cast<AllocaInst>(&I)) {
      markUse(&I, Local->getArraySize(), {SCC_SIZES, ""});
    }
  }
}

/// A correct program may pass on a value that it has not set, again and again. See isAsBorn. Another thread
/// may match fewer than 4 bytes by chance, so those are left to the runtime.
static void markPassedLocal(LoadInst &Load) {
  int64_t Offset = 0;
  const DataLayout &Layout = Load.getDataLayout();
  auto *Local = dyn_cast<AllocaInst>(
      GetPointerBaseWithConstantOffset(Load.getPointerOperand(), Offset, Layout));
  const bool IsPassed = any_of(Load.users(), [](const User *U) {
    return isa<ReturnInst>(U) || (isa<CallBase>(U) && !isa<IntrinsicInst>(U));
  });
  if (Local && IsPassed && !Local->isArrayAllocation() && !Load.getFunction()->hasOptNone() &&
      Load.getType()->isIntOrPtrTy() && Offset >= 0 &&
      Layout.getTypeStoreSize(Load.getType()) >= 4 &&
      (Offset % 8) + Layout.getTypeStoreSize(Load.getType()) <= 8 &&
      Offset + Layout.getTypeStoreSize(Load.getType()) <=
          Layout.getTypeAllocSize(Local->getAllocatedType()))
    Load.setMetadata(
        VariableMetadata,
        MDNode::get(Load.getContext(), ConstantAsMetadata::get(describeVariable(
                                           *Local, Offset, textOf(Load, MemberMetadata)))));
}

static void markFunction(Function &F, const TargetLibraryInfo &Library) {
  SmallVector<AllocaInst *> Locals;
  SmallVector<Instruction *> Unwritten;
  for (Instruction *I : to_vector(make_pointer_range(instructions(F)))) {
    if (isUnwritten(I)) { // The optimiser drops our mark from calls that it merges.
      Unwritten.push_back(makeOurs(I));
    } else if (isOurs(*I)) {
      continue;
    } else if (auto *Store = dyn_cast<StoreInst>(I); Store && onlyKeepsUnwritten(*Store)) {
      Store->eraseFromParent();
    } else if (auto *Call = dyn_cast<CallBase>(I)) {
      markLibraryCall(*Call, Library);
    } else if (auto *Load = dyn_cast<LoadInst>(I)) {
      markPassedLocal(*Load);
    } else if (auto *Local = dyn_cast<AllocaInst>(I)) {
      Locals.push_back(Local);
    }
  }
  for (Instruction *Each : Unwritten)
    if (Each->use_empty())
      Each->eraseFromParent();
  markLocals(F, Locals);
  if (reportsValues(F))
    for_each(F, markAddresses);
}

PreservedAnalyses MarkValuesPass::run(Module &M, ModuleAnalysisManager &Analyses) {
  auto &PerFunction = Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : make_filter_range(M, followsValues))
    markFunction(F, PerFunction.getResult<TargetLibraryAnalysis>(F));
  return PreservedAnalyses::none();
}
