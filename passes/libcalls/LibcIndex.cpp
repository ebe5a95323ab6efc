#include "LibcIndex.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/VersionTuple.h"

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

static constexpr VersionTuple Glibc(__GLIBC__, __GLIBC_MINOR__);

namespace {

/// A module calls few of the functions, so an entry is only parsed when it is asked for.
class Table {
public:
  Table();
  SmallVector<const Entry *, 2> find(StringRef Name);
  [[nodiscard]] std::vector<StringRef> names(StringRef Clause) const;
  [[nodiscard]] bool isNewerThanGlibc(StringRef Name) const { return Newer.contains(Name); }
  [[nodiscard]] bool isHarmless(StringRef Symbol) const { return Harmless.contains(Symbol); }
  [[nodiscard]] bool isConfined(StringRef Symbol) const { return Confined.contains(Symbol); }

private:
  void read(StringRef Text, StringRef Namespace);
  void define(StringRef List, StringRef Prefix);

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
  /// The functions that the glibc which we are built for lacks.
  StringSet<> Newer;
  StringSet<> Harmless, Confined;
  /// Guards the parsing, since a linker may run the passes on several threads.
  std::mutex Lock;
};

} // namespace

Table::Table() {
  read(CText, "");
  read(CxxText, "std::");
}

/// "struct stat 144, dev_t 8"
void Table::define(StringRef List, StringRef Prefix) {
  for (const StringRef Each : split(List, ',')) {
    const auto [Name, Digits] = Each.trim().rsplit(' ');
    if (Digits.getAsInteger(0, Known[(Prefix + Name).str()]))
      report_fatal_error("in scc-clang's table of library functions: no value in '" + Each + "'");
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
    if (First == "size" || First == "const" || First == "used") {
      define(Rest, First == "used" ? "used " : "");
    } else if (First == "harmless" || First == "confined") {
      SmallVector<StringRef> Names;
      SplitString(Rest, Names);
      (First == "harmless" ? Harmless : Confined).insert(Names.begin(), Names.end());
    } else if (First != "include" && !First.starts_with("#")) {
      SmallVector<StringRef> Names;
      SplitString(Rest.split('(').first, Names);
      for (StringRef Name : Names) {
        const StringRef Prefix = Name.consume_front("::") ? "" : Namespace;
        const auto [Plain, Version] = Name.split('@');
        Index[(Prefix + Plain).str()].push_back({Item, nullptr});
        if (VersionTuple Since; !Since.tryParse(Version) && Since > Glibc)
          Newer.insert(Plain);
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

/// Those whose entry has \p Clause. This parses none.
std::vector<StringRef> Table::names(StringRef Clause) const {
  std::vector<StringRef> Names;
  for (const auto &Named : Index)
    if (any_of(Named.getValue(), [&](const Listing &Each) { return Each.Text.contains(Clause); }))
      Names.push_back(Named.getKey());
  sort(Names);
  return Names;
}

static Table &table() {
  static Table Functions;
  return Functions;
}

SmallVector<const Entry *, 2> scc::libc::entriesNamed(StringRef Name) { return table().find(Name); }

std::vector<std::string> scc::libc::interceptedSymbols() {
  std::vector<std::string> Symbols;
  for (const StringRef Name : table().names("; intercepted"))
    for (const std::string &Symbol : {Name.str(), ("__" + Name + "_chk").str()})
      if (isIntercepted(Symbol))
        Symbols.push_back(Symbol);
  return Symbols;
}

ArrayRef<const Entry *> scc::libc::primitiveEntries() {
  static const auto Entries = to_vector(map_range(
      table().names("; primitive"), [](StringRef Name) { return entriesNamed(Name).front(); }));
  return Entries;
}

bool scc::libc::isHarmless(StringRef Symbol) { return table().isHarmless(Symbol); }

bool scc::libc::isConfined(StringRef Symbol) { return table().isConfined(Symbol); }

bool scc::libc::consumeFortified(StringRef &Symbol) {
  return Symbol.starts_with("__") && Symbol.consume_back("_chk") && Symbol.consume_front("__");
}

StringRef scc::libc::nameInSource(StringRef Name) {
  for (const StringRef Prefix : {"__isoc99_", "__isoc23_"})
    Name.consume_front(Prefix);
  for (const StringRef Suffix : {"_unlocked", "64"})
    Name.consume_back(Suffix);
  return Name;
}

bool scc::libc::isIntercepted(StringRef Symbol) {
  // A configure script would take our definition for libc's. None asks for a reserved name.
  if (!Symbol.starts_with("__") && table().isNewerThanGlibc(Symbol))
    return false;
  const bool IsFortified = consumeFortified(Symbol);
  return any_of(entriesNamed(Symbol), [&](const Entry *E) {
    return E->IsIntercepted && (!IsFortified || E->hasFortifiedForm());
  });
}
