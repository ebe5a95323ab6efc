#include "CheckPlan.h"

#include "Limits.h"
#include "analysis/Bases.h"
#include "analysis/Epochs.h"
#include "analysis/MaskedWords.h"
#include "analysis/Offsets.h"
#include "analysis/ParameterRooms.h"
#include "support/Options.h"
#include "support/Runtime.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

namespace {

/// Facts about values, each true in the blocks that its own block dominates. Blocks must be visited
/// in the preorder of the dominator tree.
template <typename Fact> class DominatingFacts {
public:
  explicit DominatingFacts(const DominatorTree &Dominators) : Dominators(Dominators) {}

  Fact *find(const Value *Key, const BasicBlock *Here) {
    const auto Found = Facts.find(Key);
    if (Found == Facts.end())
      return nullptr;
    auto &Stack = Found->second;
    while (!Stack.empty() && !Dominators.dominates(Stack.back().first, Here))
      Stack.pop_back();
    return Stack.empty() ? nullptr : &Stack.back().second;
  }

  void add(const Value *Key, const BasicBlock *From, Fact F) { Facts[Key].emplace_back(From, F); }

private:
  const DominatorTree &Dominators;
  DenseMap<const Value *, SmallVector<std::pair<const BasicBlock *, Fact>, 1>> Facts;
};

/// The bytes around an anchor that have passed a check.
struct Coverage {
  Epoch During;
  int64_t Low, High;
};

struct LoadedEnd {
  Epoch During;
  EndLoad *Load;
};

class Planner {
public:
  Planner(Function &F, BaseFinder &Bases, const Barriers &Known, const ParameterRooms &Rooms,
          const LoopFacts &OfLoops, CheckCounts &Counts)
      : F(F), Bases(Bases), Known(Known), Rooms(Rooms), OfLoops(OfLoops), Counts(Counts),
        Dominators(F), Loops(Dominators), Periods(F, Dominators, Known), Offsets(F.getDataLayout()),
        Covered(Dominators), Escaped(Dominators), Loaded(Dominators), Dereferenced(Dominators) {}

  CheckPlan run();

private:
  void planBlock(BasicBlock &Block,
                 const DenseMap<Instruction *, SmallVector<Access, 1>> &Accesses);
  void plan(const Access &A);
  bool needsNoCheck(const Check &C);
  bool isCoveredFromBase(const Check &C);
  bool isCovered(Check &C);
  bool joinOpenCheck(const Check &C);
  void noteDereference(const Check &C);
  bool hasShadow(const Value *Base, const Instruction &Place, const BasicBlock *Here);
  void chooseEnd(Check &C);
  Instruction *placeForLookAhead(const Check &C) const;
  Instruction *hoistedPlace(const Value *Base, Instruction *Place) const;

  Function &F;
  BaseFinder &Bases;
  const Barriers &Known;
  const ParameterRooms &Rooms;
  const LoopFacts &OfLoops;
  CheckCounts &Counts;
  DominatorTree Dominators;
  LoopInfo Loops;
  Epochs Periods;
  OffsetBounds Offsets;

  CheckPlan Plan;
  Epoch Now = nullptr;
  DominatingFacts<Coverage> Covered;
  /// The offset from an anchor that has been checked for escaping.
  DominatingFacts<int64_t> Escaped;
  DominatingFacts<LoadedEnd> Loaded;
  /// The first access that is near a base, and so shows that the base has a shadow.
  DominatingFacts<const Instruction *> Dereferenced;
  DenseMap<std::pair<const EndLoad *, const Value *>, Check *> FirstSibling;
  /// The checks that are sure to be followed by the present instruction, by anchor.
  DenseMap<const Value *, Check *> Open;
};

} // namespace

static unsigned useOf(const Check &C) { return C.Members.front().Of.Use; }
static bool isEscape(const Check &C) { return useOf(C) >= SCC_ESCAPE; }

bool Check::isExact() const { return useOf(*this) <= SCC_WRITE && !VariableSize; }

static bool isFieldAddress(Value *Address, const Value *Base) {
  for (; Address != Base; Address = stepBack(Address)) {
    const auto *Step = dyn_cast<GEPOperator>(Address);
    if (!Step || !stepBack(Address) || !Step->getSourceElementType()->isStructTy() ||
        Step->getNumIndices() != 2 || !isa<Constant>(Step->getOperand(1)) ||
        !cast<Constant>(Step->getOperand(1))->isNullValue())
      return false;
  }
  return true;
}

