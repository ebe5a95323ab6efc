#include "FusedChecks.h"

#include "Comparisons.h"
#include "SlowPathCalls.h"
#include "analysis/Offsets.h"
#include "support/Assembly.h"

#include "llvm/ADT/StringExtras.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

constexpr StringLiteral Back = ".Lscc_back${:uid}";
constexpr StringLiteral MayReach = ".Lscc_may_reach${:uid}";
constexpr StringLiteral Retry = ".Lscc_retry${:uid}";
constexpr StringLiteral Slow = ".Lscc_slow${:uid}";

namespace {

/// Shifts and sums are made inside the assembly. Left to the code generator, they would be shared
/// between checks and across calls, and hold registers that are worth more than they are.
class Fuser {
public:
  explicit Fuser(const Check &C) : C(C), B(C.place()) {}

  void compareWithConstant();
  void compareWithEndAtAddress();
  void compareWithEnd();
  void finish();

private:
  std::string newScratch() { return Code.scratch(Scratches++); }
  std::string anchorOperand();
  void jumpIf(CmpInst::Predicate Test, StringRef Left, StringRef Right, StringRef Label);
  void jumpIf(const Comparison &Failure, StringRef Label);
  void jumpIfBeyond(StringRef End, int64_t Reach, StringRef Label);
  void jumpIfBelowBase();
  void goOutOfLine();
  std::string loadEndAtAddress();
  void retryBelowBase(StringRef End);
  void retryAtAddress(StringRef End);
  void beginSlowCall();
  void endSlowCall(int64_t PushedOffset, const EntryPoint &Entry);
  void passAnchorToSlowPath();

  const Check &C;
  Builder B;
  Assembly Code;
  unsigned Scratches = 0;
  /// A register that the comparisons needed anyway, and that holds the anchor plus an offset.
  std::string Held;
  int64_t HeldOffset = 0;
};

} // namespace

static StringRef jumpFor(CmpInst::Predicate Test) {
  switch (Test) {
  case CmpInst::ICMP_EQ:
    return "je";
  case CmpInst::ICMP_SGT:
    return "jg";
  case CmpInst::ICMP_SGE:
    return "jge";
  case CmpInst::ICMP_SLT:
    return "jl";
  case CmpInst::ICMP_SLE:
    return "jle";
  case CmpInst::ICMP_ULE:
    return "jbe";
  case CmpInst::ICMP_UGT:
    return "ja";
  case CmpInst::ICMP_UGE:
    return "jae";
  default:
    llvm_unreachable("no check makes this comparison");
  }
}

void Fuser::jumpIf(CmpInst::Predicate Test, StringRef Left, StringRef Right, StringRef Label) {
  Code.add("cmpq " + Right + ", " + Left);
  Code.add(jumpFor(Test) + " " + Label);
}

void Fuser::jumpIf(const Comparison &Failure, StringRef Label) {
  const std::string Left = Code.inRegister(Failure.Left);
  jumpIf(Failure.Test, Left, Code.value(Failure.Right), Label);
}

/// The anchor as a memory operand. It gets no register of its own unless something needs one.
std::string Fuser::anchorOperand() {
  const std::optional<IndexedAddress> Element = asIndexedAddress(C.Anchor);
  if (!Element || C.Anchor == C.Base || (C.MayBeBelowBase && !isWholeElement(C)) ||
      cast<Instruction>(C.Anchor)->getParent() != C.place()->getParent())
    return "(" + Code.inRegister(C.Anchor) + ")";
  const std::string Pointer = Code.inRegister(Element->Pointer);
  return "(" + Pointer + "," + Code.inRegister(Element->Index) + "," + itostr(Element->Scale) + ")";
}

/// \p Reach counts from the anchor.
void Fuser::jumpIfBeyond(StringRef End, int64_t Reach, StringRef Label) {
  if (Reach == 0 || Reach == 1) {
    Held = Code.inRegister(C.Anchor);
  } else {
    Held = newScratch();
    HeldOffset = Reach;
    Code.add("lea " + Twine(Reach) + anchorOperand() + ", " + Held);
  }
  jumpIf(Reach == 1 ? CmpInst::ICMP_SGE : CmpInst::ICMP_SGT, Held, End, Label);
}

void Fuser::jumpIfBelowBase() {
  if (HeldOffset == C.High && isWholeElement(C)) {
    jumpIf(CmpInst::ICMP_SLE, Held, Code.inRegister(C.Base), Retry);
    return;
  }
  if (HeldOffset) // The last scratch register is free again.
    --Scratches;
  HeldOffset = std::min<int64_t>(C.Low, 0);
  Held = Code.inRegister(B.createAddress(C.Anchor, HeldOffset));
  jumpIf(CmpInst::ICMP_SLT, Held, Code.inRegister(C.Base), Retry);
}

void Fuser::goOutOfLine() {
  Code.add(Back + ":");
  Code.add(".subsection 1");
}

void Fuser::beginSlowCall() {
  Code.add(Slow + ":");
  Code.skipRedZone(*C.place()->getFunction());
  Code.add("push " + Code.inRegister(C.Base));
}

/// \p PushedOffset is how far beyond the anchor the last push lies.
void Fuser::endSlowCall(int64_t PushedOffset, const EntryPoint &Entry) {
  const Check::Member &Only = C.Members.front();
  const auto Size = cast<ConstantInt>(Only.Of.Size)->getSExtValue();
  // Most checks have the access's end at hand, and a word without an offset is three bytes shorter.
  const bool HasEnd =
      &Entry == &runtime::__scc_slow_from_aside && PushedOffset == Only.Offset + Size;
  pushSiteWord(Code, Only, HasEnd ? Only.Offset : PushedOffset);
  Code.call(HasEnd ? runtime::__scc_slow_until_aside : Entry);
}

