// check-uninitialized: reports the uses that mark-uses has marked, and each access through a pointer that
// was never written. It also tells the runtime of all that could pass for unwritten memory, and is not.
//
//   store i32 %x, ptr %p      is preceded by      if (%x == the pattern) __scc_note_store(%p, 4, ...)
#include "LibraryUses.h"
#include "Markers.h"
#include "Sources.h"
#include "TrackedFunctions.h"
#include "libcalls/LibcTable.h"
#include "support/Counter.h"
#include "support/Pipeline.h"
#include "support/SignatureRewriter.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

#include <scc/abi.h>

#define DEBUG_TYPE "check-uninitialized"

using namespace llvm;
using namespace scc;
using namespace scc::unwritten;

SCC_COUNTER(NumUses, "Uses checked");

namespace {

class FunctionChecker {
public:
  explicit FunctionChecker(Function &F) : F(F), Values(F, Rare) {}
  void run();

private:
  void findUses(Instruction &I);
  void findHandovers(Instruction &I);
  void checkUse(Instruction &Place, Value *Used);
  void handOver(Use &Operand);
  void noteStore(StoreInst &Store);
  void noteChange(Instruction &Atomic);
  void noteFill(MemSetInst &Fill);
  void noteCall(CallBase &Call);

  Function &F;
  RareCalls Rare;
  Sources Values;
  SmallVector<std::pair<Instruction *, Value *>> Uses;
  SmallVector<Use *> Handovers;
  DenseSet<const Instruction *> StoresWithSource;
};

} // namespace

static Constant *null(Builder &B) { return ConstantPointerNull::get(B.getPtrTy()); }

static Value *addressUsedBy(Instruction &I) {
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return I.getOperand(0);
  if (auto *Call = dyn_cast<CallBase>(&I))
    return Call->isIndirectCall() ? Call->getCalledOperand() : nullptr;
  return getLoadStorePointerOperand(&I);
}

void FunctionChecker::findUses(Instruction &I) {
  auto Add = [&](Value *V) {
    if (Values.stopAt(I, V))
      Uses.emplace_back(&I, V);
  };
  auto AddAddress = [&](Value *Address) {
    for (GetElementPtrInst *Step = nullptr;
         (Step = dyn_cast<GetElementPtrInst>(Address)) && !isOurs(*Step);
         Address = Step->getPointerOperand())
      for_each(Step->indices(), Add);
    Add(Address);
  };
  const auto *Bulk = dyn_cast<MemIntrinsic>(&I);
  if (isUse(&I)) {
    Add(I.getOperand(0));
  } else if (Bulk && isa<ConstantInt>(Bulk->getLength()) && !isOurs(I)) {
    AddAddress(Bulk->getRawDest());
    if (isa<MemTransferInst>(I))
      AddAddress(I.getOperand(1));
  } else if (Value *Address = isOurs(I) ? nullptr : addressUsedBy(I)) {
    AddAddress(Address);
  }
}

/// Null unless \p Store copies memory, whose receipts then go along. That keeps apart the members in a word.
static Value *copiedFrom(const StoreInst &Store, const Sources &Values) {
  auto *Load = dyn_cast<LoadInst>(Store.getOperand(0));
  return Load && Store.getDataLayout().getTypeStoreSize(Load->getType()) >= 4 &&
                 reportsUses(*Store.getFunction()) && Load->getPointerAddressSpace() == 0 &&
                 !Values.isVariable(Load->getPointerOperand()) && seesSameMemory(*Load, Store)
             ? Load->getPointerOperand()
             : nullptr;
}

