#include "LogReader.h"

#include "ProseReport.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <fstream>
#include <iostream>

using namespace llvm;
using namespace scc::report;

/// In a prefix, stands for any digits.
constexpr char AnyNumber = '\0';

/// Without colours, null bytes and carriage returns at its end.
static std::string plainText(StringRef Line) {
  std::string Plain;
  while (!Line.empty()) {
    if (Line.consume_front("\33[")) {
      Line = Line.drop_until(isAlpha).substr(1);
      continue;
    }
    if (Line.front() != '\0')
      Plain += Line.front();
    Line = Line.drop_front();
  }
  Plain.resize(StringRef(Plain).rtrim('\r').size());
  return Plain;
}

/// The numbers of a time change from line to line. A lone, short number names the test or process.
static std::string generalise(StringRef Prefix) {
  constexpr size_t DigitsOfUnixTime = 10;
  SmallVector<std::string> Words;
  for (const StringRef Word : split(Prefix, ' ')) {
    std::string General;
    for (const char C : Word)
      if (!isDigit(C) || !General.ends_with(AnyNumber))
        General += isDigit(C) ? AnyNumber : C;
    const bool IsTime = count(General, AnyNumber) > 1 ||
                        static_cast<size_t>(count_if(Word, isDigit)) >= DigitsOfUnixTime;
    Words.push_back(IsTime ? General : Word.str());
  }
  return join(Words, " ");
}

static std::optional<StringRef> withoutPrefix(StringRef Prefix, StringRef Line) {
  for (const char C : Prefix) {
    if (C == AnyNumber && !Line.empty() && isDigit(Line.front()))
      Line = Line.drop_while(isDigit);
    else if (!Line.consume_front(StringRef(&C, 1)) && !(C == ' ' && Line.empty()))
      return std::nullopt;
  }
  return Line;
}

/// Most of the sanitizers' warnings are about themselves.
static bool isFinding(StringRef Warning) {
  return Warning.contains(": detected memory leaks") || Warning.contains(": use-of-uninit");
}

/// Where `==PID==ERROR: ` starts, in the first line of a sanitizer's report.
static size_t startOfTitle(StringRef Line) {
  const auto [Head, Rest] = Line.split(Line.contains("==ERROR: ") ? "==ERROR: " : "==WARNING: ");
  return Rest.split(' ').first.ends_with("Sanitizer:") &&
                 (Line.contains("==ERROR: ") || isFinding(Rest))
             ? std::min(Head.rfind("=="), Head.size())
             : StringRef::npos;
}

static bool startsUndefinedBehaviour(StringRef Line) {
  const auto [Position, Message] = Line.split(": runtime error: ");
  return !Message.empty() && !Position.empty() && isDigit(Position.back());
}

/// UBSan gives a column, which other languages' run-time errors do not. Returns the line from the
/// file's name on, or nothing.
static StringRef undefinedBehaviourIn(StringRef Line) {
  const StringRef Before = Line.split(": runtime error: ").first;
  const StringRef Rest = Line.substr(Before.rfind(' ') + 1);
  return parsePlace(Before).Column ? Rest : "";
}

static bool isSummary(StringRef Text) {
  return Text.ltrim().starts_with("SUMMARY: ") && Text.contains("Sanitizer: ");
}

static void stripPrefix(std::vector<std::string> &Lines, StringRef Prefix) {
  std::vector<std::string> Kept;
  for (const StringRef Line : Lines)
    if (const std::optional<StringRef> Text = withoutPrefix(Prefix, Line))
      Kept.push_back(Text->str());
  Lines = std::move(Kept);
}

void LogReader::learnPrefixFrom(StringRef Line) {
  const size_t Frame = Line.find("#0 0x");
  StringRef Before = Line.take_front(std::min(Frame, Line.find("SUMMARY: ")));
  if (Before.size() == Line.size())
    return;
  if (Before.size() == Frame)
    Before.consume_back("    ");
  const std::string Prefix = generalise(Before);
  for (OpenReport &Report : reverse(Open)) {
    if (!Report.KnowsPrefix && withoutPrefix(Prefix, Report.Lines.front())) {
      stripPrefix(Report.Lines, Prefix);
      Report.Prefix = Prefix;
      Report.KnowsPrefix = true;
      return;
    }
  }
}

LogReader::OpenReports::iterator LogReader::ownerOf(StringRef Line) {
  auto Owner = Open.end();
  for (auto Report = Open.begin(); Report != Open.end(); ++Report)
    if (Report->KnowsPrefix && withoutPrefix(Report->Prefix, Line) &&
        (Owner == Open.end() || Report->Prefix.size() >= Owner->Prefix.size()))
      Owner = Report;
  return Owner;
}

