#include "Location.h"

#include "Record.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace scc::report;

/// Takes a trailing `(MODULE+0xOFFSET)` off \p Text, and whatever follows that.
static void takeModule(StringRef &Text, Location &Where) {
  const size_t End = Text.rfind("+0x");
  if (End == StringRef::npos)
    return;
  const size_t Start = Text.starts_with("(/") ? 0 : Text.take_front(End).rfind(" (") + 1;
  Where.Module = Text.slice(Start + 1, End);
  Text.substr(End + 3).consumeInteger(16, Where.Offset);
  Text = Text.take_front(Start).rtrim();
}

/// Reads `FILE`, `FILE:LINE` or `FILE:LINE:COLUMN`.
static void parsePosition(StringRef Text, Location &Where) {
  for (unsigned Number = 0; !Where.Column && !Text.rsplit(':').second.getAsInteger(10, Number);) {
    Where.Column = std::exchange(Where.Line, Number);
    Text = Text.rsplit(':').first;
  }
  Where.File = Text;
}

/// In `FUNCTION FILE` both may hold spaces: `void f<a, b>(int) const my src/a.cpp`.
static size_t endOfFunction(StringRef Text) {
  if (const size_t BeforeRoot = Text.find(" /"); BeforeRoot != StringRef::npos)
    return BeforeRoot;
  int Depth = 0;
  bool HasParameters = false;
  for (auto [At, C] : enumerate(Text)) {
    const StringRef Before = Text.take_front(At);
    if (Before.rtrim("<>=-").ends_with("operator") && C != '(' && C != '[' && Depth == 0 &&
        (C != ' ' || Before.ends_with("operator")))
      continue;
    Depth += StringRef("(<[{").count(C) - StringRef(")>]}").count(C);
    HasParameters |= C == ')' && Depth == 0;
    const StringRef Rest = Text.substr(At + 1);
    if (C == ' ' && Depth == 0 && (HasParameters || !Rest.contains('(')) &&
        !is_contained({"const", "volatile", "&", "&&", "[clone"}, Rest.split(' ').first))
      return At;
  }
  return Text.size();
}

Location scc::report::parseFrame(StringRef Text) {
  Location Where;
  Text = Text.ltrim().split(' ').second.split(' ').second.trim();
  takeModule(Text, Where);
  if (Text.consume_front("in ")) {
    Where.Function = Text.take_front(endOfFunction(Text));
    Text = Text.substr(Where.Function.size()).ltrim();
  }
  if (!Text.starts_with("("))
    parsePosition(Text, Where);
  return Where;
}

Location scc::report::parsePlace(StringRef Text) {
  Location Where;
  // A folder's name may hold " in " too.
  if (const size_t Split = Text.rfind(" in "); Split != StringRef::npos) {
    Location Whole;
    parsePosition(Text, Whole);
    if (Whole.Line)
      return Whole;
    Where.Function = Text.substr(Split + 4);
    Text = Text.take_front(Split);
  }
  takeModule(Text, Where);
  if (!Text.starts_with("("))
    parsePosition(Text, Where);
  return Where;
}

std::string scc::report::describe(const Location &Where) {
  std::string Text = !Where.File.empty()     ? projectPathOf(Where.File)
                     : !Where.Module.empty() ? inModule(Where.Module, Where.Offset)
                                             : "(no place)";
  if (Where.Line)
    Text += ":" + utostr(Where.Line) + (Where.Column ? ":" + utostr(Where.Column) : "");
  return Where.Function.empty() ? Text : Text + " in " + Where.Function.str();
}

StringRef scc::report::localPathOf(StringRef File) {
  while (!File.empty() && !sys::fs::is_regular_file(File))
    File = File.split('/').second;
  return File;
}

static std::string withoutDots(StringRef File) {
  SmallString<256> Path(File);
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return Path.str().str();
}

std::string scc::report::projectPathOf(StringRef File) {
  // The compiler may have known the folder by either name.
  static const std::array<SmallString<256>, 2> Roots = [] {
    std::array<SmallString<256>, 2> Names;
    if (sys::fs::current_path(Names[0]) || sys::fs::real_path(".", Names[1]))
      Names.fill(StringRef("/"));
    return Names;
  }();
  std::string Path = withoutDots(File);
  for (const StringRef Root : Roots)
    if (StringRef Rest = Path; Rest.consume_front(Root) && Rest.consume_front("/"))
      return Rest.str();
  return Path;
}

Nearness scc::report::nearnessOf(const Location &Where) {
  if (Where.File.empty())
    return Nearness::WithoutFile;
  const std::string Plain = withoutDots(Where.File);
  const StringRef Path = Plain;
  if (Path.starts_with("/usr/include/") || Path.contains("/include/c++/") ||
      Path.contains("/lib/clang/"))
    return Nearness::InSystem;
  // A distribution's libraries are built with relative paths too.
  const bool IsInProject =
      Path.starts_with("/") ? projectPathOf(Path) != Path : sys::fs::exists(Path);
  return IsInProject ? Nearness::InProject : Nearness::Elsewhere;
}

const Location *scc::report::nearestOf(ArrayRef<Location> Stack) {
  const Location *Nearest = nullptr;
  Nearness Best = Nearness::WithoutFile;
  for (const Location &Frame : Stack) {
    if (const Nearness This = nearnessOf(Frame); !Nearest || This < Best)
      std::tie(Nearest, Best) = std::pair(&Frame, This);
    if (Best == Nearness::InProject)
      break;
  }
  return Nearest;
}
