#include "LoopRanges.h"

#include "analysis/Bases.h"
#include "analysis/Epochs.h"
#include "analysis/Objects.h"
#include "analysis/Offsets.h"
#include "support/LlvmVersions.h"
#include "support/Runtime.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace scc;

namespace {

/// The accesses at constant offsets from an anchor that moves by the same step each time round.
struct Range {
  Value *Base;
  const SCEV *First, *Step;
  int64_t Low, High;
  /// The first round's bytes are known not to lie below the base.
  bool StartsInside = false;
};

/// The latch leaves the loop where `Counter Test Limit` holds.
struct Exit {
  const SCEV *LastRound;
  const SCEVAddRecExpr *Counter;
  CmpInst::Predicate Test;
  const SCEV *Limit;
};

struct CountedLoop {
  Loop *Body;
  Exit End;
  SmallMapVector<Value *, Range, 4> Ranges;
  SmallVector<Instruction *, 8> Accesses;
  /// All hold if the loop stays in range.
  SmallVector<Value *> Tests = {};
};

class RangeFinder {
public:
  RangeFinder(Function &F, DominatorTree &Dominators, LoopInfo &Loops, TargetLibraryInfo &Library,
              const Barriers &Known)
      : Known(Known), Layout(F.getDataLayout()), Dominators(Dominators), Loops(Loops),
        Assumptions(F), Evolution(F, Library, Assumptions, Dominators, Loops), Bases(F),
        Offsets(Layout) {}

  bool hasFewRounds(const Loop &L);
  /// If \p L is worth it, works out in its preheader whether it stays in range.
  std::optional<CountedLoop> tryLoop(Loop &L);

private:
  std::optional<Exit> findExit(const Loop &L);
  Instruction *outermostPlace(const CountedLoop &Counted, const Range &R, SCEVExpander &Expander,
                              Instruction *Place);
  void addAccess(CountedLoop &Counted, Instruction &I);
  SmallVector<Value *> emitTests(const CountedLoop &Counted, SCEVExpander &Expander,
                                 Instruction *Place);

  const Barriers &Known;
  DenseMap<const Loop *, bool> HasBarrier;
  const DataLayout &Layout;
  DominatorTree &Dominators;
  LoopInfo &Loops;
  AssumptionCache Assumptions;
  ScalarEvolution Evolution;
  BaseFinder Bases;
  OffsetBounds Offsets;
};

} // namespace

static bool isWorthCopying(const Loop &L, const Barriers &Known) {
  constexpr size_t MostInstructions = 256;
  if (!L.getLoopLatch() || L.getExitingBlock() != L.getLoopLatch())
    return false;
  size_t Size = 0;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      if (++Size > MostInstructions || Known.isBarrier(I) ||
          (isa<CallBase, AllocaInst>(I) && !isa<IntrinsicInst>(I)))
        return false;
  return L.isSafeToClone();
}

/// A range check would cost more than it saves in what unrolling or the vectoriser has left over.
bool RangeFinder::hasFewRounds(const Loop &L) {
  constexpr unsigned FewestRounds = 8;
  auto HasVectors = [](const BasicBlock *Block) {
    return any_of(*Block, [](const Instruction &I) {
      return isa<LoadInst, StoreInst>(I) && I.getAccessType()->isVectorTy();
    });
  };
  if (getBooleanLoopAttribute(&L, "llvm.loop.isvectorized") && none_of(L.blocks(), HasVectors))
    return true;
  const unsigned Most = Evolution.getSmallConstantMaxTripCount(&L);
  return Most && Most < FewestRounds;
}

