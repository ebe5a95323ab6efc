#include "Fingerprint.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <map>

using namespace llvm;
using namespace scc;
using namespace scc::report;

std::string scc::report::plainNameOf(StringRef Function) {
  std::string Name;
  int Depth = 0;
  for (StringRef Rest = Function; !Rest.empty(); Rest = Rest.substr(1)) {
    if (!Depth && StringRef(Name).ends_with("operator") && !isAlnum(Rest.front())) {
      Name += Rest.starts_with("()") ? "()" : Rest.take_front(Rest.find('(')).trim();
      break;
    }
    const char C = Rest.front();
    if (!Depth && (C == '.' || (C == ' ' && !Rest.contains('(') && Function.contains('('))))
      break; // A suffix of the optimiser's, or a qualifier.
    if (!Depth && (C == ' ' || C == '*' || C == '&'))
      Name.clear(); // That was the result's type.
    else if (StringRef("(<[{").contains(C))
      ++Depth;
    else if (StringRef(")>]}").contains(C))
      Depth -= Depth > 0;
    else if (!Depth && !(isDigit(C) && StringRef(Name).ends_with("$_"))) // Lambdas are numbered.
      Name += C;
    if (C == ')' && !Depth && !Rest.contains("::"))
      break;
  }
  return StringRef(Name).ltrim(':').str();
}

static bool isInSystemLibrary(const Location &Where) {
  return Where.Module.starts_with("/lib") || Where.Module.starts_with("/usr/lib");
}

/// Lower is likelier to be the project's code. Unlike nearnessOf, it is the same from any folder.
static int distanceOf(const Location &Where) {
  if (isInSystemLibrary(Where) || nearnessOf(Where) == Nearness::InSystem)
    return 3;
  if (Where.File.empty())
    return Where.Function.empty() && Where.Module.empty() ? 3 : 2;
  return Where.File.starts_with("/") || Where.Source.Hash ? 0 : 1;
}

static const Location *firstOwnFrame(ArrayRef<Location> Stack) {
  return Stack.empty() ? nullptr : std::ranges::min_element(Stack, {}, distanceOf);
}

static const Location *callerOf(const Location *Frame, ArrayRef<Location> Stack) {
  const Location *Caller = firstOwnFrame({Frame + 1, Stack.end()});
  return Caller && distanceOf(*Caller) <= distanceOf(*Frame) ? Caller : nullptr;
}

/// \p Traits are those that a short function needs, if its name does not give it away.
static const Location *pastAllocators(ArrayRef<Location> Stack, unsigned Traits) {
  const auto WrapsAllocator = [&](const Location &Where) {
    if (!Where.Source.Hash || Where.Source.has(Statement::ReturnsPointer))
      if (StringRef(plainNameOf(Where.Function)).contains_insensitive("alloc"))
        return true;
    return Where.Source.has(Traits | Statement::InShortFunction | Statement::ReturnsPointer);
  };
  const Location *Frame = firstOwnFrame(Stack);
  while (Frame && WrapsAllocator(*Frame) && callerOf(Frame, Stack))
    Frame = callerOf(Frame, Stack);
  return Frame;
}

static bool namesTest(StringRef Name) {
  return Name.starts_with_insensitive("test") || Name.contains_insensitive("_test") ||
         Name.contains_insensitive("-test") || Name.contains("Test");
}

static bool isInTestFile(const Location &Where) {
  const std::string Path = projectPathOf(Where.File);
  const StringRef Folder = sys::path::filename(sys::path::parent_path(Path));
  return namesTest(sys::path::filename(Path)) || Folder == "test" || Folder == "tests";
}

/// A thousand tests may each make an object, and hand it to the one faulty function.
static bool isTestOf(const Location &Origin, const Location &Site) {
  return (isInTestFile(Origin) && !isInTestFile(Site)) ||
         (namesTest(plainNameOf(Origin.Function)) && !namesTest(plainNameOf(Site.Function)));
}