void FunctionChecker::findHandovers(Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  if (auto *Store = dyn_cast<StoreInst>(&I)) {
    if (!Values.isVariable(Store->getPointerOperand()) && !copiedFrom(*Store, Values) &&
        Values.need(Store->getOperandUse(0)))
      StoresWithSource.insert(Store);
  } else if (isa<ReturnInst>(I) && I.getNumOperands()) {
    Use *Result = &I.getOperandUse(0);
    if (F.getAttributes().hasRetAttr(HasBaseAttribute)) // See follow/FollowPointers.cpp.
      Result = &cast<User>(cast<User>(*Result)->getOperand(0))->getOperandUse(1);
    if (Values.need(*Result))
      Handovers.push_back(Result);
  } else if (Call && !isOurs(I) && !isa<IntrinsicInst>(I) && !isUse(&I) && !Call->isInlineAsm() &&
             !libc::findMatch(*Call)) {
    for (Use &Argument : Call->args())
      if (Argument.getOperandNo() < SCC_MOST_PASSED_SOURCES && Values.need(Argument))
        Handovers.push_back(&Argument);
  }
}

void FunctionChecker::checkUse(Instruction &Place, Value *Used) {
  Value *Source = Values.of(Used);
  if (!Source)
    return;
  Builder B(&Place);
  const bool IsMarked = isUse(&Place);
  Rare.addIfUnwritten(
      Source, callRuntime(B, runtime::__scc_use_source,
                          {Source, IsMarked ? Place.getOperand(1) : B.getInt64(SCC_ADDRESSES),
                           IsMarked ? runtimeText(Place, MemberMetadata) : null(B),
                           runtimeText(Place, CalleeMetadata)}));
  ++NumUses;
}

void FunctionChecker::handOver(Use &Operand) {
  auto *Call = dyn_cast<CallBase>(Operand.getUser());
  Value *Source = Values.of(Operand);
  Value *Identity = Source ? identityOf(Call ? Call->getCalledOperand() : &F) : nullptr;
  if (!Identity)
    return;
  Builder B(cast<Instruction>(Operand.getUser()));
  const unsigned Index = Call ? Operand.getOperandNo() : SCC_MOST_PASSED_SOURCES;
  Rare.addIfUnwritten(
      Source, callRuntime(B, runtime::__scc_pass_source, {Identity, B.getInt64(Index), Source}));
}

/// A store that is not aligned changes only part of its first and last words. Null if \p Store is.
static Value *matchesAtEdge(Builder &B, const StoreInst &Store, Value *Stored) {
  Type *T = Stored->getType();
  const uint64_t Bits = Store.getDataLayout().getTypeSizeInBits(T);
  if (Store.getAlign() >= std::min<uint64_t>(Bits / 8, 4) || T->isAggregateType() || Bits % 8 != 0)
    return nullptr;
  if (T->isPtrOrPtrVectorTy())
    Stored = B.CreatePtrToInt(Stored, Store.getDataLayout().getIntPtrType(T));
  Value *Bytes =
      B.CreateBitCast(Stored, Bits <= 64 ? cast<Type>(B.getIntNTy(Bits))
                                         : FixedVectorType::get(B.getInt8Ty(), Bits / 8));
  auto Matches = [&](uint64_t Index) {
    return looksLikePattern(B, Bits <= 64
                                   ? B.CreateTrunc(B.CreateLShr(Bytes, 8 * Index), B.getInt8Ty())
                                   : B.CreateExtractElement(Bytes, Index));
  };
  Value *First = Matches(0);
  return B.CreateOr(Matches((Bits / 8) - 1), First);
}

