// follow-pointers: lets a pointer keep its base through a call or a return.
//
// A pointer that is still in its base's object needs nothing, since it is as good a base itself. So
//   call void @reset(ptr %player)                   ; %player = getelementptr ptr %team, i64 %index
// becomes
//   br (%player is outside %team's object), label %stray, label %call
//   stray: leave %team in a note for @reset (Notes.h)
//   call:  call void @reset(ptr %player)
// @reset looks for the note, and its parameter becomes the sum %base + (%player - %base), from which later
// passes find the base as from any other. A stray pointer still escapes, since the note may go unread.
#include "Notes.h"
#include "PointerFlow.h"
#include "analysis/Bases.h"
#include "analysis/Objects.h"
#include "libcalls/LibcTable.h"
#include "support/ColdPath.h"
#include "support/Counter.h"
#include "support/GiveUps.h"
#include "support/Pipeline.h"
#include "support/SignatureRewriter.h"

#include "llvm/ADT/SetVector.h"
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

/// A constant step is a member's address as a rule, and is not worth a comparison.
static bool mayLeaveObject(Instruction &I) {
  const auto *Step = dyn_cast<GetElementPtrInst>(&I);
  if (!Step || !Step->getType()->isPointerTy() || isOurs(I) || !stepBack(&I))
    return false;
  APInt Offset(64, 0);
  return !Step->accumulateConstantOffset(I.getDataLayout(), Offset) ||
         (Offset.isNegative() && isStartOfObject(Step->getPointerOperand()));
}

/// As a one-based array does.
static bool startsBefore(const Value *Pointer, const Value *Base, const DataLayout &Layout) {
  APInt Offset(64, 0);
  return Pointer->stripAndAccumulateConstantOffsets(Layout, Offset, true) == Base &&
         Offset.isNegative() && isStartOfObject(Base);
}

/// Whether that may have happened anywhere on the way from \p Base.
static bool mayHaveLeft(const Value *Pointer, const Value *Base, const DataLayout &Layout) {
  APInt Offset(64, 0);
  return Pointer != Base && !isBareAddress(Base) &&
         (Pointer->stripAndAccumulateConstantOffsets(Layout, Offset, true) != Base ||
          startsBefore(Pointer, Base, Layout));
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

/// Gives each tail call a return of its own, so that the check of another result cannot come after it.
static void separateTailCalls(Function &F) {
  if (!F.getReturnType()->isPointerTy())
    return;
  for (BasicBlock &Block : F) {
    auto *Call = dyn_cast_if_present<CallInst>(Block.getTerminator()->getPrevNode());
    BasicBlock *Next = Block.getSingleSuccessor();
    if (Call && Next && isa<BranchInst>(Block.getTerminator()) && isInTailPosition(Call) &&
        !Next->getSinglePredecessor())
      FoldReturnIntoUncondBranch(cast<ReturnInst>(Next->getTerminator()), Next, &Block);
  }
}

/// Such a function may be one step of a loop, which would eat the stack if anything followed its calls.
static bool mayLoopByTailCalls(const Function &F) {
  const bool IsEnteredUnseen = !F.hasLocalLinkage() || F.hasAddressTaken();
  const bool MayBeReentered = IsEnteredUnseen || any_of(F.users(), isInTailPosition);
  SmallSetVector<const Function *, 4> Reached;
  Reached.insert(&F);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    for (const Instruction &I : instructions(*Reached[Next])) {
      if (!isInTailPosition(&I))
        continue;
      const auto &Call = cast<CallInst>(I);
      const Function *Callee = Call.getCalledFunction();
      if (Callee == &F || (Next == 0 && Call.isMustTailCall()))
        return true;
      if (Callee && !Callee->isDeclaration())
        Reached.insert(Callee);
      else if (MayBeReentered && !libc::findMatch(Call))
        return true;
    }
  }
  return false;
}

