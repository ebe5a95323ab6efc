#include "Locals.h"

#include "analysis/Objects.h"
#include "support/LlvmVersions.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

/// Whether \p U, a use of an address, only reads or writes through it.
static bool isPlainAccess(const Use &U) {
  const User *I = U.getUser();
  if (isa<LoadInst, MemIntrinsic>(I))
    return true;
  if (isa<StoreInst>(I))
    return U.getOperandNo() == StoreInst::getPointerOperandIndex();
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return U.getOperandNo() == 0;
  const auto *Call = dyn_cast<CallBase>(I);
  return Call && Call->isArgOperand(&U) &&
         (Call->isByValArgument(Call->getArgOperandNo(&U)) ||
          isa<VAStartInst, VAEndInst, VACopyInst>(Call));
}

/// The optimiser has worked out which callees keep nothing, and it knows that of much of libc.
static bool mayKeep(const Use &U) {
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  return !Call || !Call->isArgOperand(&U) || mayKeepOperand(*Call, U.getOperandNo());
}

/// Walks back from the accesses. Each stays within the local's scope, unless it finds a way out.
static bool mayRunOutOfScope(ArrayRef<Instruction *> Accesses, const LocalUses &Uses) {
  SmallDenseMap<const BasicBlock *, SmallVector<const IntrinsicInst *, 2>> Markers;
  for (const IntrinsicInst *Marker : concat<IntrinsicInst *const>(Uses.Starts, Uses.Ends))
    Markers[Marker->getParent()].push_back(Marker);

  SmallPtrSet<const BasicBlock *, 16> Visited;
  SmallVector<const Instruction *> Pending(Accesses);
  while (!Pending.empty()) {
    const Instruction *Point = Pending.pop_back_val();
    const IntrinsicInst *Latest = nullptr;
    for (const IntrinsicInst *Marker : Markers.lookup(Point->getParent()))
      if (Marker->comesBefore(Point) && (!Latest || Latest->comesBefore(Marker)))
        Latest = Marker;
    if (Latest && Latest->getIntrinsicID() == Intrinsic::lifetime_end)
      return true;
    if (!Latest)
      for (const BasicBlock *Before : predecessors(Point->getParent()))
        if (Visited.insert(Before).second)
          Pending.push_back(Before->getTerminator());
  }
  return false;
}

LocalUses scc::findUses(Value &Local) {
  LocalUses Uses;
  SmallVector<Instruction *> Accesses;
  SmallPtrSet<Value *, 8> Merges;
  for (SmallVector<Value *> Pending{&Local}; !Pending.empty();) {
    for (const Use &U : Pending.pop_back_val()->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (I->isLifetimeStartOrEnd()) {
        auto *Marker = cast<IntrinsicInst>(I);
        (Marker->getIntrinsicID() == Intrinsic::lifetime_start ? Uses.Starts : Uses.Ends)
            .push_back(Marker);
      } else if (isa<GetElementPtrInst>(I) && I->getType()->isPointerTy()) {
        Pending.push_back(I);
      } else if (isPlainAccess(U)) {
        Accesses.push_back(I);
      } else if (!isa<ICmpInst>(I)) {
        Uses.Escapes = true;
        if (isa<CallBase>(I)) // A library call's check may go by the size too.
          Accesses.push_back(I);
        if (!isa<PHINode, SelectInst, FreezeInst>(I))
          Uses.MayBeKept |= mayKeep(U);
        else if (Merges.insert(I).second)
          Pending.push_back(I);
      }
    }
  }
  Uses.MayBeDead = !Uses.Ends.empty() && mayRunOutOfScope(Accesses, Uses);
  return Uses;
}

uint64_t scc::marginFor(Align Alignment) {
  return std::max<uint64_t>(Alignment.value(), SCC_GRANULE);
}

Value *scc::alignRoom(Builder &B, AllocaInst &Room, Align Alignment, bool MayRealign) {
  constexpr Align OfStack = Align::Constant<16>();
  Room.setAlignment(MayRealign ? Alignment : OfStack);
  if (MayRealign)
    return &Room;
  const uint64_t Slack = Alignment.value() - OfStack.value();
  if (const auto *Bytes = dyn_cast<ArrayType>(Room.getAllocatedType()))
    Room.setAllocatedType(ArrayType::get(B.getInt8Ty(), Bytes->getNumElements() + Slack));
  else
    Room.setOperand(0, Builder(&Room).createSum(Room.getArraySize(), static_cast<int64_t>(Slack)));
  return B.CreatePtrAdd(&Room, B.CreateAnd(B.CreateNeg(B.createAddress(&Room)), Slack));
}

Value *scc::createTag(Builder &B, StringRef Name, uint64_t Size) {
  return createTag(B, createBound(*B.GetInsertBlock()->getModule(), Size, SCC_BOUND_LOCAL, Name));
}

Value *scc::createTag(Builder &B, Constant *Bound) {
  auto *Type = FunctionType::get(B.getInt64Ty(), {B.getPtrTy()}, false);
  auto *Code =
      createAssembly(Type, "leaq 0(%rip), $0\n\tnopl ${1:p}(%rip)\n\tnotq $0", "=r,^Ws", true);
  CallInst *Tag = B.CreateCall(Code, {Bound}, "tag");
  Tag->setDoesNotThrow();
  Tag->setOnlyAccessesInaccessibleMemory();
  return Tag;
}

/// A tail call cannot use the locals, and must stay last if it is to remain one.
static Instruction *beforeTailCall(Instruction *Return) {
  Instruction *Last = Return->getPrevNode();
  while (Last && Last->isLifetimeStartOrEnd())
    Last = Last->getPrevNode();
  auto *Call = dyn_cast_if_present<CallInst>(Last);
  return Call && Call->isTailCall() && !Call->hasByValArgument() && !isa<IntrinsicInst>(Call)
             ? Call
             : Return;
}

SmallVector<Instruction *> scc::findExits(Function &F) {
  SmallVector<Instruction *> Exits;
  for (BasicBlock &Block : F) {
    if (CallInst *Call = Block.getTerminatingMustTailCall())
      Exits.push_back(Call);
    else if (isa<ReturnInst>(Block.getTerminator()))
      Exits.push_back(beforeTailCall(Block.getTerminator()));
    else if (isa<ResumeInst>(Block.getTerminator()))
      Exits.push_back(Block.getTerminator());
  }
  return Exits;
}

void scc::noteEnding(Instruction &I) { setFlagMetadata(I, EndsObjectMetadata); }

void scc::locateAtDeclaration(Builder &B, Value &Local) {
  DISubprogram *Function = B.GetInsertBlock()->getParent()->getSubprogram();
  if (const auto Declares = findDVRDeclares(&Local); !Declares.empty())
    B.SetCurrentDebugLocation(Declares.front()->getDebugLoc());
  else if (Function && !B.getCurrentDebugLocation())
    B.SetCurrentDebugLocation(DILocation::get(B.getContext(), Function->getLine(), 0, Function));
}