/// Whether the pointer escapes after a step back that ends in a gap, from where any access is
/// allowed. That is how one-based arrays are made: `vector = (double *)allocate(size) - 1`.
static bool stepsBackIntoGap(const Check &C) {
  return isEscape(C) && useOf(C) != SCC_STRICT_ESCAPE && options::Allocators.empty() &&
         C.Anchor == C.Base && C.Low < 0 && C.Low >= -SCC_MIN_GAP;
}

bool Planner::needsNoCheck(const Check &C) {
  if (isBareAddress(C.Base))
    return true;
  if (!C.VariableSize && C.Low == C.High && !isEscape(C))
    return true;
  if (const uint64_t Room = C.Object ? C.Object->Size : Rooms.of(C.Base); Room && C.Low >= 0) {
    const uint64_t Size = C.VariableSize ? largestValue(C.VariableSize) : 0;
    if (Offsets.staysWithin(C.Anchor, SaturatingAdd<uint64_t>(Size, C.High), C.Base, Room))
      return true;
  }
  if (!isEscape(C) || C.Anchor != C.Base)
    return false;
  if (stepsBackIntoGap(C))
    return C.Object.has_value(); // Any other base may be of a pooled object, which has no gap.
  // A small step forwards ends in the object or in its gap.
  const bool Strict = useOf(C) == SCC_STRICT_ESCAPE;
  bool MayBeNull = false;
  bool MayBeFreed = false;
  const uint64_t Highest = std::max<uint64_t>(
      Strict ? 0 : SCC_MIN_GAP,
      C.Base->getPointerDereferenceableBytes(F.getDataLayout(), MayBeNull, MayBeFreed));
  return (C.Low >= 0 && C.Low <= static_cast<int64_t>(Highest)) ||
         isFieldAddress(C.Members.front().Of.Address, C.Base);
}

/// After `s->count` has passed, so does `s->table[byte]`, if the table lies among the bytes that have.
bool Planner::isCoveredFromBase(const Check &C) {
  const std::optional<Subscript> Element = asSubscript(C.Anchor, C.Base);
  if (!Element || C.VariableSize || C.Low < 0 ||
      options::ReplaceAsan) // There may be poison between.
    return false;
  const Coverage *Before = Covered.find(C.Base, C.place()->getParent());
  return Before && Before->During == Now && Before->High > 0 && Before->Low <= Element->Offset &&
         Offsets.staysWithin(C.Anchor, C.High, C.Base, Before->High);
}

/// May also find that the lower bound is settled.
bool Planner::isCovered(Check &C) {
  const BasicBlock *Here = C.place()->getParent();
  const Coverage *Before = Covered.find(C.Anchor, Here);
  if (isEscape(C)) {
    // An object keeps its size, so for an escape it does not matter how old the check is.
    const int64_t *Same = Escaped.find(C.Anchor, Here);
    const bool FromBase = C.Anchor == C.Base && C.Low >= 0;
    return (Before && (FromBase || Before->Low <= C.Low) && C.Low <= Before->High) ||
           (Same && *Same == C.Low && useOf(C) != SCC_STRICT_ESCAPE);
  }
  if (isCoveredFromBase(C))
    return true;
  if (!Before || (Before->During != Now && !C.Object))
    return false;
  if (Before->Low <= C.Low && C.Anchor != C.Base)
    C.MayBeBelowBase = false;
  return !C.VariableSize && Before->Low <= C.Low && C.High <= Before->High;
}

bool Planner::joinOpenCheck(const Check &C) {
  Check *Earlier = C.isExact() ? Open.lookup(C.Anchor) : nullptr;
  if (!Earlier || Earlier->Base != C.Base)
    return false;
  Earlier->Members.push_back(C.Members.front());
  Earlier->Low = std::min(Earlier->Low, C.Low);
  Earlier->High = std::max(Earlier->High, C.High);
  Earlier->MayBeBelowBase |= C.MayBeBelowBase;
  return true;
}

/// The last place before the outermost loop that neither changes \p Base nor can end an object.
Instruction *Planner::hoistedPlace(const Value *Base, Instruction *Place) const {
  for (const Loop *L = Loops.getLoopFor(Place->getParent()); L; L = L->getParentLoop()) {
    BasicBlock *Above = Dominators[L->getHeader()]->getIDom()->getBlock();
    // The block above may be in a loop of its own, where the load would run more often.
    const Loop *AboveLoop = Loops.getLoopFor(Above);
    if (Periods.atTerminator(Above) != Now || !Dominators.dominates(Base, Above->getTerminator()))
      break;
    if (AboveLoop && !AboveLoop->contains(L) && !L->getLoopPredecessor())
      break;
    Place = Above->getTerminator();
  }
  return Place;
}

