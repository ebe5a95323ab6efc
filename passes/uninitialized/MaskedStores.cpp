#include "MaskedStores.h"

#include "analysis/X86Intrinsics.h"
#include "support/LlvmVersions.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace scc;

void scc::generalizeMaskedStores(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Store = dyn_cast<IntrinsicInst>(&I);
    if (!Store || classifyX86(Store->getIntrinsicID()) != X86Access::MaskedStore)
      continue;
    IRBuilder<> B(Store);
    B.CreateMaskedStore(Store->getArgOperand(2), Store->getArgOperand(0), Align(),
                        B.CreateIsNeg(Store->getArgOperand(1)));
    Store->eraseFromParent();
  }
}

/// \p Active has a bit for each lane that is stored.
static Value *addressOfLane(Builder &B, IntrinsicInst &Store, Value *Active, Value *Lane) {
  Value *Place = Store.getArgOperand(1);
  if (Store.getIntrinsicID() == Intrinsic::masked_scatter)
    return B.CreateExtractElement(Place, Lane);
  if (Store.getIntrinsicID() == Intrinsic::masked_compressstore) {
    Value *Earlier = B.CreateNot(B.CreateShl(Constant::getAllOnesValue(Lane->getType()), Lane));
    Lane = B.CreateUnaryIntrinsic(Intrinsic::ctpop, B.CreateAnd(Active, Earlier));
  }
  return B.CreateGEP(Store.getArgOperand(0)->getType()->getScalarType(), Place,
                     B.CreateZExtOrTrunc(Lane, B.getInt64Ty()));
}

static void noteUnwrittenLanes(IntrinsicInst &Store, const Sink &To) {
  const auto *Vector = cast<FixedVectorType>(Store.getArgOperand(0)->getType());
  Instruction *Next = Store.getNextNode();
  Builder Hot(Next);
  Type *Bits = Hot.getIntNTy(Vector->getNumElements());
  Value *Active = Hot.CreateBitCast(maskOf(Store), Bits);
  Value *Lanes = Hot.CreateAnd(Active, Hot.CreateBitCast(Hot.CreateIsNotNull(To.shadow()), Bits));
  RarePath Path(Hot.CreateIsNotNull(Lanes), Next, Store.getDebugLoc());

  Builder &B = Path.inside();
  BasicBlock *Loop = B.GetInsertBlock();
  PHINode *Left = B.CreatePHI(Bits, 2);
  Left->addIncoming(Lanes, Loop->getSinglePredecessor());
  Value *Lane = B.CreateBinaryIntrinsic(Intrinsic::cttz, Left, B.getTrue());
  callRuntime(B, runtime::__scc_store_unwritten,
              {addressOfLane(B, Store, Active, Lane),
               B.getInt64(Store.getDataLayout().getTypeStoreSize(Vector->getElementType())),
               To.origin()});
  Value *Rest = B.CreateAnd(Left, B.CreateSub(Left, ConstantInt::get(Bits, 1)));
  Left->addIncoming(Rest, Loop);
  ReplaceInstWithInst(Loop->getTerminator(), BranchInst::Create(Loop, Loop->getSingleSuccessor(),
                                                                B.CreateIsNotNull(Rest)));
}

void scc::followMaskedStore(Follower &Values, CallBase &Call) {
  if (!is_contained(
          {Intrinsic::masked_store, Intrinsic::masked_scatter, Intrinsic::masked_compressstore},
          Call.getIntrinsicID()) ||
      Call.getArgOperand(1)->getType()->getPointerAddressSpace() != 0)
    return;
  Values.defer([&Call, &To = Values.Probing.addSink(Call.getArgOperand(0), &Call)] {
    if (!To.isWritten())
      noteUnwrittenLanes(cast<IntrinsicInst>(Call), To);
  });
}
