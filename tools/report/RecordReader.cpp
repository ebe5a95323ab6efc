#include "RecordReader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace llvm;
using namespace scc;
using namespace scc::report;

std::string scc::report::withCountsAsText(StringRef File) {
  constexpr size_t PageSize = 4096;
  const auto [Records, Rest] = File.split("\ncounts\n");
  if (Rest.size() < PageSize)
    return File.str();
  StringRef Counts = Rest.take_back(PageSize);
  std::string Text;
  for (const StringRef Line : split(Records, '\n')) {
    const Record R = Record::parse(Line);
    if (R.tag() != "give-up" || Counts.empty()) {
      Text += Line.str() + '\n';
      continue;
    }
    if (const uint64_t Count = support::endian::read64le(Counts.data()))
      Text += to_string(Record{"give-up", R[1], R[2], utostr(Count)});
    Counts = Counts.drop_front(sizeof(uint64_t));
  }
  return Text;
}

/// A `place` starts with the same fields as a `frame`.
static Location locationOf(const Record &R) {
  Location Where;
  Where.Module = R[2];
  Where.Offset = R.number(3);
  if (R.tag() == "frame")
    return Where;
  Where.Function = R[4];
  Where.File = R[5];
  Where.Line = R.number(6);
  Where.Column = R.number(7);
  Where.Source = {static_cast<uint32_t>(R.number(8)), static_cast<uint8_t>(R.number(9))};
  return Where;
}

/// Adds what \p Records say to \p R.
static void fill(Report &R, ArrayRef<Record> Records) {
  std::vector<Location> *Stack = nullptr;
  unsigned Frames = 0;
  for (const Record &Each : Records) {
    if (Each.tag() == "stack") {
      Frames = 0;
      Stack = R.Stack.empty()                                                           ? &R.Stack
              : is_contained({"allocated", "declared", "destroyed", "marked"}, Each[1]) ? &R.Origin
                                                                                        : nullptr;
    }
    if (Stack && (Each.tag() == "frame" || Each.tag() == "place"))
      Stack->push_back(locationOf(Each));
    if (Each.tag() == "frame")
      R.Text += plainFrame(Each, Frames++) + '\n';
    if (Each.tag() == "object")
      R.Object = Each[1];
    if (Each.tag() != "line")
      continue;
    R.Text += wordsOf(Each) + '\n';
    if (Each[1] == "explanation")
      R.Explanation = Each[2];
  }
}

void RecordReader::add(ArrayRef<Record> Records) {
  Report Common;
  Common.Kind = Records.front()[1];
  Common.Test = Records.front()[5];
  const auto *Weakness =
      find_if(Records, [](const Record &R) { return R.tag() == "line" && R[1] == "weakness"; });
  if (Weakness != Records.end())
    Common.Weakness = (*Weakness)[2].split(':').first;

  const auto IsLeak = [](const Record &R) { return R.tag() == "leak"; };
  const auto *Start = find_if(Records, IsLeak);
  fill(Common, {Records.begin(), Start});
  if (Start == Records.end())
    return Found.add(std::move(Common));
  // A block that a leaked one holds is no bug of its own.
  for (const Record *Next = nullptr; Start != Records.end(); Start = Next) {
    Next = std::find_if(Start + 1, Records.end(), IsLeak);
    if ((*Start)[1] == "owned" || Start + 1 == Next)
      continue;
    Report R = Common;
    fill(R, {Start, Start < Weakness ? std::min(Next, Weakness) : Next});
    R.Explanation = Start[1][2].rtrim(':');
    R.Explanation.consume_back(" allocated from");
    Found.add(std::move(R));
  }
}

void RecordReader::closeReport(bool IsWhole) {
  if (Open.empty())
    return;
  const std::pair Key(Open.front().number(3), Open.front().number(4));
  if (!IsWhole) {
    CutShort.emplace(Key, std::exchange(Open, {}));
    return;
  }
  // Process ids come round again, so it is the latest that this one completes.
  if (const auto [First, End] = CutShort.equal_range(Key);
      First != End && std::prev(End)->second.front()[1] == Open.front()[1])
    CutShort.erase(std::prev(End));
  add(std::exchange(Open, {}));
}

void RecordReader::takeOther(const Record &R) {
  Checked.Runs += R.tag() == "run";
  Checked.Processes += R.tag() == "process";
  if (R.tag() == "unchecked")
    Checked.Unchecked.insert(formatv("{0}: {1}, because {2}; {3}", R[1], R[2], R[3], R[4]));
  if (R.tag() == "suppression" || R.tag() == "suppressed")
    Checked.Suppressions[{R[1].str(), R.number(2), (R[3] + ":" + R[4]).str()}] |=
        R.tag() == "suppressed";
  if (R.tag() == "give-up" && R.number(3)) {
    // Each process that loads the code counts again what the compiler gave up.
    uint64_t &Count = Checked.GiveUps[R[1].str()];
    Count = R[2] == "COMPILING" ? std::max(Count, R.number(3)) : Count + R.number(3);
  }
}

Error RecordReader::read(StringRef File) {
  const std::string Text = withCountsAsText(File);
  for (const StringRef Line : split(Text, '\n')) {
    Record R = Record::parse(Line.rtrim('\r'));
    if (R.tag() == header().tag() && R[1] != header()[1])
      return createStringError("format version '" + R[1] +
                               "' is not one that this scc-report knows");
    if (R.tag() == header().tag() || R.tag() == "end")
      closeReport(R.tag() == "end");
    else if (R.tag() == "report" || !Open.empty())
      Open.push_back(std::move(R));
    else
      takeOther(R);
  }
  closeReport(/*IsWhole=*/false);
  return Error::success();
}

void RecordReader::finish() {
  for (const auto &[Key, Records] : std::exchange(CutShort, {}))
    add(Records);
}