void Planner::noteDereference(const Check &C) {
  // Nothing is mapped this near to either end of the address space.
  constexpr int64_t Below = -4096;
  constexpr int64_t Above = 1 << 16;
  const BasicBlock *Here = C.place()->getParent();
  if (C.isExact() && C.Low > Below && C.Low < Above && !Dereferenced.find(C.Base, Here) &&
      std::cmp_less(Offsets.largestOffset(C.Anchor, C.Base), Above - C.Low))
    Dereferenced.add(C.Base, Here, C.place());
}

/// Whether \p Base is known to be an address at \p Place, which dominates \p Here.
bool Planner::hasShadow(const Value *Base, const Instruction &Place, const BasicBlock *Here) {
  if (isa<GlobalValue>(Base) || isLocalStart(Base))
    return true;
  const Instruction *const *Access = Dereferenced.find(Base, Here);
  return Access && Dominators.dominates((*Access)->getParent(), Place.getParent());
}

/// Null unless a small loop takes its base from a table, and always the same element from that.
Instruction *Planner::placeForLookAhead(const Check &C) const {
  constexpr unsigned MostBlocks = 8;
  const Loop *L = Loops.getLoopFor(C.place()->getParent());
  const auto *Inner = dyn_cast<LoadInst>(C.Base);
  const auto *Table = Inner ? dyn_cast<GetElementPtrInst>(Inner->getPointerOperand()) : nullptr;
  const auto *Element = dyn_cast<GetElementPtrInst>(C.Anchor);
  if (!L || L->getNumBlocks() > MostBlocks || !Table || !L->contains(Table) || !Element ||
      Element->getPointerOperand() != Inner || Element->getNumIndices() != 1 || !C.isExact() ||
      F.hasOptNone())
    return nullptr;
  Instruction *Place = hoistedPlace(Element->getOperand(1), C.place());
  return Place == C.place() ? nullptr : Place;
}

void Planner::chooseEnd(Check &C) {
  // A few bytes below the base, the end found at the address settles both bounds with one load.
  // A longer step could clear a local's tag and find unknown memory, whose end passes anything.
  if (C.Anchor == C.Base && C.Low < 0 && C.Low >= -SCC_GRANULE && C.isExact())
    return;

  BasicBlock *Here = C.place()->getParent();
  const LoadedEnd *Earlier = Loaded.find(C.Base, Here);
  if (Earlier && Earlier->During == Now) {
    C.End = Earlier->Load;
    C.End->IsKept = true;
  } else {
    Instruction *Place = F.hasOptNone() ? C.place() : hoistedPlace(C.Base, C.place());
    C.End = &Plan.Ends.emplace_back(C.Base, Place, !hasShadow(C.Base, *Place, Here));
    C.End->IsKept = Place != C.place();
    C.End->LookAheadBefore = C.End->IsKept ? nullptr : placeForLookAhead(C);
    // Another check may start below the address that is looked up.
    if (!C.End->LookAheadBefore)
      Loaded.add(C.Base, Place->getParent(), {Now, C.End});
  }

  const Loop *L = Loops.getLoopFor(Here);
  C.IsHoisted = L && !L->contains(C.End->Before) && !F.hasOptNone();
  Counts.Hoisted += C.IsHoisted;
}

/// `-stride`, `~i` or `-3 * stride`.
static bool looksNegative(const Value *Index) {
  using namespace PatternMatch;
  const Value *Inner = nullptr;
  while (match(Index, m_CombineOr(m_SExt(m_Value(Inner)), m_Shl(m_Value(Inner), m_Constant()))))
    Index = Inner;
  return match(Index, m_CombineOr(m_Neg(m_Value()), m_Not(m_Value()))) ||
         match(Index, m_Mul(m_Value(), m_Negative()));
}

static bool subtractsIndex(const Value *Address) {
  const auto *Step = dyn_cast<GetElementPtrInst>(Address);
  return Step && Step->getNumIndices() == 1 && looksNegative(Step->getOperand(1));
}

