// reg-stack: lays out each local that the shadow must know, and keeps its entries up to date.
//
//   %a = alloca [10 x i8]   becomes   %a.room = alloca [64 x i8], align 32
//                                     %a = getelementptr i8, ptr %a.room, i64 32
//
// Where its scope begins, the shadow of the local gets its end. The granule before it, the margin,
// gets a tag that says whose local it is, both in the shadow and in memory (see <scc/abi.h>). Where the
// scope ends the entries become dead, and the copy in memory goes when the function returns. Scope
// markers are removed, or the code generator would give a dead local's room to another. A VLA or an
// `alloca` call goes through __scc_begin_local.
#include "DetachedFrame.h"
#include "Locals.h"
#include "analysis/FirstUse.h"
#include "analysis/Objects.h"
#include "support/AsmRegisters.h"
#include "support/Counter.h"
#include "support/LlvmVersions.h"
#include "support/Options.h"
#include "support/Pipeline.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

#include <scc/abi.h>

#define DEBUG_TYPE "reg-stack"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumFixed, "Fixed-size locals registered");
SCC_COUNTER(NumDynamic, "VLAs and allocas registered");
SCC_COUNTER(NumUnregistered, "Locals that need no registering");

static Value *entryAddress(Builder &B, Value *Granule) {
  return B.createEntryAddress(
      B.CreateLShr(B.createAddress(Granule), SCC_GRANULE_SHIFT - 3, "", /*isExact=*/true));
}

constexpr uint64_t MostInlineEntries = 16;

static uint64_t entriesFor(uint64_t Size) { return scc_padded_size(Size) / SCC_GRANULE; }

static bool isLarge(uint64_t Size) { return entriesFor(Size) > MostInlineEntries; }

static Instruction *fillShadow(Builder &B, Value *Start, uint64_t Size, Value *Entry) {
  const uint64_t Count = entriesFor(Size);
  Value *Entries = entryAddress(B, Start);
  if (isLarge(Size))
    return callRuntime(B, runtime::__scc_fill, {Entries, B.getInt64(Count), Entry});
  const uint64_t Step = Count < 4 ? 1 : 2;
  Value *Filler = Step == 1 ? Entry : B.CreateVectorSplat(Step, Entry);
  Instruction *Last = nullptr;
  for (uint64_t Done = 0; Done < Count; Done += Step)
    Last = B.CreateAlignedStore(
        Filler, B.CreateConstGEP1_64(B.getInt64Ty(), Entries, std::min(Done, Count - Step)),
        Align(8));
  return Last;
}

/// Stores a member of struct scc_local_header. Volatile, since to the optimiser nothing reads it.
static void storeInHeader(Builder &B, Value *Start, size_t Member, Value *Contents) {
  B.CreateStore(Contents, B.CreatePtrAdd(Start, B.getInt64(Member - sizeof(scc_local_header))),
                /*isVolatile=*/true);
}

constexpr size_t CookieMember = offsetof(scc_local_header, cookie);
constexpr size_t EndMember = offsetof(scc_local_header, end);

static void beginScope(Builder &B, Value *Start, uint64_t Size, StringRef Name) {
  Value *Tag = createTag(B, Name, Size);
  Value *End = B.CreateAdd(B.createAddress(Start), B.getInt64(Size));
  storeInHeader(B, Start, CookieMember, Tag);
  storeInHeader(B, Start, EndMember, End);
  B.CreateStore(Tag, B.CreatePtrAdd(entryAddress(B, Start), B.getInt64(-8)));
  fillShadow(B, Start, Size, End);
}

/// \p Filled is null, or holds the number of entries that have been filled in.
static void endScope(Builder &B, Value *Start, uint64_t Size, AllocaInst *Filled) {
  Value *Dead = B.getInt64(SCC_DEAD_LOCAL);
  noteEnding(
      Filled ? *callRuntime(B, runtime::__scc_fill,
                            {entryAddress(B, Start), B.CreateLoad(B.getInt64Ty(), Filled), Dead})
             : *fillShadow(B, Start, Size, Dead));
}

static void dropScopes(LocalUses &Uses) {
  for (Instruction *Marker : concat<IntrinsicInst *>(Uses.Starts, Uses.Ends))
    Marker->eraseFromParent();
  Uses.Starts.clear();
  Uses.Ends.clear();
}

static void replaceLocal(AllocaInst &Old, Instruction *Start, LocalUses &Uses) {
  dropScopes(Uses);
  Start->takeName(&Old);
  Old.replaceAllUsesWith(Start);
  Old.eraseFromParent();
}

/// The new address of \p Local in \p Room, an alloca, where debuggers are told to look for it too.
static Instruction *relocate(Builder &B, AllocaInst &Local, AllocaInst &Room, bool MayRealign) {
  const uint64_t Margin = marginFor(Local.getAlign());
  Value *Aligned = alignRoom(B, Room, Align(Margin), MayRealign);
  DIBuilder Debug(*Local.getModule(), /*AllowUnresolved=*/false);
  replaceDbgDeclare(&Local, Aligned, Debug, DIExpression::ApplyOffset, static_cast<int>(Margin));
  return cast<Instruction>(B.CreatePtrAdd(Aligned, B.getInt64(Margin)));
}

