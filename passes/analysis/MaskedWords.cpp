#include "MaskedWords.h"

#include "Bases.h"
#include "Epochs.h"
#include "support/Options.h"
#include "support/Runtime.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

#include <scc/abi.h>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace scc;

static uint64_t sizeOf(const LoadInst &Load) {
  return Load.getDataLayout().getTypeStoreSize(Load.getType()).getKnownMinValue();
}

/// A member of a struct is no word of a string, however it is masked.
static bool readsAlignedWord(const LoadInst &Load) {
  const uint64_t Size = sizeOf(Load);
  if (options::ReplaceAsan || !Load.isSimple() || !Load.getType()->isIntegerTy(Size * 8) ||
      !is_contained({2U, 4U, 8U}, Size) || Load.getAlign().value() < Size || accessesMember(Load) ||
      Load.getPointerAddressSpace() != 0)
    return false;
  APInt Offset(64, 0);
  Load.getPointerOperand()->stripAndAccumulateConstantOffsets(Load.getDataLayout(), Offset,
                                                              /*AllowNonInbounds=*/true);
  return Offset.urem(Size) == 0;
}

/// Whether the mask or shift count \p V may stand for a number of bytes, as `(1 << 8 * n) - 1` and
/// `masks[n]` do. Working out a size for each `a & b` would slow ordinary code down.
static bool mayCountBytes(const Value *V, unsigned Depth = 0) {
  constexpr unsigned MostDepth = 5;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || (isa<CallBase>(I) && !isa<IntrinsicInst>(I)))
    return true;
  if (const auto *Load = dyn_cast<LoadInst>(I))
    return isa<AllocaInst, GlobalValue>(getUnderlyingObject(Load->getPointerOperand()));
  const bool IsOneBit = Depth == 0 && match(I, m_Shl(m_One(), m_Value()));
  if (Depth == MostDepth || IsOneBit || !I->getType()->isIntegerTy() ||
      !isa<BinaryOperator, CastInst, SelectInst, PHINode>(I))
    return false;
  return computeKnownBits(I, I->getDataLayout()).countMinTrailingZeros() >= 3 ||
         all_of(drop_begin(I->operands(), isa<SelectInst>(I)),
                [&](const Value *Operand) { return mayCountBytes(Operand, Depth + 1); });
}

static Value *otherOperand(const Use &U) { return U.getUser()->getOperand(1 - U.getOperandNo()); }

/// Whether the user of \p U moves its bits about in a way that bitsUsed can undo.
static bool passesBitsOn(const Use &U) {
  const auto *I = cast<Instruction>(U.getUser());
  if (!I->getType()->isIntegerTy())
    return false;
  switch (I->getOpcode()) {
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor:
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::Freeze:
  case Instruction::PHI:
    return true;
  case Instruction::Select:
    return U.getOperandNo() != 0;
  case Instruction::Shl:
    return U.getOperandNo() == 0 && mayCountBytes(otherOperand(U));
  case Instruction::LShr: // This discards the last bytes only if something has moved them.
    return U.getOperandNo() == 0 && (isa<Constant>(otherOperand(U)) ||
                                     (!isa<LoadInst>(U) && mayCountBytes(otherOperand(U))));
  default:
    return match(I, m_BSwap(m_Value()));
  }
}

namespace {

/// The uses by which the word reaches an instruction that is taken to need all that it is given.
using Route = SmallVector<Use *, 4>;

/// Says whether a variable mask or count may be read. If not, it is taken to discard nothing.
using Availability = function_ref<bool(const Value *)>;

struct Bytes {
  /// An i64.
  Value *Count;
  /// Otherwise it is the most that the unavailable variables could keep.
  bool IsExact;
};

struct MaskedWord {
  uint64_t AlwaysUsed;
  /// Those that may use more.
  SmallVector<Route, 2> Routes;
};

} // namespace

