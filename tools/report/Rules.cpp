#include "Rules.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace scc::report;

static std::optional<Rule> findRule(StringRef Name) {
  static constexpr Rule Rules[] = {
  // NOLINT(modernize-avoid-c-arrays): the rows give its size.
#define SCC_KIND(Value, Name, Weakness, Meaning, Cure) {Meaning, Cure, Name},
#include "report/kinds.def"
  };
  const auto *Found = find_if(Rules, [&](const Rule &R) { return R.SuppressedAs == Name; });
  return Found == std::end(Rules) ? std::nullopt : std::optional(*Found);
}

Rule scc::report::ruleFor(StringRef Kind) {
  const bool IsSignal = is_contained({"SEGV", "BUS", "FPE", "ILL", "TRAP", "ABRT"}, Kind);
  std::optional<Rule> Found = findRule(IsSignal ? "signal" : Kind);
  // These follow the name of a function.
  if (!Found && (Kind.ends_with("-param-overlap") || Kind.contains("alloc")))
    Found = findRule(Kind.split('-').second);
  if (!Found)
    return {"The program did something that C or C++ leaves undefined.",
            "The message says what happened, and the stack says where.", ""};
  if (IsSignal || Kind == "stack-overflow")
    Found->SuppressedAs = "";
  if (Kind == "memory-leak")
    Found->SuppressedAs = "leak";
  return *Found;
}

StringRef scc::report::meaningOfGiveUp(StringRef Reason) {
  return StringSwitch<StringRef>(Reason)
#define SCC_GIVE_UP(Value, Stage, Name, Meaning) .Case(Name, Meaning)
#include "scc/give_ups.def"
      .Default("");
}