void FunctionChecker::noteStore(StoreInst &Store) {
  Value *Stored = Store.getValueOperand();
  Value *Source = StoresWithSource.contains(&Store) ? Values.of(Stored) : nullptr;
  const bool IsAddress = Stored->getType()->isPointerTy() &&
                         isa<GetElementPtrInst, AllocaInst, GlobalValue, GEPOperator>(Stored);
  if (Values.isVariable(Store.getPointerOperand()) || Store.getPointerAddressSpace() != 0 ||
      (IsAddress && !Source) || isa<UndefValue>(Stored))
    return;
  Value *From = copiedFrom(Store, Values);
  Builder B(&Store);
  const uint64_t Bytes = F.getDataLayout().getTypeStoreSize(Stored->getType());
  // The optimiser makes a store of a small local's memset.
  if (const auto *Local = dyn_cast<AllocaInst>(Store.getPointerOperand());
      Local && garbageIn(Stored) &&
      Local->getAllocationSize(F.getDataLayout()) == TypeSize::getFixed(Bytes)) {
    callRuntime(B, runtime::__scc_begin_unwritten, {Store.getPointerOperand(), B.getInt64(Bytes)});
    Store.eraseFromParent();
    return;
  }
  Value *IsOfNote = looksLikePattern(B, Stored);
  if (Source) {
    IsOfNote = B.CreateOr(IsOfNote, B.CreateIsNotNull(Source));
    // Garbage plus one is still garbage, and any value will do for that.
    if (!isa<LoadInst>(Stored) && !Store.isAtomic())
      Store.setOperand(0,
                       B.CreateSelect(B.CreateIsNeg(Source), patternOf(Stored->getType()), Stored));
  }
  Value *Size = B.getInt64(Bytes);
  if (Value *AtEdge = matchesAtEdge(B, Store, Stored)) {
    Size = B.CreateSelect(IsOfNote, Size, B.getInt64(Bytes + SCC_MATCHES_AT_EDGE));
    IsOfNote = B.CreateOr(AtEdge, IsOfNote);
  }
  if (IsOfNote != B.getFalse())
    Rare.add(IsOfNote, callRuntime(B, runtime::__scc_note_store,
                                   {Store.getPointerOperand(), Size, From ? From : null(B),
                                    Source ? Source : B.getInt64(0)}));
}

void FunctionChecker::noteChange(Instruction &Atomic) {
  Value *Address = Atomic.getOperand(0);
  Type *Changed = Atomic.getOperand(1)->getType();
  if (Address->getType()->getPointerAddressSpace() != 0 || !isTracked(Changed))
    return;
  // The memory may be freed as soon as it has changed, so what it will hold is worked out from the result.
  Builder B(Atomic.getNextNode());
  B.SetCurrentDebugLocation(Atomic.getDebugLoc());
  const auto *Update = dyn_cast<AtomicRMWInst>(&Atomic);
  Value *New = Update
                   ? buildAtomicRMWValue(Update->getOperation(), B, &Atomic, Atomic.getOperand(1))
                   : Atomic.getOperand(2);
  Value *IsOfNote = looksLikePattern(B, New);
  if (IsOfNote != B.getFalse())
    Rare.add(IsOfNote,
             callRuntime(B, runtime::__scc_note_store,
                         {Address, B.getInt64(F.getDataLayout().getTypeStoreSize(Changed)), null(B),
                          B.getInt64(0)}));
}

void FunctionChecker::noteFill(MemSetInst &Fill) {
  Builder B(Fill.getNextNode());
  B.SetCurrentDebugLocation(Fill.getDebugLoc());
  if (!isGarbage(Fill.getValue())) {
    // One byte over and over makes no word of the pattern, but the last may complete one.
    if (Value *IsOfNote = looksLikePattern(B, Fill.getValue()); IsOfNote != B.getFalse())
      Rare.add(IsOfNote, callRuntime(B, runtime::__scc_expose, {Fill.getRawDest(), B.getInt32(0)}));
    return;
  }
  // The optimiser may have made this of a copy, whose bounds are yet to be checked.
  const bool IsNew = isa<AllocaInst>(Fill.getRawDest()->stripInBoundsConstantOffsets());
  callRuntime(B, IsNew ? runtime::__scc_begin_unwritten : runtime::__scc_fill_unwritten,
              {Fill.getRawDest(), Fill.getLength()});
  if (IsNew && isOurs(Fill))
    Fill.eraseFromParent();
}

static bool isFreed(const CallBase &Call, const Use &Argument) {
  return Call.paramHasAttr(Argument.getOperandNo(), Attribute::AllocatedPointer) ||
         (Call.getCalledFunction() &&
          is_contained({"free", "realloc", "_ZdlPv", "_ZdlPvm", "_ZdaPv"},
                       Call.getCalledFunction()->getName()));
}

