#include "ProseReport.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace scc::report;

static bool isFrame(StringRef Line) {
  const auto [Number, Rest] = Line.ltrim().split(' ');
  return Number.starts_with("#") && Rest.starts_with("0x");
}

static bool startsDirectLeak(StringRef Line) { return Line.ltrim().starts_with("Direct leak"); }

static bool startsLeak(StringRef Line) {
  return startsDirectLeak(Line) || Line.ltrim().starts_with("Indirect leak");
}

static StringRef firstStartingWith(StringRef Start, ArrayRef<std::string> Lines) {
  const auto *Found = find_if(Lines, [&](StringRef L) { return L.ltrim().starts_with(Start); });
  return Found == Lines.end() ? "" : StringRef(*Found).ltrim();
}

static std::vector<Location> firstStackIn(ArrayRef<std::string> Lines) {
  std::vector<Location> Frames;
  for (const StringRef Line : make_filter_range(Lines, isFrame)) {
    if (!Frames.empty() && Line.ltrim().starts_with("#0 "))
      break;
    Frames.push_back(parseFrame(Line));
  }
  return Frames;
}

static Report withWeaknessIn(ArrayRef<std::string> Lines) {
  Report R;
  R.Weakness = firstStartingWith("CWE-", Lines).split(':').first;
  return R;
}

/// The indirect leaks are most likely the direct ones' doing.
static void addLeaks(ArrayRef<std::string> Lines, Findings &Found) {
  const bool HasDirect = any_of(Lines, startsDirectLeak);
  const auto *Start = find_if(Lines, startsLeak);
  if (Start == Lines.end()) // It was cut short.
    Start = Lines.begin();
  const Report Common = withWeaknessIn(Lines);
  while (Start != Lines.end()) {
    const auto *Next = std::find_if(Start + 1, Lines.end(), startsLeak);
    const auto *End = std::find_if(Start + 1, Next, [](StringRef L) { return L.trim().empty(); });
    Report R = Common;
    R.Kind = LeakKind;
    R.Explanation = StringRef(*Start).split(" allocated from:").first.ltrim();
    R.Stack = firstStackIn({Start, End});
    R.Text = (Start == Lines.begin() ? "" : Lines.front() + '\n') + join(Start, End, "\n") + '\n';
    if (!HasDirect || startsDirectLeak(*Start))
      Found.add(std::move(R));
    Start = Next;
  }
}

/// As in "The pointer came from the 8-byte local 'name'; the access is ...".
static StringRef objectIn(StringRef Explanation) {
  const auto [Before, Rest] = Explanation.split(';').first.split(" '");
  return Before.ends_with(" pool") ? "" : Rest.split('\'').first;
}

void scc::report::addProseReport(ArrayRef<std::string> Lines, Findings &Found) {
  const StringRef Title = StringRef(Lines.front()).split("Sanitizer: ").second;
  if (Title.starts_with("detected memory leaks"))
    return addLeaks(Lines, Found);

  const auto [Kind, Place] =
      firstStartingWith("SUMMARY: ", Lines).split("Sanitizer: ").second.split(' ');
  const auto [Position, Message] = StringRef(Lines.front()).split(": runtime error: ");
  Report R = withWeaknessIn(Lines);
  R.Kind = !Kind.empty()    ? Kind
           : !Title.empty() ? Title.split(' ').first.rtrim(':')
                            : "undefined-behavior";
  R.Explanation = Message.empty() ? firstStartingWith("The ", Lines) : Message;
  R.Object = Message.empty() ? objectIn(R.Explanation) : "";
  const auto *Origin = find_if(Lines, [](StringRef Line) {
    return Line.contains("allocated by thread ") || Line.trim() == "declared at:";
  });
  R.Stack = firstStackIn({Lines.begin(), Origin});
  R.Origin = firstStackIn({Origin, Lines.end()});
  if (R.Stack.empty() && !(Place.empty() && Message.empty()))
    R.Stack = {parsePlace(Place.empty() ? Position : Place.trim())};
  R.Text = join(Lines, "\n") + '\n';
  Found.add(std::move(R));
}
