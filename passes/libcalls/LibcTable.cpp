#include "LibcTable.h"

#include "CxxCalls.h"
#include "support/Runtime.h"

#include "llvm/IR/InstrTypes.h"

using namespace llvm;
using namespace scc::libc;

bool scc::libc::fits(Parameter::Kind Kind, const Type *T) {
  if (Kind == Parameter::Pointer)
    return T->isPointerTy() && T->getPointerAddressSpace() == 0;
  return Kind == Parameter::Anything || T->isIntegerTy(Kind == Parameter::Long ? 64 : 32);
}

void Match::add(const Entry &E) {
  append_range(Checks, make_filter_range(E.Checks, [&](const Check &C) {
                 return IsFortified || !C.IsOnlyForFortified;
               }));
  append_range(Trackers, E.Trackers);
  append_range(Ignored, E.Ignored);
  append_range(Replacements, E.Replacements);
  if (E.Parameters.size() >= Parameters.size())
    Parameters = E.Parameters;
  IsPrimitive = E.IsPrimitive;
  IsUnwrapped = E.IsUnwrapped;
  IsOpaque |= E.IsOpaque;
}

/// Which of the call's arguments each parameter is, if the call has the prototype of \p E.
static std::optional<Match::PositionList> positionsIn(const CallBase &Call, const Entry &E,
                                                      bool IsFortified) {
  if (!fits(E.Result, Call.getType()) || (IsFortified && !E.hasFortifiedForm()))
    return std::nullopt;
  Match::PositionList Positions;
  unsigned Next = 0;
  for (const Parameter &P : E.Parameters) {
    if (P.IsFortified && !IsFortified)
      Positions.emplace_back();
    else if (Next < Call.arg_size() && fits(P.What, Call.getArgOperand(Next)->getType()))
      Positions.push_back(Next++);
    else
      return std::nullopt;
  }
  return Next == Call.arg_size() || E.IsVariadic ? std::optional(Positions) : std::nullopt;
}

bool scc::libc::fitsPlainForm(const Entry &E, const CallBase &Call) {
  return positionsIn(Call, E, /*IsFortified=*/false).has_value();
}

/// Adds \p E to \p Found if the call has its prototype.
static void tryEntry(const Entry &E, const CallBase &Call, Match &Found) {
  const std::optional<Match::PositionList> Positions = positionsIn(Call, E, Found.IsFortified);
  if (!Positions)
    return;
  if (Positions->size() >= Found.Positions.size()) {
    Found.Positions = *Positions;
    Found.FirstVararg = Positions->size() - count(*Positions, std::nullopt);
  }
  Found.add(E);
}

std::optional<Match> scc::libc::findMatch(const CallBase &Call) {
  const auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  if (!Callee || !Callee->isDeclarationForLinker() || Callee->isIntrinsic() ||
      Callee->hasFnAttribute(NamesakeAttribute))
    return std::nullopt;
  StringRef Name = GlobalValue::dropLLVMManglingEscape(Callee->getName());
  Match Found;
  if (Name.starts_with("_Z")) {
    Found = matchCxxCall(Call, Name);
  } else {
    Found.IsFortified = consumeFortified(Name);
    Found.Name = nameInSource(Name);
    for (const Entry *Each : entriesNamed(Name))
      tryEntry(*Each, Call, Found);
  }
  return Found.Checks.empty() && Found.Trackers.empty() ? std::nullopt
                                                        : std::optional(std::move(Found));
}