static uint64_t sizeOf(const AllocaInst &Local) {
  return *Local.getAllocationSize(Local.getDataLayout());
}

/// A large or detached local that only some paths use is registered on those. Returns the block for each.
static DenseMap<const AllocaInst *, BasicBlock *>
findLateBeginnings(Function &F, ArrayRef<std::pair<AllocaInst *, LocalUses>> Locals,
                   const DetachedFrame &Frame, Instruction *Prologue) {
  auto Costly = make_filter_range(Locals, [&](const auto &Each) {
    return Each.first->isStaticAlloca() && Each.second.Starts.size() <= 1 &&
           (isLarge(sizeOf(*Each.first)) || Frame.holds(*Each.first));
  });
  DenseMap<const AllocaInst *, BasicBlock *> Late;
  if (Costly.empty() || F.hasOptNone() || F.callsFunctionThatReturnsTwice())
    return Late;
  const DominatorTree Dominators(F);
  CycleInfo Cycles;
  Cycles.compute(F);
  for (const auto &[Local, Uses] : Costly) {
    Instruction *Start = Uses.Starts.empty() ? Prologue : Uses.Starts.front();
    // In a loop, a pointer from the round before may still lead there.
    if (Cycles.getCycle(Start->getParent()))
      continue;
    Instruction *Place = latestPlace(*Local, Start, Dominators, Cycles);
    auto MayPrecede = [&](const Instruction *End) {
      return isPotentiallyReachable(End, Place, nullptr, &Dominators);
    };
    if (Place != Start && none_of(Uses.Ends, MayPrecede))
      Late[Local] = Place->getParent();
  }
  return Late;
}

static void registerFixed(AllocaInst &Local, LocalUses &Uses, ArrayRef<Instruction *> Exits,
                          Instruction *Prologue, const DetachedFrame &Frame, bool MayRealign,
                          BasicBlock *Late) {
  const uint64_t Size = sizeOf(Local);
  const std::string Name = sourceName(Local);

  Builder B(Prologue);
  B.SetCurrentDebugLocation({});
  Type *Room = ArrayType::get(B.getInt8Ty(), marginFor(Local.getAlign()) + scc_padded_size(Size));
  Instruction *Start = Frame.holds(Local)
                           ? Frame.relocate(B, Local)
                           : relocate(B, Local, *B.createSlot(Room, Name + ".room"), MayRealign);
  // Only the shadow knows about scopes and poison. The calls that poison count as keeping their pointer.
  const bool MayBePoisoned = options::ReplaceAsan && Uses.MayBeKept;
  noteLocalStart(*Start, Uses.MayBeDead || MayBePoisoned ? std::nullopt : std::optional(Size));

  SmallVector<Instruction *> Beginnings(Uses.Starts.begin(), Uses.Starts.end());
  if (Beginnings.empty())
    Beginnings.push_back(Prologue);
  AllocaInst *Filled = Late && isLarge(Size) ? B.createSlot(B.getInt64Ty(), "filled") : nullptr;
  if (Filled)
    B.CreateStore(B.getInt64(0), Filled);
  if (Late)
    Beginnings = {&*Late->getFirstInsertionPt()};
  for (Instruction *Beginning : Beginnings) {
    B.SetInsertPoint(Beginning);
    locateAtDeclaration(B, Local);
    beginScope(B, Start, Size, Name);
    if (Filled)
      B.CreateStore(B.getInt64(entriesFor(Size)), Filled);
  }
  auto EndAt = [&](Instruction *Place) {
    B.SetInsertPoint(Place);
    return Frame.holds(Local) ? Frame.addressForEnding(B, Local) : Start;
  };
  for (Instruction *End : Uses.Ends) {
    Value *Ending = EndAt(End);
    storeInHeader(B, Ending, EndMember, B.getInt64(0));
    endScope(B, Ending, Size, Filled);
  }
  for (Instruction *Exit : Exits) {
    Value *Ending = EndAt(Exit);
    if (Uses.Ends.empty())
      endScope(B, Ending, Size, Filled);
    storeInHeader(B, Ending, CookieMember, B.getInt64(0));
  }
  replaceLocal(Local, Start, Uses);
  ++NumFixed;
}

