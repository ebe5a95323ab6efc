// A pointer escapes when it goes where its base cannot follow: into memory, a call or an integer.
//
//   table->by_year = counts - 1900;       ...       table->by_year[1984]++;
//
// The stored pointer may lie in some other object, so the later access would look like a jump out of
// that one. Hence an escaping pointer is compared with its object too. If it has left, the runtime
// marks the object, `counts`, and from then on allows accesses that reach it from outside.
#include "Accesses.h"
#include "Bases.h"
#include "support/LlvmVersions.h"
#include "support/Options.h"
#include "support/Runtime.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

#include <scc/abi.h>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace scc;

/// Distances, comparisons and tests of alignment make no new pointer.
static bool isComputedWith(const Instruction &Integer) {
  return any_of(Integer.users(), [](const User *U) {
    const APInt *Mask = nullptr;
    return !isa<ICmpInst, TruncInst>(U) && !isOurs(*cast<Instruction>(U)) &&
           !match(U, m_Sub(m_PtrToIntOrAddr(m_Value()), m_PtrToIntOrAddr(m_Value()))) &&
           !(match(U, m_And(m_Value(), m_APInt(Mask))) && Mask->getActiveBits() <= 32);
  });
}

/// Collects the pointers in a sum. Returns false if one of them is subtracted.
static bool findSummands(Value *Sum, bool Negated, SmallVectorImpl<Value *> &Pointers,
                         unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  Value *Left = nullptr;
  Value *Right = nullptr;
  if (match(Sum, m_PtrToInt(m_Value(Left)))) {
    Pointers.push_back(Left);
    return !Negated;
  }
  const bool Subtracts = match(Sum, m_Sub(m_Value(Left), m_Value(Right)));
  if (Depth == MaxDepth || !(Subtracts || match(Sum, m_Add(m_Value(Left), m_Value(Right)))))
    return true;
  return findSummands(Left, Negated, Pointers, Depth + 1) &&
         findSummands(Right, Negated != Subtracts, Pointers, Depth + 1);
}

static bool onlyFeedsMemoryLanes(const Instruction &Pointers) {
  return all_of(Pointers.users(), [](const User *U) {
    return isa<GetElementPtrInst, ICmpInst>(U) ||
           match(U, m_Intrinsic<Intrinsic::masked_gather>()) ||
           (match(U, m_Intrinsic<Intrinsic::masked_scatter>()) &&
            !U->getOperand(0)->getType()->isPtrOrPtrVectorTy());
  });
}

/// The runtime keeps none of these pointers. In an object with poison, each would take the slow path.
static bool changesPoison(const CallBase &Call) {
  const StringRef Name = Call.getCalledOperand()->getName();
  return Name.starts_with("__sanitizer_annotate_") ||
         (Name.starts_with("__asan_") && Name.ends_with("poison_memory_region"));
}

void scc::findEscapes(Instruction &I, BaseFinder &Bases, SmallVectorImpl<Access> &Found) {
  if (isOurs(I))
    return;
  // The optimiser computes some pointers that the source never would, so strictness is only for
  // those that the program itself hands on.
  const unsigned HandedOn = options::StrictPointers ? SCC_STRICT_ESCAPE : SCC_ESCAPE;
  auto Add = [&](Instruction *At, Value *Pointer, unsigned Use, Value *Origin = nullptr) {
    if (Pointer->getType() == PointerType::getUnqual(I.getContext()))
      Found.push_back(
          {At, Pointer, ConstantInt::get(Type::getInt64Ty(I.getContext()), 0), Use, Origin});
  };
  auto UseFor = [&](uint64_t Dereferenceable) {
    return Dereferenceable && !options::StrictPointers ? SCC_REFERENCE : HandedOn;
  };

  if (auto *Store = dyn_cast<StoreInst>(&I)) {
    if (!Bases.follows(Store->getPointerOperand()))
      Add(&I, Store->getValueOperand(), HandedOn);
  } else if (auto *Call = dyn_cast<CallBase>(&I)) {
    if (isa<IntrinsicInst>(Call) ? Call->getIntrinsicID() != Intrinsic::ptrmask
                                 : Call->hasMetadata(NoEscapeMetadata) || changesPoison(*Call))
      return;
    for (const Use &Argument : Call->args())
      if (const unsigned Index = Argument.getOperandNo();
          !Call->isByValArgument(Index) &&
          (options::StrictPointers || !Call->getAttributes().hasParamAttr(Index, HasBaseAttribute)))
        Add(&I, Argument,
            isa<IntrinsicInst>(Call) ? SCC_ESCAPE
                                     : UseFor(Call->getParamDereferenceableBytes(Index)));
  } else if (isa<ReturnInst>(I) && I.getNumOperands() &&
             !I.getParent()->getTerminatingMustTailCall()) {
    Add(&I, I.getOperand(0), UseFor(I.getFunction()->getAttributes().getRetDereferenceableBytes()));
  } else if (isa<InsertValueInst, InsertElementInst, AtomicRMWInst>(I)) {
    Add(&I, I.getOperand(1), isa<InsertElementInst>(I) ? SCC_ESCAPE : HandedOn);
  } else if (isa<AtomicCmpXchgInst>(I)) {
    Add(&I, I.getOperand(2), HandedOn);
  } else if (isa<PtrToIntInst>(I) && isComputedWith(I)) {
    Add(&I, I.getOperand(0), SCC_ESCAPE);
  } else if (isa<IntToPtrInst>(I)) {
    if (SmallVector<Value *> Pointers;
        findSummands(I.getOperand(0), false, Pointers) && Pointers.size() == 1 &&
        !isa<PtrToIntOperator>(I.getOperand(0)) && Pointers.front()->getType() == I.getType())
      Add(I.getNextNode(), &I, SCC_ESCAPE, Pointers.front());
  } else if (auto *Vector = dyn_cast<FixedVectorType>(I.getType());
             Vector && isa<GetElementPtrInst>(I)) {
    for (unsigned Lane = 0; Lane < Vector->getNumElements() && !onlyFeedsMemoryLanes(I); ++Lane)
      Add(&I, extractPointer(I, &I, Lane), SCC_ESCAPE);
  } else if (Bases.forgetsBases(I)) {
    for (const Use &Choice : choicesOf(I))
      Add(isa<PHINode>(I) ? cast<PHINode>(I).getIncomingBlock(Choice)->getTerminator() : &I, Choice,
          SCC_ESCAPE);
  }
}