void Planner::plan(const Access &A) {
  Value *Base = Bases.baseOf(A.Origin ? A.Origin : A.Address);
  if (A.Use >= SCC_ESCAPE && Base == A.Address)
    return;
  ++(A.Use >= SCC_ESCAPE ? Counts.Escapes : Counts.Accesses);

  int64_t Offset = 0;
  Value *Anchor = Offsets.anchorOf(A.Address, Base, Offset);
  Check C{Base, Anchor, {{A, Offset}}, Offset, Offset};
  constexpr unsigned MostSizeBits = 40;
  if (const auto *Size = dyn_cast<ConstantInt>(A.Size);
      Size && Size->getValue().isIntN(MostSizeBits))
    C.High += Size->getSExtValue();
  else
    C.VariableSize = A.Size;
  C.Object = constantBound(Base, F.getDataLayout(), Anchor != Base || C.VariableSize);
  if (needsNoCheck(C)) {
    ++Counts.Proved;
    return;
  }

  noteDereference(C);
  C.MayBeBelowBase = Offset < 0 || Offsets.largestOffset(Anchor, Base) == Unbounded;
  const BasicBlock *Here = A.At->getParent();
  if (isCovered(C)) {
    ++Counts.Merged;
    return;
  }
  if (C.isExact()) {
    const Coverage *Before = Covered.find(Anchor, Here);
    const bool Extends = Before && Before->During == Now;
    Covered.add(Anchor, Here,
                {Now, Extends ? std::min(Before->Low, C.Low) : C.Low,
                 Extends ? std::max(Before->High, C.High) : C.High});
  } else if (isEscape(C)) {
    Escaped.add(Anchor, Here, C.Low);
  }
  if (!isEscape(C) && OfLoops.InRange.contains(A.At)) {
    ++Counts.Hoisted;
    return;
  }
  if (joinOpenCheck(C)) {
    ++Counts.Merged;
    return;
  }

  C.InLoop = Loops.getLoopFor(Here) != nullptr;
  C.IsLikelyBelowBase = Anchor == Base || subtractsIndex(Anchor);
  C.OnlyAmongPools = stepsBackIntoGap(C);
  if (!C.Object && !C.OnlyAmongPools)
    chooseEnd(C);
  Check &Added = Plan.Checks.emplace_back(std::move(C));
  if (Added.End && !Added.VariableSize) {
    Check *First = FirstSibling.try_emplace({Added.End, Anchor}, &Added).first->second;
    if (First != &Added)
      First->HasSiblings = Added.HasSiblings = true;
  }
  if (Added.isExact())
    Open[Anchor] = &Added;
  ++Counts.Emitted;
}

/// A check that is made early must not report an access that would never have run, nor get ahead of
/// output or a signal handler.
static bool mayDivertControl(const Instruction &I) {
  if (I.isVolatile() && !isOurs(I))
    return true;
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && !(isa<IntrinsicInst>(Call) && Call->willReturn());
}

void Planner::planBlock(BasicBlock &Block,
                        const DenseMap<Instruction *, SmallVector<Access, 1>> &Accesses) {
  Now = Periods.onEntry(&Block);
  Open.shrink_and_clear();
  for (Instruction &I : Block) {
    if (const auto Found = Accesses.find(&I); Found != Accesses.end())
      for (const Access &A : Found->second)
        plan(A);
    const bool IsBarrier = Known.isBarrier(I);
    if (IsBarrier)
      Now = &I;
    if (!Open.empty() && (IsBarrier || mayDivertControl(I)))
      Open.shrink_and_clear();
  }
}

CheckPlan Planner::run() {
  SmallVector<Access> Found;
  for (Instruction &I : instructions(F)) {
    findAccesses(I, Found);
    findEscapes(I, Bases, Found);
    if (auto *Load = dyn_cast<LoadInst>(&I); Load && !OfLoops.InRange.contains(Load))
      findLaterAccesses(*Load, Dominators, Periods, Known, Found);
  }
  DenseMap<Instruction *, SmallVector<Access, 1>> Accesses;
  for (const Access &A : Found)
    Accesses[A.At].push_back(A);

  Dominators.updateDFSNumbers();
  for (const DomTreeNode *Node : depth_first(Dominators.getRootNode()))
    planBlock(*Node->getBlock(), Accesses);
  chooseLimits(Plan, OfLoops);
  return std::move(Plan);
}

CheckPlan scc::planChecks(Function &F, BaseFinder &Bases, const Barriers &Known,
                          const ParameterRooms &Rooms, const LoopFacts &OfLoops,
                          CheckCounts &Counts) {
  return Planner(F, Bases, Known, Rooms, OfLoops, Counts).run();
}
