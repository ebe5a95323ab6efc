#include "Findings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace scc::report;

constexpr StringLiteral Leak = "memory-leak";

static bool isFrame(StringRef Line) {
  const auto [Number, Rest] = Line.ltrim().split(' ');
  return Number.starts_with("#") && Rest.starts_with("0x");
}

static bool startsLeak(StringRef Line) {
  return Line.ltrim().starts_with("Direct leak") || Line.ltrim().starts_with("Indirect leak");
}

/// What follows \p Start in the first line that begins with it.
static StringRef after(StringRef Start, ArrayRef<std::string> Lines) {
  for (StringRef Line : Lines)
    if (Line = Line.ltrim(); Line.consume_front(Start))
      return Line;
  return {};
}

static StringRef weaknessIn(ArrayRef<std::string> Lines) {
  const auto *Found = find_if(Lines, [](StringRef L) { return L.ltrim().starts_with("CWE-"); });
  return Found == Lines.end() ? "" : StringRef(*Found).ltrim().split(':').first;
}

static StringRef explanationIn(ArrayRef<std::string> Lines) {
  if (StringRef Message = StringRef(Lines.front()).split(": runtime error: ").second;
      !Message.empty())
    return Message;
  const auto *Found = find_if(Lines, [](StringRef L) { return L.ltrim().starts_with("The "); });
  return Found == Lines.end() ? "" : StringRef(*Found).ltrim();
}

/// All frames go into \p Frames. Returns how many belong to the first stack.
static size_t parseStacks(ArrayRef<std::string> Lines, std::vector<Location> &Frames) {
  size_t InFirst = 0;
  for (const StringRef Line : make_filter_range(Lines, isFrame)) {
    if (!InFirst && Line.ltrim().starts_with("#0 "))
      InFirst = Frames.size();
    Frames.push_back(parseFrame(Line));
  }
  return InFirst ? InFirst : Frames.size();
}

static std::string describe(const Location &Where) {
  const StringRef File = Where.File.empty() ? Where.Module : Where.File;
  return (File.empty() ? "(no place)" : File.str()) + (Where.Line ? ":" + utostr(Where.Line) : "") +
         (Where.Function.empty() ? "" : " in " + Where.Function.str());
}

void Findings::add(ArrayRef<std::string> Report) {
  const StringRef Title = StringRef(Report.front()).split("Sanitizer: ").second;
  if (Title.starts_with("detected memory leaks"))
    return addLeaks(Report);

  const auto [Kind, Place] = after("SUMMARY: ", Report).split("Sanitizer: ").second.split(' ');
  Finding F{.Kind = Title.empty() ? Kind : Title.split(' ').first.rtrim(':'),
            .Place = Place.trim(),
            .At = parsePlace(Place.trim()),
            .Stack = {},
            .Weakness = weaknessIn(Report),
            .Explanation = explanationIn(Report)};
  const size_t InFirst = parseStacks(Report, F.Stack);
  // Where the object was made is better than no file at all.
  const Location *Nearest = nearestOf(ArrayRef(F.Stack).take_front(InFirst));
  const bool HasNoFile = F.At.File.empty() && (!Nearest || Nearest->File.empty());
  if (HasNoFile)
    Nearest = nearestOf(F.Stack);
  const bool IsBetter = Nearest && (F.Place.empty() || nearnessOf(*Nearest) < nearnessOf(F.At));
  if (IsBetter)
    F.At = *Nearest;
  F.Stack.resize(InFirst);

  // The same fault in a library is another bug for each of its callers.
  const std::string Identity = F.Place.str() + (IsBetter ? " from " + describe(F.At) : "");
  const std::string Shown = F.Place.empty() ? describe(F.At) : HasNoFile ? F.Place.str() : Identity;
  F.Place = Shown;
  count(std::move(F), Identity, Report);
}

void Findings::addLeaks(ArrayRef<std::string> Report) {
  const auto *Start = find_if(Report, startsLeak);
  if (Start == Report.end()) // It was cut short.
    Start = Report.begin();
  const StringRef Weakness = weaknessIn(Report);
  while (Start != Report.end()) {
    const auto *Next = std::find_if(Start + 1, Report.end(), startsLeak);
    const auto *End = std::find_if(Start + 1, Next, [](StringRef L) { return L.trim().empty(); });
    Finding F{Leak, {},       {},
              {},   Weakness, StringRef(*Start).split(" allocated from:").first.ltrim()};
    parseStacks({Start, End}, F.Stack);
    if (const Location *Nearest = nearestOf(F.Stack))
      F.At = *Nearest;
    const std::string Place = describe(F.At);
    F.Place = Place;

    // Leaks through one xmalloc differ further out.
    std::string Identity;
    for (const auto &[Frame, Line] : zip(F.Stack, make_filter_range(ArrayRef(Start, End), isFrame)))
      Identity += Frame.Line ? describe(Frame) : StringRef(Line).rsplit(" (").second.str();
    std::vector<std::string> Text(Start, End);
    if (Start != Report.begin())
      Text.insert(Text.begin(), Report.front());
    Text.push_back(("SUMMARY: " + Leak + " " + Place).str());
    count(std::move(F), Identity, Text);
    Start = Next;
  }
}

void Findings::keep(Location &Where) {
  for (StringRef *Text : {&Where.File, &Where.Function, &Where.Module})
    *Text = Texts.save(*Text);
}

void Findings::count(Finding F, StringRef Identity, ArrayRef<std::string> Text) {
  const XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef((F.Kind + " " + Identity).str()));
  const auto [Known, IsNew] = Numbers.try_emplace({Hash.low64, Hash.high64}, All.size());
  if (!IsNew) {
    ++All[Known->second].Count;
    return;
  }
  Transcript << '\n' << join(Text, "\n") << '\n';
  for (StringRef *Part : {&F.Kind, &F.Place, &F.Weakness, &F.Explanation})
    *Part = Texts.save(*Part);
  keep(F.At);
  for (Location &Frame : F.Stack)
    keep(Frame);
  F.Stack.shrink_to_fit();
  All.push_back(std::move(F));
}

ArrayRef<Finding> Findings::sorted() {
  std::ranges::sort(All, [](const Finding &A, const Finding &B) {
    return std::tie(B.Count, A.Place, A.Kind) < std::tie(A.Count, B.Place, B.Kind);
  });
  return All;
}
