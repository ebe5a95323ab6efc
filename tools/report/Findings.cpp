#include "Findings.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace scc::report;

/// Reads `FILE:LINE` or `FILE:LINE:COLUMN`.
static Location parsePosition(StringRef Text, StringRef Function) {
  Location Where{.File = "", .Function = Function.str()};
  SmallVector<unsigned, 2> Numbers;
  for (unsigned Number = 0;
       Numbers.size() < 2 && !Text.rsplit(':').second.getAsInteger(10, Number);) {
    Numbers.insert(Numbers.begin(), Number);
    Text = Text.rsplit(':').first;
  }
  if (!Numbers.empty())
    Where = {Text.str(), Numbers.front(), Numbers.size() == 2 ? Numbers.back() : 0, Function.str()};
  return Where;
}

/// Reads `#0 0x1234 in FUNCTION POSITION`. Both may hold spaces, but a path tends to be absolute.
static Location parseFrame(StringRef Line) {
  const StringRef Rest = Line.split(" in ").second;
  const size_t Split = Rest.contains(" /") ? Rest.find(" /") : Rest.rfind(' ');
  return parsePosition(Rest.substr(Split + 1), Rest.take_front(Split));
}

static void takeLine(StringRef Line, Finding &F, bool &InFirstStack) {
  F.Text += (Line + "\n").str();
  if (Line.ltrim().starts_with("#") && Line.starts_with(" ")) {
    InFirstStack |= F.Stack.empty();
    if (InFirstStack)
      F.Stack.push_back(parseFrame(Line));
    return;
  }
  InFirstStack &= Line.starts_with(" ");
  if (F.Explanation.empty() && (Line.starts_with("The ") || Line.starts_with("Direct leak")))
    F.Explanation = Line.split(" allocated from:").first;
  else if (Line.starts_with("CWE-"))
    F.Weakness = Line.split(':').first;
  else if (Line.starts_with("SUMMARY: ") && F.Kind != "memory-leak")
    F.Place = Line.split("Sanitizer: ").second.split(' ').second;
}

static void addFinding(Finding F, std::vector<Finding> &Findings) {
  const auto [Position, Function] = StringRef(F.Place).split(" in ");
  F.At = parsePosition(Position, Function);
  if (F.Place.empty() && !F.Stack.empty()) {
    F.At = F.Stack.front();
    F.Place = F.At.File + ":" + std::to_string(F.At.Line) + " in " + F.At.Function;
  }
  const auto Same = std::ranges::find_if(
      Findings, [&](const Finding &Old) { return Old.Kind == F.Kind && Old.Place == F.Place; });
  if (Same == Findings.end())
    Findings.push_back(std::move(F));
  else
    ++Same->Count;
}

void scc::report::parseLog(StringRef Log, std::vector<Finding> &Findings) {
  std::optional<Finding> Current;
  bool InFirstStack = false;
  auto Finish = [&] {
    if (Current)
      addFinding(*std::exchange(Current, std::nullopt), Findings);
  };
  for (line_iterator Line(MemoryBufferRef(Log, ""), /*SkipBlanks=*/false); !Line.is_at_end();
       ++Line) {
    if (const StringRef Title = Line->split("==ERROR: ").second.split("Sanitizer: ").second;
        !Title.empty()) {
      Finish(); // A report may have been cut short.
      Current.emplace().Kind =
          Title.starts_with("detected memory leaks") ? "memory-leak" : Title.split(' ').first;
    }
    if (Current)
      takeLine(*Line, *Current, InFirstStack);
    if (Line->starts_with("SUMMARY: "))
      Finish();
  }
  Finish();
}

Error scc::report::readFindings(StringRef Path, std::vector<Finding> &Findings) {
  if (!sys::fs::is_directory(Path)) {
    const auto Log = MemoryBuffer::getFileOrSTDIN(Path);
    if (!Log)
      return createFileError(Path, Log.getError());
    parseLog((*Log)->getBuffer(), Findings);
    return Error::success();
  }
  std::error_code Failure;
  std::vector<std::string> Logs;
  for (sys::fs::directory_iterator Entry(Path, Failure), End; !Failure && Entry != End;
       Entry.increment(Failure))
    Logs.push_back(Entry->path());
  if (Failure)
    return createFileError(Path, Failure);
  std::ranges::sort(Logs);
  for (const std::string &Log : Logs)
    if (Error E = readFindings(Log, Findings))
      return E;
  return Error::success();
}
