#include "IgnoreList.h"
#include "support/TextFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace scc;

static Expected<std::unique_ptr<SpecialCaseList>> parse(const std::string &Text) {
  std::string Problem;
  if (auto List = SpecialCaseList::create(MemoryBuffer::getMemBuffer(Text).get(), Problem))
    return List;
  // LLVM counts lines in the text it was given, so keep only its reason.
  return createStringError(StringRef(Problem).rsplit(": ").second);
}

/// LLVM accepts any kind of entry and takes spaces literally, so a slip would match nothing.
static Expected<std::string> normalize(StringRef Line) {
  if (Line.starts_with("#"))
    return Line.str();
  if (Line.starts_with("[")) {
    if (!Line.ends_with("]"))
      return createStringError("expected ']' at the end of '" + Line + "'");
    return Line.str();
  }
  const StringRef Kind = Line.split(':').first.trim();
  const auto [Pattern, Category] = Line.split(':').second.split('=');
  if (!is_contained({"src", "mainfile", "fun", "global", "type"}, Kind) || Pattern.trim().empty())
    return createStringError(
        "expected src:, mainfile:, fun:, global: or type: and a pattern, not '" + Line + "'");
  return (Kind + ":" + Pattern.trim() + (Category.empty() ? "" : "=") + Category.trim()).str();
}

Expected<IgnoreList> IgnoreList::read(ArrayRef<std::string> Paths) {
  IgnoreList Result;
  for (const std::string &Path : Paths) {
    std::string Text;
    std::string Version; // A first line such as #!special-case-list-v1 sets the pattern syntax.
    auto AddLine = [&](StringRef Line, unsigned /*Number*/) -> Error {
      Expected<std::string> Entry = normalize(Line);
      if (!Entry)
        return Entry.takeError();
      if (Text.empty() && Line.starts_with("#!"))
        Version = *Entry;
      Text += *Entry + "\n";
      if (Error Problem = parse(Version + "\n" + *Entry).takeError())
        return createStringError("bad pattern in '" + Line + "': " + toString(std::move(Problem)));
      return Error::success();
    };
    if (Error Problem = forEachLine(Path, AddLine))
      return Problem;
    if (Error Problem = parse(Text).moveInto(Result.Files.emplace_back()))
      return Problem;
  }
  return Result;
}

bool IgnoreList::contains(StringRef Section, StringRef Kind, StringRef Name,
                          StringRef Category) const {
  for (const auto &File : reverse(Files)) {
    const auto Ignored = File->inSectionBlame(Section, Kind, Name, Category);
    const auto Restored = File->inSectionBlame(Section, Kind, Name, "sanitize");
    if (Ignored != Restored)
      return Ignored > Restored;
  }
  return false;
}