/// False if there are too many to be a hash function's.
static bool findRoutes(Value &V, Route &SoFar, SmallVectorImpl<Route> &Found) {
  constexpr size_t MostSteps = 6;
  constexpr size_t MostRoutes = 24;
  for (Use &U : V.uses()) {
    if (isOurs(*cast<Instruction>(U.getUser())))
      continue;
    SoFar.push_back(&U);
    // Past a mask, going on would only multiply the routes.
    const bool IsMasked =
        SoFar.size() > 1 && !V.hasOneUse() && match(&V, m_And(m_Value(), m_Value()));
    if (IsMasked || SoFar.size() == MostSteps || !passesBitsOn(U))
      Found.push_back(SoFar);
    else if (!findRoutes(*U.getUser(), SoFar, Found))
      return false;
    SoFar.pop_back();
    if (Found.size() > MostRoutes)
      return false;
  }
  return true;
}

static bool entersPhi(const Use *U) { return isa<PHINode>(U->getUser()); }

/// The bits of \p U that matter, given those of its user's result. A carry only ever makes lower
/// bits matter, and it is the highest that decides the size.
static Value *bitsUsed(Builder &B, const Use &U, Value *Used, Availability IsAvailable) {
  auto *I = cast<Instruction>(U.getUser());
  if (isa<CastInst>(I))
    return B.CreateZExtOrTrunc(Used, U->getType());
  if (isa<IntrinsicInst>(I) && isa<ConstantInt>(Used))
    return B.getInt(cast<ConstantInt>(Used)->getValue().byteSwap());
  if (isa<IntrinsicInst>(I))
    return B.CreateUnaryIntrinsic(Intrinsic::bswap, Used);
  if (!isa<BinaryOperator>(I))
    return Used;
  Value *Other = otherOperand(U);
  const auto *Fixed = dyn_cast<ConstantInt>(Other);
  auto IsKnown = [&] { return Fixed || (mayCountBytes(Other) && IsAvailable(Other)); };
  if (I->isShift() && Fixed && Fixed->uge(Fixed->getBitWidth()))
    return Used;
  switch (I->getOpcode()) {
  case Instruction::And:
    return IsKnown() ? B.CreateAnd(Used, Other) : Used;
  case Instruction::Or:
    return Fixed ? B.CreateAnd(Used, B.CreateNot(Other)) : Used;
  case Instruction::Mul: // The optimiser folds a shift into a constant factor.
    return Fixed && !Fixed->isZero() ? B.CreateLShr(Used, Fixed->getValue().countr_zero()) : Used;
  case Instruction::Shl:
    return IsKnown() ? B.CreateLShr(Used, Other) : Constant::getAllOnesValue(Used->getType());
  case Instruction::LShr:
    return IsKnown() ? B.CreateShl(Used, Other) : Constant::getAllOnesValue(Used->getType());
  default:
    return Used;
  }
}

/// Inserts nothing if no variable is available.
static Bytes bytesUsed(Builder &B, const Route &Steps, Availability IsAvailable) {
  bool IsExact = true;
  Value *Used = Constant::getAllOnesValue(Steps.back()->get()->getType());
  // Beyond a phi, a variable may have its value from a loop's next round.
  const size_t FirstPhi = find_if(Steps, entersPhi) - Steps.begin();
  for (const size_t Index : reverse(seq(Steps.size() - 1)))
    Used = bitsUsed(B, *Steps[Index], Used,
                    [&](const Value *V) { return IsExact &= Index < FirstPhi && IsAvailable(V); });
  if (const auto *Fixed = dyn_cast<ConstantInt>(Used))
    return {B.getInt64(divideCeil(Fixed->getValue().getActiveBits(), 8)), IsExact};
  Value *Zeros = B.CreateBinaryIntrinsic(
      Intrinsic::ctlz, B.CreateZExt(B.CreateFreeze(Used), B.getInt64Ty()), B.getFalse());
  return {B.CreateSub(B.getInt64(8), B.CreateLShr(Zeros, 3)), IsExact};
}

static bool isAlwaysTaken(const Route &Steps, const LoadInst &Load) {
  return all_of(Steps, [&](const Use *U) {
    const auto *I = cast<Instruction>(U->getUser());
    return I->getParent() == Load.getParent() && !isa<PHINode, SelectInst>(I);
  });
}

