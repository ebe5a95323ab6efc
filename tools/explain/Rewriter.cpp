#include "Rewriter.h"

#include "Picture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;
using namespace scc::explain;

constexpr StringLiteral NotePrefix = "@@ ";

/// Reads `(MODULE+0xOFFSET)`.
static bool parseLocation(StringRef Text, std::string &Module, uint64_t &Offset) {
  if (!Text.consume_front("(") || !Text.consume_back(")"))
    return false;
  const auto [Path, Number] = Text.rsplit("+0x");
  Module = Path.str();
  return !Number.getAsInteger(16, Offset);
}

static SmallVector<uint64_t> parseNumbers(StringRef Text) {
  SmallVector<uint64_t> Numbers;
  for (StringRef Word : split(Text, ' '))
    if (uint64_t Number = 0; !Word.getAsInteger(16, Number))
      Numbers.push_back(Number);
  return Numbers;
}

static bool isInStandardLibrary(const DILineInfo &Info, StringRef Module) {
  const StringRef Library = sys::path::filename(Module);
  return StringRef(Info.FileName).contains("/include/c++/") || Library.starts_with("libstdc++.") ||
         Library.starts_with("libc++.");
}

/// A distribution's libraries are built with relative paths.
static bool isInSystemHeader(const DILineInfo &Info) {
  SmallString<256> Path(Info.FileName);
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return Path.starts_with("/usr/include/") || Path.str().contains("/lib/clang/") ||
         Path.str().contains("/include/c++/") ||
         (sys::path::is_relative(Path) && !sys::fs::exists(Path));
}

/// Quoted symbols are the names of globals.
static std::string demangleQuoted(StringRef Line) {
  const size_t Start = Line.find("'_Z");
  const size_t End = Line.find('\'', Start + 1);
  if (Start == StringRef::npos || End == StringRef::npos)
    return Line.str();
  return (Line.take_front(Start + 1) + demangle(Line.slice(Start + 1, End)) + "'").str() +
         demangleQuoted(Line.drop_front(End + 1));
}

symbolize::LLVMSymbolizer::Options Rewriter::keepingMangledNames() {
  symbolize::LLVMSymbolizer::Options Options;
  Options.Demangle = false;
  return Options;
}

/// Innermost first, and never empty.
SmallVector<DILineInfo> Rewriter::lookUp(const Frame &F) {
  SmallVector<DILineInfo> Levels;
  if (Expected<DIInliningInfo> Info = Symbolizer.symbolizeInlinedCode(F.Module, {F.Offset}))
    for (unsigned Level = 0; Level < Info->getNumberOfFrames(); ++Level)
      Levels.push_back(Info->getFrame(Level));
  else
    consumeError(Info.takeError());
  if (Levels.empty())
    Levels.emplace_back();
  // A variant of a function (passes/follow/Variants.h) goes by the function's name.
  for (DILineInfo &Level : Levels)
    Level.FunctionName = StringRef(Level.FunctionName).split(".scc.").first.str();
  return Levels;
}

void Rewriter::flushFrame(const std::optional<Registers> &Known) {
  if (!Pending)
    return;
  const Frame F = *std::exchange(Pending, std::nullopt);
  const SmallVector<std::string> Values =
      Known ? Arguments.read(F.Module, F.Offset, *Known) : SmallVector<std::string>();
  const SmallVector<DILineInfo> Levels = lookUp(F);
  if (WritesNotes)
    Notes += (NotePrefix + "frame " + F.Address + "\n").str();
  for (auto [Level, Info] : enumerate(Levels)) {
    if (Look.ShowsInlined || Level == 0) {
      // The runtime finds a stack by its indented lines and notes, whatever a format starts with.
      std::string Text = (Look.Format.empty() ? "" : (NotePrefix + "show ").str()) +
                         Look.frame({NextNumber++, F.Address, F.Module, F.Offset, Info}) +
                         (hasFunction(Info) ? "" : F.BuildId) + '\n';
      if (Look.Format.empty() && Level < Values.size() && !Values[Level].empty())
        Text += "         " + Values[Level] + '\n';
      Stack.push_back({Text, F.Address + " " + utostr(Level), isInStandardLibrary(Info, F.Module)});
      if (Token.size() < Look.TokenLength)
        Token.push_back(hasFunction(Info) ? Look.function(Info) : "");
    }
    if (WritesNotes)
      for (const std::string &Name : {demangle(Info.FunctionName), Info.FileName, F.Module})
        if (Name != DILineInfo::BadString)
          Notes += (NotePrefix + "name " + Name + "\n").str();
    // Past the first frame, the system's code is no better than none: it may be main's caller.
    const bool IsFirst = NextNumber == 1 && Level == 0;
    if (hasFile(Info) &&
        (IsFirst || (!isInSystemHeader(Info) && (!Culprit || isInSystemHeader(*Culprit)))))
      Culprit = Info;
  }
}

void Rewriter::printStack() {
  if (Look.abridges())
    Out << fold(Stack);
  else
    for (const StackEntry &Entry : Stack)
      Out << Entry.Text;
  Stack.clear();
  Out << std::exchange(Notes, {});
}