std::optional<Exit> RangeFinder::findExit(const Loop &L) {
  const auto *Branch = dyn_cast<BranchInst>(L.getLoopLatch()->getTerminator());
  const auto *Test = Branch ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
  const SCEV *LastRound = Test ? Evolution.getBackedgeTakenCount(&L) : nullptr;
  if (!Test || isa<SCEVCouldNotCompute>(LastRound) ||
      Evolution.getTypeSizeInBits(LastRound->getType()) > 64)
    return std::nullopt;

  CmpInst::Predicate Leaves =
      L.contains(Branch->getSuccessor(0)) ? Test->getInversePredicate() : Test->getPredicate();
  const SCEV *Left = Evolution.getSCEV(Test->getOperand(0));
  const SCEV *Right = Evolution.getSCEV(Test->getOperand(1));
  if (!Evolution.isLoopInvariant(Right, &L)) {
    std::swap(Left, Right);
    Leaves = CmpInst::getSwappedPredicate(Leaves);
  }
  const auto *Counter = dyn_cast<SCEVAddRecExpr>(Left);
  if (!Counter || Counter->getLoop() != &L || !Counter->isAffine() ||
      !Evolution.isLoopInvariant(Right, &L))
    return std::nullopt;
  return Exit{LastRound, Counter, Leaves, Right};
}

void RangeFinder::addAccess(CountedLoop &Counted, Instruction &I) {
  Value *Address = getLoadStorePointerOperand(&I);
  if (!Address || isOurs(I) || Address->getType()->getPointerAddressSpace() != 0)
    return;
  Value *Base = Bases.baseOf(Address);
  const TypeSize Size = Layout.getTypeStoreSize(getLoadStoreType(&I));
  if (!Counted.Body->isLoopInvariant(Base) || isBareAddress(Base) || Size.isScalable())
    return;
  int64_t Low = 0;
  Value *Anchor = Offsets.anchorOf(Address, Base, Low);
  const int64_t High = Low + static_cast<int64_t>(Size.getFixedValue());
  if (const std::optional<KnownObject> Object = knownObject(Base, Layout);
      Object && Low >= 0 && Offsets.staysWithin(Anchor, High, Base, Object->Size))
    return;

  Range Found{Base, Evolution.getSCEV(Anchor),
              Evolution.getZero(Layout.getIndexType(Anchor->getType())), Low, High};
  if (const auto *Walk = dyn_cast<SCEVAddRecExpr>(Found.First);
      Walk && Walk->getLoop() == Counted.Body && Walk->isAffine()) {
    Found.First = Walk->getStart();
    Found.Step = Walk->getStepRecurrence(Evolution);
  }
  if (!Evolution.isLoopInvariant(Found.First, Counted.Body))
    return;
  Range &Same = Counted.Ranges.try_emplace(Anchor, Found).first->second;
  Same.Low = std::min(Same.Low, Low);
  Same.High = std::max(Same.High, High);
  const auto *Distance =
      dyn_cast<SCEVConstant>(Evolution.getMinusSCEV(Same.First, Evolution.getSCEV(Base)));
  Same.StartsInside = Distance && Distance->getAPInt().isSignedIntN(32) &&
                      Distance->getAPInt().getSExtValue() + Same.Low >= 0;
  Counted.Accesses.push_back(&I);
}

/// Tests that the bytes from `Lowest + R.Low` to `Lowest + Span + R.High` are in the base's object.
static void testRange(Builder &B, const Range &R, Value *Lowest, Value *Span, bool Falls,
                      SmallVectorImpl<Value *> &Tests) {
  Value *Base = B.CreateFreeze(B.createAddress(R.Base));
  Value *Start = B.createSum(Lowest, R.Low);
  const std::optional<KnownObject> Object =
      constantBound(R.Base, B.GetInsertBlock()->getDataLayout(), /*IsIndexed=*/true);
  Value *End = Object ? B.CreateAdd(Base, B.getInt64(Object->Size))
                      : B.createShadowLoad(Base, /*Masked=*/true);
  if (Falls || !R.StartsInside) {
    // As in `pixel[x - stride]`, bytes below the base are in its object if they have its end.
    Value *Lower = Object ? Start : B.CreateBinaryIntrinsic(Intrinsic::smin, Start, Base);
    Tests.push_back(Object ? B.CreateICmpSGE(Lower, Base)
                           : B.CreateICmpEQ(B.createShadowLoad(Lower, /*Masked=*/true), End));
  }
  Tests.push_back(B.CreateICmpSGE(B.CreateSub(End, Lowest), B.createSum(Span, R.High)));
}

