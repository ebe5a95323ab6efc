#include "Rewriter.h"

#include "Picture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;
using namespace scc;
using namespace scc::explain;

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
SmallVector<DILineInfo> Rewriter::lookUp(StringRef Module, uint64_t Offset) {
  SmallVector<DILineInfo> Levels;
  if (Expected<DIInliningInfo> Info = Symbolizer.symbolizeInlinedCode(Module.str(), {Offset}))
    for (unsigned Level = 0; Level < Info->getNumberOfFrames(); ++Level)
      Levels.push_back(Info->getFrame(Level));
  else
    consumeError(Info.takeError());
  if (Levels.empty())
    Levels.emplace_back();
  // A helper that a pass has made for a function goes by that function's name.
  // So does the checked form of a freestanding one.
  for (DILineInfo &Level : Levels) {
    StringRef Name = StringRef(Level.FunctionName).split(".scc.").first;
    Name.consume_back(".checked");
    Level.FunctionName = Name.str();
  }
  return Levels;
}

void Rewriter::writeLines(StringRef Role, StringRef Text) {
  while (!Text.empty()) {
    const auto [Line, Rest] = Text.split('\n');
    Write({"line", Role, Line});
    Text = Rest;
  }
}

void Rewriter::writePlace(const Record &Frame, const DILineInfo &Info) {
  const StringRef File = Info.FileName == DILineInfo::BadString ? "" : StringRef(Info.FileName);
  const Statement Facts = ReadsStatements && hasFile(Info) && !isInSystemHeader(Info)
                              ? Sources.statementAt(File, Info.Line, Info.Column)
                              : Statement();
  const std::string Function = hasFunction(Info) ? demangle(Info.FunctionName) : "";
  Write({"place", Frame[1], Frame[2], Frame[3], Function, File, utostr(Info.Line),
         utostr(Info.Column), utostr(Facts.Hash), utostr(Facts.Traits)});
  if (Facts.Hash && std::exchange(IsAtSite, false) && !Facts.isInHelper(Function))
    Write({"one-bug"});
}

void Rewriter::flushFrame() {
  if (!Pending)
    return;
  const Record F = *std::exchange(Pending, std::nullopt);
  const StringRef Module = F[2];
  const std::string Address = formatv("{0:x}", F.number(1));
  const std::string BuildId = F[4].empty() ? "" : " (BuildId: " + F[4].str() + ")";
  const SmallVector<uint64_t> Known = std::exchange(PendingRegisters, {});
  if (Module.empty()) {
    IsAtSite = false;
    writePlace(F, DILineInfo());
    Stack.push_back({plainFrame(F, NextNumber++) + '\n', Address});
    return;
  }
  const SmallVector<std::string> Values =
      Known.empty() ? SmallVector<std::string>()
                    : Arguments.read(Module.str(), F.number(3), Registers(Known));
  for (auto [Level, Info] : enumerate(lookUp(Module, F.number(3)))) {
    writePlace(F, Info);
    if (Look.ShowsInlined || Level == 0) {
      std::string Text = Look.frame({NextNumber++, Address, Module, F.number(3), Info}) +
                         (hasFunction(Info) ? "" : BuildId) + '\n';
      if (Look.Format.empty() && Level < Values.size() && !Values[Level].empty())
        Text += "         " + Values[Level] + '\n';
      Stack.push_back({Text, Address + " " + utostr(Level), isInStandardLibrary(Info, Module)});
      if (Token.size() < Look.TokenLength)
        Token.push_back(hasFunction(Info) ? Look.function(Info) : "");
    }
    // Past the first frame, the system's code is no better than none: it may be main's caller.
    const bool IsFirst = NextNumber == 1 && Level == 0;
    if (hasFile(Info) &&
        (IsFirst || (!isInSystemHeader(Info) && (!Culprit || isInSystemHeader(*Culprit)))))
      Culprit = Info;
  }
  IsAtSite = false;
}

void Rewriter::endStack() {
  if (Look.abridges())
    writeLines("frame", fold(Stack));
  else
    for (const StackEntry &Entry : Stack)
      writeLines("frame", Entry.Text);
  Stack.clear();
  if (!Token.empty())
    writeLines("text", "DEDUP_TOKEN: " + join(std::exchange(Token, {}), "--"));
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
  writeLines("source", formatv("{0,7} | {1}", Culprit->Line, Text).str());
  if (Culprit->Column)
    writeLines("source", "        | " + std::string(Width < 0 ? Before.size() : Width, ' ') + "^");
}

void Rewriter::printPicture(const Record &R) {
  std::optional<Extent> Neighbour;
  if (!R[5].empty())
    Neighbour = {R.number(5), R.number(6)};
  std::string Text;
  raw_string_ostream Out(Text);
  drawPicture(Out, {R.number(1), R.number(2)}, {R.number(3), R.number(4)}, Neighbour);
  writeLines("picture", Text);
}

/// As in `    4096 bytes in 2 frames of (/bin/program+0x11c0)`.
void Rewriter::printStackUsage(const Record &Line) {
  const DILineInfo Info = lookUp(Line[3], Line.number(4)).back();
  if (!hasFunction(Info))
    return Write(Line);
  Write({"line", Line[1],
         Line[2].str() + " " + Look.shownFunction(Info) +
             (hasFile(Info) ? " " + Look.position(Info) : "")});
}

void Rewriter::printSummary(const Record &Line) {
  const DILineInfo Info = ReportedAt ? *ReportedAt : lookUp(Line[3], Line.number(4)).front();
  ReportedAt.reset();
  Write({"line", Line[1],
         (hasFile(Info) ? Line[2].str() + " " + Look.position(Info) : wordsOf(Line)) +
             (hasFunction(Info) ? " in " + Look.shownFunction(Info) : "")});
}

void Rewriter::take(const Record &R) {
  if (R.tag() == "registers") {
    for (size_t Field = 1; Field <= R.lastField(); ++Field)
      PendingRegisters.push_back(R.number(Field));
    return;
  }
  flushFrame();
  if (R.tag() == "frame") {
    Pending = R;
    return;
  }
  endStack();
  if (R.tag() == "stack") {
    NextNumber = 0;
    Culprit.reset();
    IsAtSite = R[1] == "access";
  }
  if (R.tag() == "style" && R[1] == "statements")
    ReadsStatements = R.number(2);
  else if (R.tag() == "style")
    Look.set(R[1], R[2]);
  else if (R.tag() == "source")
    printSource();
  else if (R.tag() == "picture")
    printPicture(R);
  else if (R.tag() != "line")
    Write(R);
  else if (R[3].empty())
    Write({"line", R[1], demangleQuoted(R[2])});
  else if (R[1] == "summary")
    printSummary(R);
  else
    printStackUsage(R);
}

void Rewriter::finish() {
  flushFrame();
  endStack();
}