/// Puts code before \p Place that erases the note if it is for \p Pointer. Returns the pointer's base.
static Value *takeNote(const Note &From, Value *Pointer, Instruction *Place) {
  Value *Noted = nullptr;
  BasicBlock *Taken = nullptr;
  {
    ColdPath Path(Place);
    Path.enterIf(From.isWaiting(Path.hot()));
    const Note::Reading Found = From.read(Path.cold(), Pointer);
    Path.leaveIf(Path.cold().CreateNot(Found.IsValid));
    From.erase(Path.cold());
    Noted = Found.Contents.front();
    Taken = Path.cold().GetInsertBlock();
  }
  PHINode *Base = Builder(Place).CreatePHI(Pointer->getType(), 3, "base");
  for (BasicBlock *Before : predecessors(Place->getParent()))
    Base->addIncoming(Before == Taken ? Noted : Pointer, Before);
  return Base;
}

/// Shows \p Pointer to the check of escapes, and costs no instruction.
static void letEscape(Builder &B, Value *Pointer) {
  CallInst *Use = B.CreateCall(
      createAssembly(FunctionType::get(B.getVoidTy(), {B.getPtrTy()}, false), "", "r", true),
      Pointer);
  Use->setMetadata(LLVMContext::MD_nosanitize, nullptr);
  Use->setDoesNotAccessMemory();
  Use->setDoesNotThrow();
}

namespace {

class BasePasser {
public:
  BasePasser(Function &F, const PointerFlow &Flow) : F(F), Flow(Flow) {}
  void run();

private:
  void receive(Function &Owner, unsigned Position, Value *Pointer, Instruction *Place);
  void enterIfStray(ColdPath &Path, Value *Pointer, Value *Base) const;
  void pass(Use &Pointer, Value *Base) const;

  Function &F;
  const PointerFlow &Flow;
  /// The pointers that came with a base, as they now read.
  SmallPtrSet<const Value *, 8> Received;
};

} // namespace

/// The code generator folds the sum back into \p Pointer.
void BasePasser::receive(Function &Owner, unsigned Position, Value *Pointer, Instruction *Place) {
  const SmallVector<Use *> Uses(make_pointer_range(Pointer->uses()));
  Value *Base = takeNote(Note::forBase(Owner, Position), Pointer, Place);
  Builder B(Place);
  Value *Sum = B.CreatePtrAdd(Base, B.CreateSub(B.createAddress(Pointer), B.createAddress(Base)),
                              Pointer->getName());
  for (Use *Each : Uses)
    Each->set(Sum);
  Received.insert(Sum);
}

/// A needless note does no harm, so an entry that is not filled in yet counts as stray.
void BasePasser::enterIfStray(ColdPath &Path, Value *Pointer, Value *Base) const {
  Builder &B = Path.hot();
  Value *Address = B.createAddress(Pointer);
  Value *Start = B.createAddress(Base);
  if (startsBefore(Pointer, Base, F.getDataLayout())) {
    Path.enterIf(B.getTrue());
  } else if (Received.contains(Pointer)) {
    Path.enterIf(B.CreateICmpNE(Address, Start));
  } else if (const std::optional<KnownObject> Object = knownObject(Base, F.getDataLayout())) {
    Path.enterIf(B.CreateICmpUGT(B.CreateSub(Address, Start), B.getInt64(Object->Size)));
  } else {
    Value *End = B.createShadowLoad(Start, /*Masked=*/true);
    Path.enterIf(B.CreateICmpSGT(Address, End));
    Path.enterIfBoth(B.CreateICmpSLT(Address, Start), [&](Builder &Below) {
      return Below.CreateICmpNE(Below.createShadowLoad(Address, /*Masked=*/true), End);
    });
  }
}

void BasePasser::pass(Use &Pointer, Value *Base) const {
  auto *Place = cast<Instruction>(Pointer.getUser());
  auto *Call = dyn_cast<CallBase>(Place);
  const unsigned Position = Call ? Pointer.getOperandNo() : Note::Result;
  const Note To = Note::forBase(Call ? *Call->getCalledFunction() : F, Position);
  // Many callers read no note, so one from an earlier return may be left.
  if (!Call)
    takeNote(To, Pointer, Place);
  if (!mayHaveLeft(Pointer, Base, F.getDataLayout()))
    return;
  ColdPath Path(Place);
  enterIfStray(Path, Pointer, Base);
  // That comparison is the one for an escape too. The runtime does more for a stray reference.
  if (Call && !Call->getParamDereferenceableBytes(Position)) {
    Call->addParamAttr(Position, Attribute::get(F.getContext(), HasBaseAttribute));
    letEscape(Path.cold(), Pointer);
  }
  To.write(Path.cold(), Pointer, Base);
  ++NumBases;
}