static std::optional<MaskedWord> asMaskedWord(LoadInst &Load) {
  SmallVector<Route, 2> Routes;
  if (Route SoFar; !readsAlignedWord(Load) || !findRoutes(Load, SoFar, Routes) || Routes.empty())
    return std::nullopt;
  // A word that picks its own path, like an interpreter's instruction, is no tail of a key.
  const bool Steers = any_of(Routes, [&](const Route &Steps) {
    return isAlwaysTaken(Steps, Load) &&
           isa<ICmpInst, SwitchInst, GetElementPtrInst>(Steps.back()->getUser());
  });

  Builder B(&Load);
  SmallVector<uint64_t, 2> Most;
  uint64_t OnAnyRoute = sizeOf(Load);
  uint64_t Certain = 1;
  for (const Route &Steps : Routes) {
    const Bytes Used = bytesUsed(B, Steps, [](const Value * /*Variable*/) { return false; });
    Most.push_back(cast<ConstantInt>(Used.Count)->getZExtValue());
    const uint64_t Least = Used.IsExact ? Most.back() : 0;
    OnAnyRoute = std::min(OnAnyRoute, Least);
    if (Steers || isAlwaysTaken(Steps, Load))
      Certain = std::max(Certain, Least);
  }
  MaskedWord Word{std::max(OnAnyRoute, Certain), {}};
  for (auto [Steps, Count] : zip(Routes, Most))
    if (Count > Word.AlwaysUsed)
      Word.Routes.push_back(Steps);
  return Word;
}

uint64_t scc::bytesAlwaysUsed(LoadInst &Load) {
  const std::optional<MaskedWord> Word = asMaskedWord(Load);
  return Word ? Word->AlwaysUsed : sizeOf(Load);
}

/// The last place on the way from \p Load to \p Target where its object cannot have ended yet.
static Instruction *lastPlaceInEpoch(LoadInst &Load, Instruction &Target,
                                     const DominatorTree &Dominators, const Epochs &Periods,
                                     const Barriers &Known) {
  SmallVector<BasicBlock *> Way;
  for (BasicBlock *Block = Target.getParent(); Block != Load.getParent();
       Block = Dominators[Block]->getIDom()->getBlock())
    Way.push_back(Block);
  Instruction *Place = &Load;
  while (Place != &Target && !Known.isBarrier(*Place)) {
    if (!Place->isTerminator())
      Place = Place->getNextNode();
    else if (Periods.onEntry(Way.back()) == Periods.atTerminator(Place->getParent()) &&
             !Way.back()->isEHPad())
      Place = &*Way.pop_back_val()->getFirstNonPHIIt();
    else
      break;
  }
  return Place;
}

static Value *goesTo(Builder &B, Instruction &Terminator, const BasicBlock *Next) {
  if (auto *Branch = dyn_cast<BranchInst>(&Terminator);
      Branch && Branch->isConditional() && Branch->getSuccessor(0) != Branch->getSuccessor(1))
    return B.CreateICmpEQ(Branch->getCondition(), B.getInt1(Branch->getSuccessor(0) == Next));
  auto *Switch = dyn_cast<SwitchInst>(&Terminator);
  if (!Switch)
    return B.getTrue();
  const bool IsDefault = Switch->getDefaultDest() == Next;
  Value *Goes = B.getInt1(IsDefault);
  for (const auto &Case : Switch->cases())
    if ((Case.getCaseSuccessor() == Next) != IsDefault)
      Goes = B.CreateXor(Goes, B.CreateICmpEQ(Switch->getCondition(), Case.getCaseValue()));
  return Goes;
}

/// Where the word is used, or else where it enters a phi.
static Instruction &endOf(const Route &Steps) {
  const auto *Entry = find_if(Steps, entersPhi);
  return Entry == Steps.end()
             ? *cast<Instruction>(Steps.back()->getUser())
             : *cast<PHINode>((*Entry)->getUser())->getIncomingBlock(**Entry)->getTerminator();
}

