// What is checked of an array member without -fscc-fields: only what names the member on the spot.
//
//   palette->red[i]          grid->cells[row][column]          strcpy(account->name, text)
#include "CheckIndexes.h"
#include "IndexChecks.h"
#include "LoopLimits.h"
#include "Members.h"
#include "analysis/Objects.h"
#include "libcalls/LibcCall.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;
using annotation::Member;

namespace {

class MemberPlanner {
public:
  MemberPlanner(Instruction &Start, Member Facts, ElementUses &Uses, LoopLimits &Loops,
                PlannedChecks &Planned)
      : Start(Start), Facts(std::move(Facts)), Uses(Uses), Loops(Loops), Planned(Planned) {}

  void planSubscripts(Value &Array);
  void planStringCalls(Value &Pointer, bool IsAtStart);

private:
  uint64_t strideOf(const GetElementPtrInst *Step) const {
    return Start.getDataLayout().getTypeAllocSize(Step->getResultElementType());
  }
  uint64_t bytesAllowedAt(const Instruction &Use);
  void planElement();

  Instruction &Start;
  Member Facts;
  ElementUses &Uses;
  LoopLimits &Loops;
  PlannedChecks &Planned;
  /// Those that lead from the member to where the search is.
  SmallVector<GetElementPtrInst *, 2> Subscripts;
};

} // namespace

/// Null for any other user. An array that decays to a pointer looks like its element 0.
static GetElementPtrInst *asSubscript(User *U) {
  auto *Step = dyn_cast<GetElementPtrInst>(U);
  const auto *First = Step ? dyn_cast<ConstantInt>(Step->getOperand(1)) : nullptr;
  return First && First->isZero() && Step->getNumIndices() == 2 &&
                 Step->getSourceElementType()->isArrayTy()
             ? Step
             : nullptr;
}

/// One loop may go on through the arrays that follow, if it is written to stop where one of them does.
uint64_t MemberPlanner::bytesAllowedAt(const Instruction &Use) {
  uint64_t Allowed = Facts.Size;
  if (!Facts.RunEnds.empty())
    for (const Value *Trips : Loops.around(Use, /*OnlyConstants=*/true))
      for (const GetElementPtrInst *Step : Subscripts)
        if (const uint64_t Length = cast<ConstantInt>(Trips)->getLimitedValue() * strideOf(Step);
            is_contained(Facts.RunEnds, Length))
          Allowed = std::max(Allowed, Length);
  return Allowed;
}

/// Programs run from one row into the next on purpose, so rows are counted through.
void MemberPlanner::planElement() {
  GetElementPtrInst &Element = *Subscripts.back();
  const uint64_t Size = strideOf(&Element);
  if (Size == 0 || all_of(Subscripts, [](const GetElementPtrInst *Step) {
        const auto *Index = dyn_cast<ConstantInt>(Step->getOperand(2));
        return Index && Index->getValue().ult(Step->getSourceElementType()->getArrayNumElements());
      }))
    return;
  SmallVector<std::pair<WeakTrackingVH, uint64_t>, 2> Terms;
  for (const GetElementPtrInst *Step : Subscripts)
    Terms.emplace_back(Step->getOperand(2), strideOf(Step) / Size);
  Constant *Described = createBound(*Start.getModule(), Size, SCC_BOUND_FIELD, Facts.Name);
  for (const ElementUse &Use :
       Uses.ofSubscript(Element, {Size, Element.getResultElementType()->isStructTy()}))
    Planned.emplace_back([=, First = &Start, Count = bytesAllowedAt(*Use.At) / Size] {
      Builder B(Use.At);
      Value *Index = nullptr;
      for (const auto &[Subscript, Scale] : Terms) {
        Value *Term = B.CreateSExtOrTrunc(Subscript, B.getInt64Ty());
        Term = Scale == 1 ? Term : B.CreateMul(Term, B.getInt64(Scale));
        Index = Index ? B.CreateAdd(Index, Term) : Term;
      }
      IndexCheck{First, Index, B.getInt64(Count), Described}.emit(B, Use.Use);
    });
}

void MemberPlanner::planSubscripts(Value &Array) {
  for (User *U : Array.users()) {
    GetElementPtrInst *Step = asSubscript(U);
    if (!Step)
      continue;
    Subscripts.push_back(Step);
    if (Step->getResultElementType()->isArrayTy())
      planSubscripts(*Step);
    else
      planElement();
    Subscripts.pop_back();
  }
}

/// These are what _FORTIFY_SOURCE=2 holds to a member, so programs that distributions build agree. Programs do
/// clear, copy and read several members as one, with the functions that take bytes.
static bool writesString(StringRef Name) {
  return is_contained({"strcpy", "stpcpy", "strncpy", "stpncpy", "strcat", "strncat", "strlcpy",
                       "strlcat", "sprintf", "vsprintf", "snprintf", "vsnprintf", "wcscpy",
                       "wcsncpy", "wcscat", "wcsncat"},
                      Name);
}

/// As in `snprintf(name, sizeof name, ...)` and `strcpy(name, "none")`.
static bool surelyFits(const CallBase &Call, StringRef Name, uint64_t Room) {
  StringRef Text;
  if (Name == "strcpy")
    return getConstantStringInfo(Call.getArgOperand(1), Text) && Text.size() < Room;
  const auto *Limit = dyn_cast<ConstantInt>(Call.getArgOperand(Name == "strncpy" ? 2 : 1));
  return is_contained({"strncpy", "snprintf", "vsnprintf"}, Name) && Limit &&
         Limit->getValue().ule(Room);
}

void MemberPlanner::planStringCalls(Value &Pointer, bool IsAtStart) {
  for (const Use &U : Pointer.uses()) {
    if (auto *Step = dyn_cast<GetElementPtrInst>(U.getUser());
        Step && !Step->getSourceElementType()->isStructTy())
      planStringCalls(*Step, IsAtStart && Step->hasAllZeroIndices());
    auto *Call = dyn_cast<CallBase>(U.getUser());
    std::optional<libc::Match> Found =
        Call && U.getOperandNo() == 0 ? libc::findMatch(*Call) : std::nullopt;
    if (!Found || !writesString(Found->Name) || Found->IsFortified ||
        (IsAtStart && surelyFits(*Call, Found->Name, Facts.Size)))
      continue;
    StringRef Literal;
    if (Facts.Traits & Member::IsInTextRecord &&
        getConstantStringInfo(Call->getArgOperand(1), Literal))
      continue;
    Constant *Bound = createBound(*Start.getModule(), Facts.Size, SCC_BOUND_MEMBER, Facts.Name);
    Planned.emplace_back([Call, Bound, Match = std::move(*Found), First = &Start]() mutable {
      gatherStaticAllocas(*Call->getFunction());
      dropNeedlessChecks(*Call, Match);
      // The usual checks of the other arguments come later, with their bases.
      checkBesideCall(*Call, Match, [&](Builder &B, Value *Argument) {
        return createBoundedBase(
            B, First,
            Argument == Call->getArgOperand(0) ? Bound : Constant::getNullValue(B.getPtrTy()));
      });
    });
  }
}

void scc::planMemberChecks(Function &F, ElementUses &Uses, PlannedChecks &Planned) {
  LoopLimits Loops(F);
  for (Instruction &I : instructions(F)) {
    std::optional<Member> Facts = memberAt(I);
    if (!Facts || !(Facts->Traits & Member::BoundsSubscripts))
      continue;
    MemberPlanner Planner(I, std::move(*Facts), Uses, Loops, Planned);
    Planner.planSubscripts(I);
    Planner.planStringCalls(I, /*IsAtStart=*/true);
  }
}