void FunctionChecker::noteCall(CallBase &Call) {
  const std::optional<libc::Match> Found = libc::findMatch(Call);
  if (isa<MemTransferInst>(Call) ||
      (Found && is_contained({"memcpy", "memmove", "mempcpy"}, Found->Name) &&
       !Call.isMustTailCall())) {
    Builder B(&*insertionPointAfter(Call));
    B.SetCurrentDebugLocation(Call.getDebugLoc());
    if (Call.getArgOperand(0)->getType() == B.getPtrTy() &&
        Call.getArgOperand(1)->getType() == B.getPtrTy())
      callRuntime(B, runtime::__scc_note_copy,
                  {Call.getArgOperand(0), Call.getArgOperand(1), Call.getArgOperand(2)});
    return;
  }
  if (Found && reportsUses(F))
    checkBytesGivenTo(Call, Found->Name);
  if (Call.onlyReadsMemory() || isa<LifetimeIntrinsic, VAStartInst, VAEndInst>(Call))
    return;
  Builder B(&Call);
  SmallVector<Value *> Pointers;
  for (const Use &Argument : Call.args())
    if (Argument->getType() == B.getPtrTy() && !isa<Constant>(getUnderlyingObject(Argument)) &&
        !Call.onlyReadsMemory(Argument.getOperandNo()) && !isFreed(Call, Argument))
      Pointers.push_back(Argument);
  if (Pointers.empty())
    return;
  Value *IsUntracked = Found ? B.getTrue() : isUntracked(B, Call.getCalledOperand());
  if (IsUntracked == B.getFalse())
    return;
  const bool IsToLibc = Found && !Call.getCalledOperand()->getName().starts_with("_Z");
  SmallVector<CallInst *> Calls;
  for (Value *Pointer : Pointers)
    Calls.push_back(callRuntime(B, runtime::__scc_expose, {Pointer, B.getInt32(IsToLibc)}));
  if (IsUntracked != B.getTrue())
    Rare.add(IsUntracked, Calls);
}

void FunctionChecker::run() {
  SmallVector<Instruction *> Body;
  for (const DomTreeNode *Node : depth_first(Values.dominators().getRootNode()))
    append_range(Body, make_pointer_range(*Node->getBlock()));
  for (Instruction *I : Body)
    findUses(*I);
  for (Instruction *I : Body)
    findHandovers(*I);
  Values.emit();

  for (auto [Place, Used] : Uses)
    checkUse(*Place, Used);
  for (Use *Operand : Handovers)
    handOver(*Operand);
  for (Instruction *I : Body) {
    if (isUse(I))
      I->eraseFromParent();
    else if (auto *Store = dyn_cast<StoreInst>(I))
      noteStore(*Store);
    else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
      noteChange(*I);
    else if (auto *Fill = dyn_cast<MemSetInst>(I))
      noteFill(*Fill);
    else if (auto *Call = dyn_cast<CallBase>(I); Call && !isOurs(*I) && !isGarbage(I))
      noteCall(*Call);
  }
  Rare.moveOutOfLine(F);
}

/// The code generator would know that a bool cannot be the pattern. Only those still have a range.
static void forgetRange(Instruction &I) {
  const MDNode *Range = isa<LoadInst>(I) ? I.getMetadata(LLVMContext::MD_range) : nullptr;
  if (Range && I.getType()->isIntegerTy(8) &&
      getConstantRangeFromMetadata(*Range) == ConstantRange(APInt(8, 0), APInt(8, 2)))
    setFlagMetadata(I, BoolMetadata);
  if (Range)
    I.setMetadata(LLVMContext::MD_range, nullptr);
}

PreservedAnalyses CheckUninitializedPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  labelTrackedFunctions(M);
  for (Function &F : make_filter_range(M, isChecked)) {
    EliminateUnreachableBlocks(F);
    gatherStaticAllocas(F);
    for_each(instructions(F), forgetRange);
    FunctionChecker(F).run();
  }
  for (Function &F : M) {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (isGarbage(&I))
        I.replaceAllUsesWith(patternOf(I.getType()));
      else if (!isUse(&I))
        continue;
      I.eraseFromParent();
    }
    F.removeFnAttr(Attribute::SanitizeMemory);
  }
  return PreservedAnalyses::none();
}