static void registerDynamic(AllocaInst &Local, LocalUses &Uses, bool MayRealign) {
  const uint64_t Margin = marginFor(Local.getAlign());
  Builder B(&Local);
  locateAtDeclaration(B, Local);
  Value *Size =
      B.CreateMul(B.CreateZExtOrTrunc(Local.getArraySize(), B.getInt64Ty()),
                  B.getInt64(Local.getDataLayout().getTypeAllocSize(Local.getAllocatedType())));
  // Never less than scc_padded_size.
  Value *Gap =
      B.CreateBinaryIntrinsic(Intrinsic::umin, B.CreateLShr(Size, 3), B.getInt64(SCC_MAX_GAP));
  Value *RoomSize =
      B.CreateAdd(B.CreateAdd(Size, Gap), B.getInt64(Margin + SCC_MIN_GAP + SCC_GRANULE));
  Instruction *Start =
      relocate(B, Local, *B.CreateAlloca(B.getInt8Ty(), RoomSize, "room"), MayRealign);
  noteLocalStart(*Start, std::nullopt);
  const std::string Name = Local.hasName() ? sourceName(Local) : "(alloca)";
  callRuntime(B, runtime::__scc_begin_local, {createTag(B, Name), Start, Size});
  replaceLocal(Local, Start, Uses);
  ++NumDynamic;
}

/// Ends the VLAs and allocas wherever the stack pointer moves back over them.
static void releaseDynamicLocals(Function &F, ArrayRef<Instruction *> Exits,
                                 Instruction *Prologue) {
  auto ReleaseUpTo = [](Instruction *Place, Value *High) {
    Builder B(Place);
    noteEnding(*callRuntime(B, runtime::__scc_release_stack, {B.CreateStackSave(), High}));
  };
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I);
        Call && Call->getIntrinsicID() == Intrinsic::stackrestore)
      ReleaseUpTo(Call, Call->getArgOperand(0));
  Value *OnEntry = Builder(Prologue).CreateStackSave();
  for (Instruction *Exit : Exits)
    ReleaseUpTo(Exit, OnEntry);
}

/// A scope that ends after a tail call can end before it, which leaves the call last.
static void endScopesBefore(Instruction *Exit) {
  while (!Exit->isTerminator() && Exit->getNextNode()->isLifetimeStartOrEnd())
    moveBefore(*Exit->getNextNode(), *Exit);
}

static bool canRegister(const AllocaInst &Local) {
  return !isOurs(Local) && Local.getAddressSpace() == 0 && !Local.isSwiftError() &&
         !Local.isUsedWithInAlloca() && !Local.getAllocatedType()->isScalableTy();
}

static bool registerLocals(Function &F) {
  const bool ReturnsTwice = F.callsFunctionThatReturnsTwice();
  const bool MayRealign = !asmNeedsFrameRegisters(F);
  SmallVector<AllocaInst *> Candidates;
  for (Instruction &I : instructions(F))
    if (auto *Local = dyn_cast<AllocaInst>(&I); Local && canRegister(*Local))
      // A local that is aligned by hand would cost the assembly a register for its address.
      if (MayRealign || !isAsmMemoryOperand(*Local))
        Candidates.push_back(Local);

  SmallVector<std::pair<AllocaInst *, LocalUses>> Locals;
  for (AllocaInst *Local : Candidates) {
    LocalUses Uses = findUses(*Local);
    // A longjmp may come back into a scope that has been left.
    if (ReturnsTwice && Uses.needsRegistering())
      dropScopes(Uses);
    if (Uses.needsRegistering() || !Local->isStaticAlloca())
      Locals.emplace_back(Local, std::move(Uses));
    else
      ++NumUnregistered;
  }
  if (Locals.empty())
    return false;

  // A placeholder, since the first real instruction may be a marker that is about to go.
  Instruction *Prologue = new FreezeInst(ConstantInt::getTrue(F.getContext()), "",
                                         gatherStaticAllocas(F)->getIterator());
  const SmallVector<Instruction *> Exits = findExits(F);
  for_each(Exits, endScopesBefore);
  if (any_of(Locals, [](auto &Entry) { return !Entry.first->isStaticAlloca(); }))
    releaseDynamicLocals(F, Exits, Prologue);
  DetachedFrame Frame(F);
  for (auto &[Local, Uses] : Locals)
    if (Local->isStaticAlloca())
      Frame.add(*Local, Uses, sizeOf(*Local), Local->getAlign());
  const auto Late = findLateBeginnings(F, Locals, Frame, Prologue);
  Builder B(Prologue);
  B.SetCurrentDebugLocation({});
  Frame.acquire(B, MayRealign);
  for (auto &[Local, Uses] : Locals) {
    if (Local->isStaticAlloca())
      registerFixed(*Local, Uses, Exits, Prologue, Frame, MayRealign, Late.lookup(Local));
    else
      registerDynamic(*Local, Uses, MayRealign);
  }
  for (Instruction *Exit : Exits) {
    B.SetInsertPoint(Exit);
    Frame.release(B);
  }
  Frame.sinkAcquisition();
  Prologue->eraseFromParent();
  return true;
}

PreservedAnalyses RegStackPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  bool Changed = false;
  // An unsplit coroutine's locals may yet move into its heap frame.
  for (Function &F : make_filter_range(M, isChecked))
    Changed |= !F.isPresplitCoroutine() && registerLocals(F);
  if (!Changed)
    return PreservedAnalyses::all();
  requireRuntime(M);
  return PreservedAnalyses::none();
}