/// A short inner loop that covers the same bytes each time is tested once, before the loops around it.
Instruction *RangeFinder::outermostPlace(const CountedLoop &Counted, const Range &R,
                                         SCEVExpander &Expander, Instruction *Place) {
  for (const Loop *L = Counted.Body->getParentLoop(); L && L->getLoopPredecessor();
       L = L->getParentLoop()) {
    Instruction *Before = L->getLoopPredecessor()->getTerminator();
    auto IsReady = [&](const SCEV *S) {
      return Evolution.isLoopInvariant(S, L) && Expander.isSafeToExpandAt(S, Before);
    };
    if (!isa<BranchInst>(Before) || Loops.getLoopFor(Before->getParent()) != L->getParentLoop() ||
        !L->isLoopInvariant(R.Base) ||
        !all_of(std::array{R.First, R.Step, Counted.End.LastRound}, IsReady))
      break;
    const auto [Found, IsNew] = HasBarrier.try_emplace(L);
    if (IsNew)
      Found->second = any_of(L->blocks(), [&](const BasicBlock *Block) {
        return any_of(*Block, [&](const Instruction &I) { return Known.isBarrier(I); });
      });
    if (Found->second)
      break;
    Place = Before;
  }
  return Place;
}

SmallVector<Value *> RangeFinder::emitTests(const CountedLoop &Counted, SCEVExpander &Expander,
                                            Instruction *Place) {
  Builder B(Place);
  auto Expand = [&](const SCEV *S) {
    Value *V = Expander.expandCodeFor(S, S->getType(), B.GetInsertPoint());
    V = V->getType()->isPointerTy() ? B.createAddress(V) : V;
    // A loop that would not have touched an address may have poison for it.
    return isa<ConstantInt>(V) ? V : B.CreateFreeze(V);
  };
  // With both factors below this, no product wraps.
  constexpr int64_t Modest = INT32_MAX;
  const Exit &End = Counted.End;
  Value *LastRound = B.CreateZExt(Expand(End.LastRound), B.getInt64Ty());
  SmallVector<Value *> Tests{B.CreateICmpULE(LastRound, B.getInt64(Modest))};

  // The count takes the program to be correct: `p != end` with a misaligned end runs on past it.
  const SCEV *Final = End.Counter->evaluateAtIteration(End.LastRound, Evolution);
  if (Final != End.Limit || !CmpInst::isTrueWhenEqual(End.Test)) {
    Value *Left = Expand(Final);
    Tests.push_back(B.CreateICmp(End.Test, Left, Expand(End.Limit)));
  }

  for (const Range &R : make_second_range(Counted.Ranges)) {
    Instruction *Outermost = outermostPlace(Counted, R, Expander, Place);
    B.SetInsertPoint(Outermost);
    Value *Rounds =
        Outermost == Place ? LastRound : B.CreateZExt(Expand(End.LastRound), B.getInt64Ty());
    Value *First = Expand(R.First);
    Value *Step = Expand(R.Step);
    Value *Distance = R.Step->isZero() ? Step : B.CreateMul(Step, Rounds);
    // A step that is not known to fall is taken to rise, and must.
    const bool Falls = Evolution.isKnownNegative(R.Step);
    Tests.push_back(B.CreateICmpULE(Falls ? B.CreateNeg(Step) : Step, B.getInt64(Modest)));
    testRange(B, R, Falls ? B.CreateAdd(First, Distance) : First,
              Falls ? B.CreateNeg(Distance) : Distance, Falls, Tests);
  }
  llvm::erase(Tests, B.getTrue());
  return Tests;
}

