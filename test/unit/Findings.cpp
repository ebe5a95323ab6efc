// A log goes in, and scc-report's findings come out.
#include "LogReader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/ScopedPrinter.h"

#include <doctest/doctest.h>

#include <list>
#include <sstream>

using namespace scc::report;

static std::string Transcript;

static std::vector<Finding> findingsIn(const std::string &Log) {
  static std::list<Findings> Owners; // of the findings' texts
  Transcript.clear();
  Coverage Checked;
  LogReader Reader(
      Owners.emplace_back([](Finding &, const Report &First) { Transcript += '\n' + First.Text; }),
      Checked);
  std::istringstream In(Log);
  REQUIRE_FALSE(llvm::errorToBool(Reader.read(In)));
  Reader.finish();
  return Owners.back().sorted().vec();
}

static std::vector<std::string> linesOf(llvm::StringRef Text) {
  const auto Lines = llvm::split(Text.rtrim('\n'), '\n');
  return {Lines.begin(), Lines.end()};
}

constexpr const char *Overflow = R"(==7==ERROR: SccSanitizer: heap-buffer-overflow on address 0x40
WRITE of size 4 at 0x40 thread T0
    #0 0x51 in set(int*, int) /my src/a.cpp:8:18
         index=19
    #1 0x52 in main /my src/b.cpp:20
    #2 0x53  (/lib/libc.so.6+0x27249)
The pointer came from a 40-byte heap block; the access is 36 bytes past its end.
allocated by thread T0 at:
    #0 0x54 in main /my src/b.cpp:12:3
CWE-787: Out-of-bounds Write
SUMMARY: SccSanitizer: heap-buffer-overflow /my src/a.cpp:8:18 in set(int*, int)
)";

TEST_CASE("a report is read out of a program's other output") {
  const std::vector<Finding> Found = findingsIn(std::string("before\n") + Overflow + "after\n");
  REQUIRE(Found.size() == 1);
  const Finding &F = Found.front();
  CHECK(F.Kind == "heap-buffer-overflow");
  CHECK(F.Weakness == "CWE-787");
  CHECK(F.Explanation.starts_with("The pointer came from"));
  CHECK(Transcript == std::string("\n") + Overflow);
  CHECK(std::tie(F.At.File, F.At.Line, F.At.Column, F.At.Function) ==
        std::tuple("/my src/a.cpp", 8U, 18U, "set(int*, int)"));
  REQUIRE(F.Stack.size() == 3);
  CHECK(std::tie(F.Stack[1].File, F.Stack[1].Line) == std::tuple("/my src/b.cpp", 20U));
}

TEST_CASE("reports of one kind at one place are one finding, however their lines end") {
  std::string Windows;
  for (const char C : std::string(Overflow))
    Windows += C == '\n' ? "\r\n" : std::string(1, C);
  const std::vector<Finding> Found = findingsIn(Overflow + Windows);
  REQUIRE(Found.size() == 1);
  CHECK(Found.front().Count == 2);
}

TEST_CASE("a report that is cut short is placed by its first frame") {
  const std::vector<Finding> Found =
      findingsIn(std::string("==app==7==ERROR: AddressSanitizer: double-free on address 0x40\n"
                             "    #0 0x51 in drop /a.c:3:1\n") +
                 Overflow);
  REQUIRE(Found.size() == 2);
  CHECK(Found.front().Kind == "double-free");
  CHECK(Found.front().Place == "/a.c:3:1 in drop");
}

TEST_CASE("a leak is placed where its first block was allocated") {
  const std::vector<Finding> Found = findingsIn(R"(==7==ERROR: LeakSanitizer: detected memory leaks

Direct leak of 8 byte(s) in 1 object(s) allocated from:
    #0 0x51 in load /a.c:5:9

SUMMARY: AddressSanitizer: 8 byte(s) leaked in 1 allocation(s).
)");
  REQUIRE(Found.size() == 1);
  CHECK(Found.front().Kind == "memory-leak");
  CHECK(Found.front().Place == "/a.c:5 in load");
}

TEST_CASE("a log without a report has no finding") {
  CHECK(findingsIn("").empty());
  CHECK(findingsIn("SUMMARY: all tests passed\n==7==ERROR: something else\n").empty());
}

TEST_CASE("prefixes, colours and null bytes change nothing") {
  for (const char *Format :
       {"2026-01-01T10:00:%d.5Z ", "[10:%d:07] 3: ", "17000000%02d web_1  | \33[1m"}) {
    std::string Log;
    int Second = 8;
    for (const std::string &Line : linesOf(Overflow))
      Log += llvm::to_string(llvm::format(Format, Second++)) + Line + "\33[0m" + '\0' + "\n";
    CHECK(findingsIn(Log).size() == 1);
    CHECK(Transcript == std::string("\n") + Overflow);
  }
}

