#include "Suppression.h"

#include "Rules.h"

#include "llvm/Support/Path.h"

using namespace llvm;
using namespace scc::report;

Suppression::Suppression(const Report &R, const Blame &B) {
  if (!B.Site)
    return;
  Kind = ruleFor(R.Kind).SuppressedAs;
  Module = sys::path::filename(B.Site->Module);
  Function = B.Site->Function;
  Line = B.Site->Line;
  IsInnermost = B.Site == R.Stack.data();
  // Otherwise a survey hears of only the first caller and object.
  if (!B.IsHelper && R.Kind != LeakKind)
    return;
  // main's caller is libc's business.
  if (B.Site != &R.Stack.back() && Function != "main")
    Caller = B.Site[1].Function;
  if (B.Origin && R.Kind != LeakKind)
    Origin = B.Origin->Function;
  Object = R.Object;
}

void Suppression::widen(const Suppression &Other) {
  HasInstances |= Function != Other.Function;
  IsInnermost &= Other.IsInnermost;
  Line = Line == Other.Line ? Line : 0;
  for (const auto Part : {&Suppression::Caller, &Suppression::Origin, &Suppression::Object})
    if (this->*Part != Other.*Part)
      this->*Part = "";
}

/// A long name in a log has `...` for what was left out of it.
static std::string exactly(StringRef Name) {
  const size_t Gap = Name.find("...");
  return "^" + Name.take_front(Gap).str() + (Gap == StringRef::npos ? "$" : "");
}

void Suppression::print(raw_ostream &Out, bool NamesLine) const {
  if (Kind.empty() || (Function.empty() && Module.empty())) {
    Out << "# This one cannot be suppressed.\n";
    return;
  }
  Out << Kind << ':';
  if (Function.empty()) {
    Out << '/' << Module << "$\n";
  } else if (HasInstances) { // Of a template, whose arguments may follow each part of the name.
    for (const char C : plainNameOf(Function))
      Out << (C == ':' ? '*' : C);
    Out << '\n';
  } else {
    Out << exactly(Function) << '\n';
  }
  if (IsInnermost)
    Out << "  in-frame:0\n";
  if (NamesLine && Line)
    Out << "  on-line:" << Line << '\n';
  for (const auto &[Condition, Name] :
       {std::pair("called-from", Caller), {"allocated-in", Origin}, {"object", Object}})
    if (!Name.empty())
      Out << "  " << Condition << ':' << exactly(Name) << '\n';
}