void Fuser::passAnchorToSlowPath() {
  beginSlowCall();
  if (C.Anchor == C.Base && (HeldOffset != C.High || C.Low == 0)) {
    endSlowCall(0, runtime::__scc_slow_at_aside);
  } else {
    Code.add("push " + Held);
    endSlowCall(HeldOffset, runtime::__scc_slow_from_aside);
  }
}

void Fuser::finish() {
  // The runtime reads this jump to find the check, so the assembler must not pad it.
  Code.add(".byte 0xe9");
  Code.add(".long " + Back + "-.-4");
  Code.add(".subsection 0");
  Code.emit(B);
}

void Fuser::compareWithConstant() {
  const BoundTest Failure = leavesKnownObject(B, C);
  jumpIf(Failure, Slow);
  goOutOfLine();
  beginSlowCall();
  if (innerBaseOffset(C.Object->Size))
    Code.add("incq (%rsp)");
  // The address is worked out on the stack, so that it takes no register while all is well.
  Code.add("push " + Code.inRegister(Failure.Left));
  if (Failure.Scale > 1)
    Code.add("shlq $$" + Twine(Log2_64(Failure.Scale)) + ", (%rsp)");
  Code.add("add " + Code.inRegister(C.Base) + ", (%rsp)");
  endSlowCall(Failure.Offset, runtime::__scc_slow_from_aside);
}

/// The object at the lowest address must reach the base as well as the highest address.
void Fuser::compareWithEndAtAddress() {
  const std::string Granule = newScratch();
  Code.add("lea " + Twine(C.Low) + "(" + Code.inRegister(C.Base) + "), " + Granule);
  Code.add(granuleCode(Granule, /*Masked=*/false));
  jumpIfBeyond(entryOperand(Granule), std::max<int64_t>(C.High, 0), Slow);
  goOutOfLine();
  passAnchorToSlowPath();
}

std::string Fuser::loadEndAtAddress() {
  const std::string Entry = newScratch();
  Code.add("lea " + Twine(C.Low - HeldOffset) + "(" + Held + "), " + Entry);
  Code.add(granuleCode(Entry, /*Masked=*/true));
  Code.add("mov " + entryOperand(Entry) + ", " + Entry);
  return Entry;
}

/// An address below the base is in the same object if it has the same end.
void Fuser::retryBelowBase(StringRef End) {
  const std::string Entry = loadEndAtAddress();
  if (C.bias())
    Code.add("sub $$" + Twine(C.bias()) + ", " + Entry);
  jumpIf(CmpInst::ICMP_EQ, Entry, End, Back);
}

/// The assembly form of passesAtAddress.
void Fuser::retryAtAddress(StringRef End) {
  const std::string Entry = loadEndAtAddress();
  const std::string Base = Code.inRegister(C.Base);
  jumpIf(CmpInst::ICMP_EQ, Entry, End, MayReach);
  jumpIf(CmpInst::ICMP_EQ, Entry, Base, MayReach);
  jumpIf(CmpInst::ICMP_ULE, End, "$$" + itostr(SCC_LAST_CODE), Slow);
  jumpIf(CmpInst::ICMP_SLT, Base, End, Slow);
  Code.add(MayReach + ":");
  if (C.High != HeldOffset)
    Code.add("sub $$" + Twine(C.High - HeldOffset) + ", " + Entry);
  jumpIf(CmpInst::ICMP_SLE, Held, Entry, Back);
}

void Fuser::compareWithEnd() {
  Value *Kept = C.End->IsKept ? currentEnd(B, C) : nullptr;
  std::string Granule;
  if (!Kept) {
    Granule = newScratch();
    const std::string Base = Code.inRegister(C.Base);
    if (C.End->LookAhead)
      Code.add("lea (" + Base + "," + Code.inRegister(C.End->LookAhead) + "), " + Granule);
    else
      Code.add("mov " + Base + ", " + Granule);
    Code.add(granuleCode(Granule, C.End->Masked));
  }
  auto End = [&] { return Kept ? Code.inRegister(Kept) : entryOperand(Granule); };
  const StringRef IfBeyond = retriesAtAddress(C) ? Retry : Slow;
  if (C.HasSiblings) {
    jumpIf(isBeyond(B, C, Kept, C.bias()), IfBeyond);
    Held = Code.inRegister(C.Anchor);
  } else {
    jumpIfBeyond(End(), C.High - C.bias(), IfBeyond);
  }
  if (C.MayBeBelowBase)
    jumpIfBelowBase();

  goOutOfLine();
  if (C.MayBeBelowBase)
    Code.add(Retry + ":");
  if (retriesAtAddress(C)) {
    if (!Kept)
      Code.add("mov " + End() + ", " + Granule);
    retryAtAddress(Kept ? End() : Granule);
  } else if (C.MayBeBelowBase) {
    retryBelowBase(End());
  }
  passAnchorToSlowPath();
}

bool scc::canFuse(const Check &C) {
  return C.Members.size() == 1 && canPush(C, C.Members.front()) && !carriesOn(C) &&
         !C.comparesIndex() && !(C.End && C.MayBeBelowBase && C.IsLikelyBelowBase);
}

void scc::emitFusedCheck(const Check &C) {
  Fuser Emitter(C);
  if (C.Object)
    Emitter.compareWithConstant();
  else if (C.End)
    Emitter.compareWithEnd();
  else
    Emitter.compareWithEndAtAddress();
  Emitter.finish();
}