TEST_CASE("the interleaved reports of two tests stay apart") {
  std::string Log = "1: unfinished output...";
  for (std::string Line : linesOf(Overflow)) {
    Log += (Log.ends_with("\n") ? "1: " : "") + Line + "\n";
    std::ranges::replace(Line, '8', '9');
    Log += "12: " + Line + "\n";
  }
  const std::vector<Finding> Found = findingsIn(Log);
  REQUIRE(Found.size() == 2);
  CHECK(std::tuple(Found[0].At.Line, Found[0].Stack.size()) == std::tuple(8U, 3U));
  CHECK(std::tuple(Found[1].At.Line, Found[1].Stack.size()) == std::tuple(9U, 3U));
}

TEST_CASE("first lines that were sent ahead count only if the rest never came") {
  const std::string Ahead = linesOf(Overflow)[0] + "\n" + linesOf(Overflow)[1] + "\n";
  const std::string Other = "==8==ERROR: SccSanitizer: double-free on address 0x40\n";
  const std::vector<Finding> Found = findingsIn(Ahead + Other + Overflow);
  REQUIRE(Found.size() == 2);
  CHECK(std::tuple(Found[0].Kind, Found[0].Count) == std::tuple("double-free", 1U));
  CHECK(std::tuple(Found[1].Kind, Found[1].Count) == std::tuple("heap-buffer-overflow", 1U));
}

TEST_CASE("leaks through one function differ by its callers") {
  std::string Log = "==7==ERROR: LeakSanitizer: detected memory leaks\n\n";
  for (const char *Line : {"1", "2", "1"})
    Log += std::string("Direct leak of 8 byte(s) in 1 object(s) allocated from:\n"
                       "    #0 0x51 in xmalloc /a.c:5:9\n    #1 0x52 in main /b.c:") +
           Line + "\n\n";
  const std::vector<Finding> Found =
      findingsIn(Log + "SUMMARY: AddressSanitizer: 24 byte(s) leaked\n");
  REQUIRE(Found.size() == 2);
  CHECK(Found.front().Count == 2);
}

TEST_CASE("UBSan's findings are read, and other languages' run-time errors are not") {
  const std::vector<Finding> Found = findingsIn(R"(main.go:7: runtime error: index out of range
/a in b/c.c:3:7: runtime error: division by zero
SUMMARY: UndefinedBehaviorSanitizer: integer-divide-by-zero /a in b/c.c:3:7
)");
  REQUIRE(Found.size() == 1);
  CHECK(std::tie(Found[0].Kind, Found[0].At.File, Found[0].Explanation) ==
        std::tuple("integer-divide-by-zero", "/a in b/c.c", "division by zero"));
}

TEST_CASE("a frame's function and file are told apart, though both have spaces") {
  for (const std::string Function : {"main", "void f<a, b>(int) const", "operator new", "operator<",
                                     "A::operator()(int) &&", "(anonymous namespace)::g(char *)"}) {
    for (const std::string File : {"a.c", "my src/a.c", "/my (old) src/a.c"}) {
      const std::string Line = llvm::join_items("", "    #3 0x51 in ", Function, " ", File, ":7:2");
      const Location Where = parseFrame(Line);
      CHECK_MESSAGE(
          std::tie(Where.Function, Where.File, Where.Line) == std::tuple(Function, File, 7U), Line);
    }
  }
  const Location Bare = parseFrame("    #3 0x51 in f (/my libs/a.so+0x51) (BuildId: 12ab)");
  CHECK(std::tie(Bare.Function, Bare.File, Bare.Module) == std::tuple("f", "", "/my libs/a.so"));
}

TEST_CASE("a log whose lines end in a lone CR reads as any other") {
  std::string Log = Overflow;
  std::ranges::replace(Log, '\n', '\r');
  CHECK(findingsIn(Log).size() == 1);
  CHECK(Transcript == std::string("\n") + Overflow);
}

TEST_CASE("UBSan's findings count without their summaries") {
  const std::vector<Finding> Found = findingsIn("12: a.c:3:7: runtime error: division by zero\n"
                                                "12: a.c:4:7: runtime error: division by zero\n");
  REQUIRE(Found.size() == 2);
  CHECK(std::tie(Found[1].Kind, Found[1].Place) == std::tuple("undefined-behavior", "a.c:4:7"));
}

TEST_CASE("records give the same finding as the text that they show") {
  const std::vector<Finding> Found =
      findingsIn("scc-records\t3\nreport\tdouble-free\tfree\t7\t1\tapp\\tx\n"
                 "scc-records\t3\nreport\tdouble-free\tfree\t7\t1\tapp\\tx\nstack\taccess\n"
                 "place\t81\t/app\t17\tdrop\t/a.c\t3\t1\nline\texplanation\tTwice.\nend\n"
                 "scc-records\t3\nreport\tSEGV\t\t7\t2\n");
  REQUIRE(Found.size() == 2);
  CHECK(Found[0].Kind == "SEGV");
  CHECK(std::tie(Found[1].Place, Found[1].Explanation, Found[1].Count, Found[1].Tests[0]) ==
        std::tuple("/a.c:3:1 in drop", "Twice.", 1U, "app\tx"));
}