std::optional<CountedLoop> RangeFinder::tryLoop(Loop &L) {
  const std::optional<Exit> End = findExit(L);
  if (!End)
    return std::nullopt;
  CountedLoop Counted{&L, *End, {}, {}};
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      addAccess(Counted, I);
  if (all_of(make_second_range(Counted.Ranges), [](const Range &R) { return R.Step->isZero(); }))
    return std::nullopt;

  BasicBlock *Preheader = L.getLoopPreheader();
  if (!Preheader)
    Preheader = InsertPreheaderForLoop(&L, &Dominators, &Loops, nullptr, /*PreserveLCSSA=*/false);
  auto Expander = makeExpander<SCEVExpander>(Evolution, "range", /*PreservesLcssa=*/false);
  Expander.disableCanonicalMode();
  SmallVector<const SCEV *> Needed{End->LastRound, End->Counter->getStart(),
                                   End->Counter->getStepRecurrence(Evolution), End->Limit};
  for (const Range &R : make_second_range(Counted.Ranges))
    append_range(Needed, std::array{R.First, R.Step});
  if (!Preheader || !all_of(Needed, [&](const SCEV *S) {
        return Expander.isSafeToExpandAt(S, Preheader->getTerminator());
      }))
    return std::nullopt;

  Counted.Tests = emitTests(Counted, Expander, Preheader->getTerminator());
  for_each(Expander.getAllInsertedInstructions(), makeOurs<Instruction>);
  return Counted;
}

/// The original becomes the loop without checks. Its values must leave it through phis.
static void addCheckedCopy(const CountedLoop &Counted, LoopFacts &Facts) {
  const Loop &L = *Counted.Body;
  ValueToValueMapTy Copies;
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *Block : L.blocks()) {
    Blocks.push_back(CloneBasicBlock(Block, Copies, ".checked", Block->getParent()));
    Copies[Block] = Blocks.back();
  }
  remapInstructionsInBlocks(Blocks, Copies);
  Facts.Minor.insert(Blocks.begin(), Blocks.end());
  Facts.InRange.insert(Counted.Accesses.begin(), Counted.Accesses.end());
  for (PHINode &Result : L.getExitBlock()->phis()) {
    Value *Original = Result.getIncomingValueForBlock(L.getLoopLatch());
    Value *Copy = Copies.lookup(Original);
    Result.addIncoming(Copy ? Copy : Original, cast<BasicBlock>(Copies[L.getLoopLatch()]));
  }

  // The copy is not cold: it is where a biased base, or a first walk through a large block, runs.
  constexpr unsigned InRangePerFailure = 8;
  BasicBlock *Before = L.getLoopPreheader();
  BasicBlock *Failed =
      BasicBlock::Create(Before->getContext(), "", Before->getParent(), Blocks.front());
  BranchInst::Create(Blocks.front(), Failed);
  Blocks.front()->replacePhiUsesWith(Before, Failed);
  // A branch for each test is half the instructions of their conjunction.
  for (Value *Test : Counted.Tests) {
    BasicBlock *Next = Before->splitBasicBlock(Before->getTerminator());
    Instruction *Jump = Before->getTerminator();
    Builder(Jump).CreateCondBr(
        Test, Next, Failed,
        MDBuilder(Jump->getContext())
            .createBranchWeights(InRangePerFailure * Counted.Tests.size(), 1));
    Jump->eraseFromParent();
    Before = Next;
  }
}

LoopFacts scc::checkLoopRanges(Function &F, const Barriers &Known, TargetLibraryInfo &Library) {
  if (F.hasOptNone() || F.hasOptSize() || F.size() == 1)
    return {};
  EliminateUnreachableBlocks(F); // BaseFinder would, after the analyses have seen them.
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  SmallVector<Loop *, 4> Candidates = Loops.getLoopsInPreorder();
  erase_if(Candidates, [&](const Loop *L) { return !L->isInnermost(); });
  if (Candidates.empty())
    return {};

  LoopFacts Facts;
  SmallVector<CountedLoop, 0> Chosen;
  {
    RangeFinder Finder(F, Dominators, Loops, Library, Known);
    for (Loop *L : Candidates) {
      if (Finder.hasFewRounds(*L))
        Facts.Minor.insert(L->block_begin(), L->block_end());
      else if (auto Counted = isWorthCopying(*L, Known) ? Finder.tryLoop(*L) : std::nullopt)
        Chosen.push_back(std::move(*Counted));
    }
  }
  // Copying leaves the analyses behind, so it comes last.
  for (const CountedLoop &Counted : Chosen)
    formLCSSA(*Counted.Body, Dominators, &Loops, nullptr);
  for (const CountedLoop &Counted : Chosen)
    addCheckedCopy(Counted, Facts);
  return Facts;
}
