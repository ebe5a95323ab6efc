// A log goes in, and scc-report's findings come out.
#include "Findings.h"

#include <doctest/doctest.h>

using namespace scc::report;

static std::vector<Finding> findingsIn(const std::string &Log) {
  std::vector<Finding> Findings;
  parseLog(Log, Findings);
  return Findings;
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
  CHECK(F.Text == Overflow);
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
  CHECK(Found.front().Place == "/a.c:3 in drop");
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