void BasePasser::run() {
  const bool MustKeepTailCalls = Flow.returnsCarrier(F) && mayLoopByTailCalls(F);
  if (MustKeepTailCalls)
    giveUp(F, SCC_GIVE_UP_BASE_NOT_PASSED);
  SmallVector<CallBase *> Results;
  SmallVector<Use *> Passed;
  for (Instruction &I : instructions(F)) {
    if (isa<ReturnInst>(I) && Flow.returnsCarrier(F) && !MustKeepTailCalls)
      Passed.push_back(&I.getOperandUse(0));
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call)
      continue;
    if (Flow.hasNoteOnResult(*Call) && !(MustKeepTailCalls && isInTailPosition(Call)))
      Results.push_back(Call);
    for (Use &Argument : Call->args())
      if (Flow.carries(Argument) && Flow.wantsNote(*Call, Argument.getOperandNo()))
        Passed.push_back(&Argument);
  }

  Instruction *First = gatherStaticAllocas(F);
  for (Argument &Parameter : F.args())
    if (Flow.carries(&Parameter))
      receive(F, Parameter.getArgNo(), &Parameter, First);
  for (CallBase *Call : reverse(Results))
    receive(*Call->getCalledFunction(), Note::Result, Call, &*insertionPointAfter(*Call));
  if (Passed.empty())
    return;
  const SmallPtrSet<const Value *, 2> Registered = findRegistered(F);
  BaseFinder Bases(F);
  for (Use *Pointer : reverse(Passed)) {
    // Without the optimiser, an allocator may well compute its result a second time.
    const bool IsPooled = Registered.contains(*Pointer) ||
                          (!Registered.empty() && isa<ReturnInst>(Pointer->getUser()));
    pass(*Pointer, IsPooled ? Pointer->get() : Bases.baseOf(*Pointer));
  }
}

/// The compiler's helpers, ours, and namespace std.
static bool isSystemFunction(const Function &F) {
  constexpr std::array<StringLiteral, 6> Prefixes{"__",   "scc.",  "_ZS",
                                                  "_ZNS", "_ZNKS", "_ZN9__gnu_cxx"};
  return F.isIntrinsic() || findEntryPoint(F.getName()) || F.hasFnAttribute("alloc-family") ||
         any_of(Prefixes, [&](StringRef Prefix) { return F.getName().starts_with(Prefix); });
}

PreservedAnalyses FollowPointersPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) const {
  DenseMap<const Value *, bool> IsVariable;
  auto VariableAt = [&](Value *Address) -> Value * {
    if (!isa<AllocaInst>(Address))
      return nullptr;
    const auto [Known, IsNew] = IsVariable.try_emplace(Address);
    if (IsNew)
      Known->second = isPlainVariable(Address);
    return Known->second ? Address : nullptr;
  };
  // The linker may keep any file's copy of an inline function.
  auto IsShared = [&](const Function &F) {
    return (IsBeforeLinkTimeOptimization ? !F.hasLocalLinkage() && F.getName() != "main"
                                         : F.hasComdat() && F.isWeakForLinker()) &&
           !isSystemFunction(F);
  };
  for (Function &F : make_filter_range(M, willBeChecked)) {
    EliminateUnreachableBlocks(F); // BaseFinder would, after their calls have been collected.
    separateTailCalls(F);
  }
  const PointerFlow Flow(M, {mayLeaveObject, VariableAt, /*FollowsResults=*/true, IsShared});
  for (Function &F : make_filter_range(M, isChecked))
    BasePasser(F, Flow).run();
  return PreservedAnalyses::none();
}
