#include "LibcTable.h"

#include "CxxCalls.h"
#include "support/Runtime.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstrTypes.h"

#include <scc/abi.h>

#include <mutex>

using namespace llvm;
using namespace scc::libc;

static constexpr StringLiteral CText =
#include "LibcTable.def"
    ;
static constexpr StringLiteral CxxText =
#include "CxxTable.def"
    ;

namespace {

/// A module calls few of the functions, so an entry is only parsed when it is asked for.
class Table {
public:
  Table();
  SmallVector<const Entry *, 2> find(StringRef Name);

private:
  void read(StringRef Text, StringRef Namespace);
  void define(StringRef List);

  Definitions Known{{"READ", SCC_READ},
                    {"WRITE", SCC_WRITE},
                    {"WIDE", SCC_WIDE},
                    {"APPENDS", SCC_APPENDS},
                    {"PADS", SCC_PADS},
                    {"FOLDS_CASE", SCC_FOLDS_CASE},
                    {"MAY_OVERLAP", SCC_MAY_OVERLAP}};
  struct Listing {
    StringRef Text;
    std::unique_ptr<Entry> Parsed;
  };
  StringMap<SmallVector<Listing, 1>> Index;
  /// Guards the parsing, since a linker may run the passes on several threads.
  std::mutex Lock;
};

} // namespace

Table::Table() {
  read(CText, "");
  read(CxxText, "std::");
}

/// "struct stat 144, dev_t 8"
void Table::define(StringRef List) {
  for (const StringRef Each : split(List, ',')) {
    const auto [Name, Digits] = Each.trim().rsplit(' ');
    if (Digits.getAsInteger(0, Known[Name]))
      reportFatalUsageError("in scc-clang's table of library functions: no value in '" + Each +
                            "'");
  }
}

void Table::read(StringRef Text, StringRef Namespace) {
  while (!(Text = Text.ltrim()).empty()) {
    size_t End = Text.find('\n');
    while (Text.substr(End).starts_with("\n "))
      End = Text.find('\n', End + 1);
    const StringRef Item = Text.take_front(End);
    Text = Text.substr(End);
    const auto [First, Rest] = getToken(Item);
    if (First == "size" || First == "const") {
      define(Rest);
    } else if (First != "include" && !First.starts_with("#")) {
      SmallVector<StringRef> Names;
      SplitString(Rest.split('(').first, Names);
      for (StringRef Name : Names) {
        const StringRef Prefix = Name.consume_front("::") ? "" : Namespace;
        Index[(Prefix + Name.split('@').first).str()].push_back({Item, nullptr});
      }
    }
  }
}

SmallVector<const Entry *, 2> Table::find(StringRef Name) {
  SmallVector<const Entry *, 2> Entries;
  const auto Found = Index.find(Name);
  if (Found == Index.end())
    return Entries;
  const std::scoped_lock Guard(Lock);
  for (Listing &Each : Found->second) {
    if (!Each.Parsed)
      Each.Parsed = std::make_unique<Entry>(parseEntry(Each.Text, Known));
    Entries.push_back(Each.Parsed.get());
  }
  return Entries;
}

SmallVector<const Entry *, 2> scc::libc::entriesNamed(StringRef Name) {
  static Table Functions;
  return Functions.find(Name);
}

bool scc::libc::fits(Parameter::Kind Kind, const Type *T) {
  if (Kind == Parameter::Pointer)
    return T->isPointerTy() && T->getPointerAddressSpace() == 0;
  return Kind == Parameter::Anything || T->isIntegerTy(Kind == Parameter::Long ? 64 : 32);
}

void Match::add(const Entry &E) {
  append_range(Checks, make_filter_range(E.Checks, [&](const Check &C) {
                 return IsFortified || !C.IsOnlyForFortified;
               }));
  append_range(Replacements, E.Replacements);
  if (E.Parameters.size() >= Parameters.size())
    Parameters = E.Parameters;
  IsPrimitive = E.IsPrimitive;
}

/// Adds \p E to \p Found if the call has its prototype.
static void tryEntry(const Entry &E, const CallBase &Call, Match &Found) {
  if (!fits(E.Result, Call.getType()) ||
      (Found.IsFortified && none_of(E.Parameters, [](Parameter P) { return P.IsFortified; })))
    return;
  decltype(Found.Positions) Positions;
  unsigned Next = 0;
  for (const Parameter P : E.Parameters) {
    if (P.IsFortified && !Found.IsFortified)
      Positions.emplace_back();
    else if (Next < Call.arg_size() && fits(P.What, Call.getArgOperand(Next)->getType()))
      Positions.push_back(Next++);
    else
      return;
  }
  if (Next != Call.arg_size() && !E.IsVariadic)
    return;
  if (Positions.size() >= Found.Positions.size()) {
    Found.Positions = Positions;
    Found.FirstVararg = Next;
  }
  Found.add(E);
}

/// The name that the source most likely used, where a header chose a variant for it.
static StringRef nameInSource(StringRef Name) {
  for (const StringRef Prefix : {"__isoc99_", "__isoc23_"})
    Name.consume_front(Prefix);
  for (const StringRef Suffix : {"_unlocked", "64"})
    Name.consume_back(Suffix);
  return Name;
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
    Found.IsFortified =
        Name.starts_with("__") && Name.consume_back("_chk") && Name.consume_front("__");
    Found.Name = nameInSource(Name);
    for (const Entry *Each : entriesNamed(Name))
      tryEntry(*Each, Call, Found);
  }
  return Found.Checks.empty() ? std::nullopt : std::optional(std::move(Found));
}