void LogReader::close(OpenReports::iterator Report, bool IsWhole) {
  OpenReport Done = std::move(*Report);
  Open.erase(Report);
  const size_t Start = startOfTitle(Done.Lines.front());
  const std::string Title = StringRef(Done.Lines.front()).substr(Start).str();
  if (IsWhole) {
    CutShort.erase(Title);
    addProseReport(Done.Lines, Found);
  } else if (Title.empty()) {
    Done.Lines.front() = undefinedBehaviourIn(Done.Lines.front()).str();
    if (!Done.Lines.front().empty())
      addProseReport(ArrayRef(Done.Lines).take_front(Done.KnowsPrefix ? SIZE_MAX : 1), Found);
  } else {
    if (!Done.KnowsPrefix)
      Done.Lines = {Title};
    CutShort[Title] = std::move(Done.Lines);
  }
}

void LogReader::take(StringRef Line) {
  constexpr unsigned MostLinesWithoutFrame = 200;
  if (startOfTitle(Line) != StringRef::npos || startsUndefinedBehaviour(Line)) {
    // What was open here has been cut short, or is about to be repeated.
    if (const auto Owner = ownerOf(Line); Owner != Open.end())
      close(Owner, /*IsWhole=*/false);
    const std::string Repeated =
        generalise(Line.take_front(startOfTitle(Line))) + Line.substr(startOfTitle(Line)).str();
    erase_if(Open, [&](const OpenReport &Report) {
      return startOfTitle(Line) != StringRef::npos &&
             withoutPrefix(Repeated, Report.Lines.front()) == "";
    });
    Open.emplace_back().Lines = {Line.str()};
    return;
  }

  learnPrefixFrom(Line);
  for (OpenReport &Report : Open) {
    if (!Report.KnowsPrefix) {
      Report.Lines.push_back(Line.str());
      ++Report.LinesSinceFrame;
    }
  }
  if (const auto Owner = ownerOf(Line); Owner != Open.end()) {
    const StringRef Text = withoutPrefix(Owner->Prefix, Line).value_or("");
    Owner->Lines.push_back(Text.str());
    // A leak report may list its blocks' addresses.
    Owner->LinesSinceFrame = Text.contains("0x") ? 0 : Owner->LinesSinceFrame + 1;
    if (isSummary(Text))
      close(Owner, /*IsWhole=*/true);
  }
  for (size_t Index = Open.size(); Index--;)
    if (Open[Index].LinesSinceFrame > MostLinesWithoutFrame)
      close(Open.begin() + static_cast<ptrdiff_t>(Index), /*IsWhole=*/false);
}

/// Such a file would be read without complaint, and seem to hold no report.
static bool isCompressed(StringRef Start) {
  return any_of(std::array{"\x1f\x8b", "PK\3\4",
                           "\xfd"
                           "7zXZ",
                           "\x28\xb5\x2f\xfd", "BZh9"},
                [&](StringRef Magic) { return Start.starts_with(Magic); });
}

Error LogReader::read(std::istream &Log) {
  bool IsFirst = true;
  for (std::string Line; std::getline(Log, Line);) {
    if (IsFirst && Line.starts_with(RecordReader::Magic))
      return Records.read(Line + '\n' + std::string(std::istreambuf_iterator(Log), {}));
    if (std::exchange(IsFirst, false) && isCompressed(Line))
      return createStringError("this log is compressed; unpack it first");
    const std::string Plain = plainText(Line);
    SmallVector<StringRef> Parts;
    StringRef(Plain).split(Parts, '\r');
    for (const StringRef Part : Parts)
      take(Part);
  }
  if (!Log.eof())
    return errorCodeToError(errnoAsErrorCode());
  while (!Open.empty())
    close(Open.begin(), /*IsWhole=*/false);
  return Error::success();
}

Error LogReader::read(StringRef Path) {
  if (Path == "-")
    return read(std::cin);
  if (!sys::fs::is_directory(Path)) {
    std::ifstream Log(Path.str(), std::ios::binary);
    Error Failure = read(Log);
    return Failure ? createFileError(Path, std::move(Failure)) : Error::success();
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
    if (Error E = read(Log))
      return E;
  return Error::success();
}

void LogReader::finish() {
  for (const auto &[Title, Lines] : std::exchange(CutShort, {}))
    addProseReport(Lines, Found);
  Records.finish();
}