/// How many bytes are used by way of \p Steps, which is 0 if the word goes another way. It is
/// also 0 if the mask is not known yet, since a guess could be a false alarm.
static Value *bytesUsedIfTaken(Builder &B, const Route &Steps, const DominatorTree &Dominators) {
  Instruction &Place = *B.GetInsertPoint();
  auto IsAvailable = [&](const Value *V) { return Dominators.dominates(V, &Place); };
  const Bytes Used = bytesUsed(B, Steps, IsAvailable);
  Value *Size = Used.IsExact ? Used.Count : B.getInt64(0);
  auto OnlyIf = [&](Value *Condition) {
    Size = B.CreateSelect(B.CreateFreeze(Condition), Size, B.getInt64(0));
  };
  for (const Use *U : Steps) {
    if (const auto *Phi = dyn_cast<PHINode>(U->getUser())) {
      if (&Place == &endOf(Steps) && Place.getNumSuccessors() > 1)
        OnlyIf(goesTo(B, Place, Phi->getParent()));
      break;
    }
    if (auto *Select = dyn_cast<SelectInst>(U->getUser());
        Select && U->getOperandNo() != 0 && IsAvailable(Select->getCondition()))
      OnlyIf(B.CreateICmpEQ(Select->getCondition(), B.getInt1(U->getOperandNo() == 1)));
  }
  return Size;
}

void scc::findLaterAccesses(LoadInst &Load, const DominatorTree &Dominators, const Epochs &Periods,
                            const Barriers &Known, SmallVectorImpl<Access> &Found) {
  const std::optional<MaskedWord> Word = isOurs(Load) ? std::nullopt : asMaskedWord(Load);
  if (!Word)
    return;
  for (const Route &Steps : Word->Routes) {
    Builder B(lastPlaceInEpoch(Load, endOf(Steps), Dominators, Periods, Known));
    // A load that stands for several has no line.
    const DebugLoc &Line = Load.getDebugLoc();
    const DebugLoc &UsersLine = cast<Instruction>(Steps.front()->getUser())->getDebugLoc();
    B.SetCurrentDebugLocation((Line && Line.getLine()) || !UsersLine ? Line : UsersLine);
    Value *Size = bytesUsedIfTaken(B, Steps, Dominators);
    Found.push_back({B.CreateIntrinsic(B.getVoidTy(), Intrinsic::donothing, {}),
                     Load.getPointerOperand(), Size, SCC_READ});
  }
}

/// Whether the source cuts whole bytes off \p V.
static bool isCut(const Value &V) {
  return any_of(V.uses(), [](const Use &U) {
    const auto *I = cast<Instruction>(U.getUser());
    if (I->getOpcode() != Instruction::And && I->getOpcode() != Instruction::Shl)
      return (isa<ZExtInst>(I) || I->getOpcode() == Instruction::Xor) && isCut(*I);
    const auto *Fixed = dyn_cast<ConstantInt>(otherOperand(U));
    if (!Fixed)
      return passesBitsOn(U) && mayCountBytes(otherOperand(U));
    return (I->isShift() ? Fixed->getLimitedValue() : Fixed->getValue().getActiveBits()) % 8 == 0;
  });
}

static bool holdsMaskedWord(const AllocaInst &Variable) {
  auto StoresWord = [](const User *U) {
    const LoadInst *Word = nullptr;
    if (const auto *Store = dyn_cast<StoreInst>(U)) {
      const Value *Stored = Store->getValueOperand();
      Word = dyn_cast<LoadInst>(isa<ZExtInst>(Stored) ? cast<User>(Stored)->getOperand(0) : Stored);
    }
    return Word && !isPlainVariable(Word->getPointerOperand()) && readsAlignedWord(*Word);
  };
  return Variable.getAllocatedType()->isIntegerTy() &&
         any_of(Variable.users(), [](const User *U) { return isa<LoadInst>(U) && isCut(*U); }) &&
         any_of(Variable.users(), StoresWord) && isPlainVariable(&Variable);
}

void scc::exposeMaskedWords(Function &F) {
  SmallVector<AllocaInst *> Copies;
  for (Instruction &I : F.getEntryBlock()) {
    auto *Variable = dyn_cast<AllocaInst>(&I);
    if (!Variable || !holdsMaskedWord(*Variable))
      continue;
    AllocaInst *Copy = Builder(Variable).createSlot(Variable->getAllocatedType(), "");
    Copies.push_back(Copy);
    for (User *U : to_vector(Variable->users())) {
      if (auto *Store = dyn_cast<StoreInst>(U))
        Builder(makeOurs(Store)).CreateStore(Store->getValueOperand(), Copy);
      else if (isa<LoadInst>(U))
        U->replaceUsesOfWith(Variable, Copy);
    }
  }
  if (!Copies.empty()) {
    DominatorTree Dominators(F);
    PromoteMemToReg(Copies, Dominators);
  }
}