/// A stack runs out at any step of a recursion, so this takes the first of them by name.
static const Location *recursionIn(ArrayRef<Location> Stack) {
  constexpr unsigned FewestRounds = 3;
  std::map<StringRef, unsigned> Rounds;
  for (const Location &Frame : Stack)
    Rounds[Frame.Function] += !Frame.Function.empty();
  for (const auto &Each : Rounds)
    if (Each.second >= FewestRounds)
      return find_if(Stack, [&](const Location &Frame) { return Frame.Function == Each.first; });
  return firstOwnFrame(Stack);
}

Blame scc::report::blameOf(const Report &R) {
  if (R.Stack.empty())
    return {};
  if (R.Kind == "stack-overflow")
    return {recursionIn(R.Stack)};
  if (R.Kind == LeakKind) { // A function that returns the block leaves the freeing to its caller.
    const Location *Site = pastAllocators(R.Stack, 0);
    return {Site, callerOf(Site, R.Stack), Site->Source.has(Statement::ReturnsPointer)};
  }
  const Location *Site = firstOwnFrame(R.Stack);
  return {Site, pastAllocators(R.Origin, Statement::HasParameters),
          Site->Source.isInHelper(Site->Function)};
}

static std::string asWord(StringRef Text) {
  std::string Word;
  for (const char C : Text)
    Word += isSpace(C) || C == '%' || C == '#' ? "%" + toHex(StringRef(&C, 1)) : std::string(1, C);
  return Word.empty() ? "-" : Word;
}

Fingerprint Fingerprint::of(const Report &R, const Blame &B) {
  const Location Site = B.Site ? *B.Site : Location();
  Fingerprint F{
      asWord(R.Kind), asWord(sys::path::filename(Site.File.empty() ? Site.Module : Site.File)),
      asWord(plainNameOf(Site.Function)), "-", R.Kind == "stack-overflow" ? 0 : Site.Source.Hash};
  // With neither a name nor a statement, all that is left is the very place.
  if (Site.Function.empty() && !F.Statement)
    F.Statement = Site.Line ? Site.Line : static_cast<uint32_t>(Site.Offset);
  if (!B.IsHelper || (B.Origin && isTestOf(*B.Origin, Site)))
    return F;
  const std::string Maker = B.Origin ? plainNameOf(B.Origin->Function) : "";
  F.Origin = asWord(Maker + (Maker.empty() || R.Object.empty() ? "" : ":") + demangle(R.Object));
  F.OriginStatement = B.Origin && R.Object.empty() ? B.Origin->Source.Hash : 0;
  return F;
}

std::string Fingerprint::line() const {
  return formatv("{0} {1} {2:x-8}/{3:x-8}", site(), Origin, Statement, OriginStatement);
}

std::optional<Fingerprint> Fingerprint::parse(StringRef Line) {
  SmallVector<StringRef> Words;
  SplitString(Line, Words);
  if (Words.size() != 5)
    return std::nullopt;
  Fingerprint F{Words[0].str(), Words[1].str(), Words[2].str(), Words[3].str()};
  const auto [First, Second] = Words[4].split('/');
  if (First.size() != 8 || Second.size() != 8 || First.getAsInteger(16, F.Statement) ||
      Second.getAsInteger(16, F.OriginStatement))
    return std::nullopt;
  return F;
}

std::string Fingerprint::digest() const { return formatv("{0:x-16}", xxh3_64bits(line())); }

bool Fingerprint::matches(const Fingerprint &Other) const {
  const auto Agree = [](uint32_t A, uint32_t B) { return A == B || !A || !B; };
  // Without its statement, there was no telling whether the site is a helper.
  const bool MayLackOrigin =
      (!Statement || !Other.Statement) && (Origin == "-" || Other.Origin == "-");
  return site() == Other.site() && Agree(Statement, Other.Statement) &&
         (Origin == Other.Origin || MayLackOrigin) && Agree(OriginStatement, Other.OriginStatement);
}