void Rewriter::endStack() {
  printStack();
  if (!Token.empty())
    Out << "DEDUP_TOKEN: " << join(std::exchange(Token, {}), "--") << '\n';
}

void Rewriter::printSource() {
  ReportedAt = Culprit;
  if (!Culprit || !sys::fs::is_regular_file(Culprit->FileName))
    return;
  const auto File = MemoryBuffer::getFile(Culprit->FileName);
  if (!File)
    return;
  line_iterator Line(**File, /*SkipBlanks=*/false);
  while (!Line.is_at_end() && Line.line_number() < Culprit->Line)
    ++Line;
  if (Line.is_at_end())
    return;

  // A generated file may have one endless line.
  constexpr size_t MostBefore = 100;
  constexpr size_t MostShown = 160;
  const size_t Column = Culprit->Column ? Culprit->Column - 1 : 0;
  const size_t Skipped = Column > MostBefore ? Column - MostBefore : 0;
  std::string Text = Line->substr(Skipped, MostShown).rtrim().str();
  std::ranges::replace_if(Text, [](unsigned char C) { return C < ' '; }, ' ');
  const std::string Before = Text.substr(0, Column - Skipped);
  const int Width = sys::unicode::columnWidthUTF8(Before);
  Out << format_decimal(Culprit->Line, 7) << " | " << Text << '\n';
  if (Culprit->Column)
    Out.indent(7) << " | " << std::string(Width < 0 ? Before.size() : Width, ' ') << "^\n";
}

/// As in `    4096 bytes in 2 frames of (/bin/program+0x11c0)`.
void Rewriter::printStackUsage(StringRef Line) {
  const StringRef Start = Line.take_front(Line.find(" ("));
  Frame F;
  const DILineInfo Info = parseLocation(Line.substr(Start.size() + 1), F.Module, F.Offset)
                              ? lookUp(F).back()
                              : DILineInfo();
  if (hasFunction(Info))
    Out << Start << ' ' << Look.shownFunction(Info)
        << (hasFile(Info) ? " " + Look.position(Info) : "") << '\n';
  else
    Out << Line << '\n';
}

void Rewriter::printSummary(StringRef Line) {
  const StringRef Start = Line.take_front(Line.find(" ("));
  Frame F;
  if (!ReportedAt && parseLocation(Line.substr(Start.size() + 1), F.Module, F.Offset))
    ReportedAt = lookUp(F).front();
  if (ReportedAt && hasFile(*ReportedAt))
    Out << Start << ' ' << Look.position(*ReportedAt);
  else
    Out << Line;
  if (ReportedAt && hasFunction(*ReportedAt))
    Out << " in " << Look.shownFunction(*ReportedAt);
  Out << '\n';
  ReportedAt.reset();
}

void Rewriter::takeNote(StringRef Note) {
  const auto [Kind, Rest] = Note.split(' ');
  const SmallVector<uint64_t> Numbers = parseNumbers(Rest);
  flushFrame(Kind == "registers" && Numbers.size() >= 3 ? std::optional(Registers(Numbers))
                                                        : std::nullopt);
  if (Kind != "registers")
    printStack();
  if (Kind == "style")
    Look.set(Rest.split(' ').first, Rest.split(' ').second);
  if (Kind == "source")
    printSource();
  if (Kind != "picture" || Numbers.size() < 4)
    return;
  std::optional<Extent> Neighbour;
  if (Numbers.size() == 6)
    Neighbour = {Numbers[4], Numbers[5]};
  drawPicture(Out, {Numbers[0], Numbers[1]}, {Numbers[2], Numbers[3]}, Neighbour);
}

void Rewriter::take(StringRef Line) {
  if (Line.consume_front(NotePrefix))
    return takeNote(Line);
  flushFrame(std::nullopt);

  // As in `    #0 0x55d1c2  (/bin/program+0x11c2)`.
  const StringRef Plain = Line.take_front(Line.rfind(" (BuildId: "));
  const auto [Start, Location] = Plain.ltrim().split("  ");
  const auto [Number, Address] = Start.split(' ');
  Frame F{Address.str(), "", 0, Line.drop_front(Plain.size()).str()};
  const bool IsFrame = Number.starts_with("#") && Address.starts_with("0x");
  if (!IsFrame || Number == "#0")
    endStack();
  if (IsFrame && Number == "#0") {
    NextNumber = 0;
    Culprit.reset();
  }
  if (IsFrame && parseLocation(Location, F.Module, F.Offset))
    Pending = std::move(F);
  else if (IsFrame && !Location.empty())
    Stack.push_back({("    #" + Twine(NextNumber++) + " " + Address + "  " + Location + "\n").str(),
                     F.Address});
  else if (IsFrame)
    Stack.push_back({(Line + "\n").str(), Line.str()});
  else if (Line.starts_with("    ") && Line.contains(" bytes in ") && Line.ends_with(")"))
    printStackUsage(Line);
  else if (Line.starts_with("SUMMARY: ") && Line.contains("+0x") && Line.ends_with(")"))
    printSummary(Line);
  else
    Out << demangleQuoted(Line) << '\n';
}

void Rewriter::finish() {
  flushFrame(std::nullopt);
  endStack();
  if (WritesNotes)
    Out << NotePrefix << "end\n";
}
