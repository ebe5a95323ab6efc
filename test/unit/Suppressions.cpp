extern "C" {
#include "report/suppression_syntax.h"
}

#include "llvm/ADT/StringExtras.h"

#include <doctest/doctest.h>

#include <string>

/// Each line as `NUMBER KIND PATTERN;`, or with its problem in place of the pattern.
static std::string linesIn(std::string File) {
  std::string Text;
  char *Rest = File.data();
  for (scc_suppression_line Line = {}; scc_next_suppression(&Rest, &Line);)
    Text += std::to_string(Line.number) + " " + Line.kind + " " +
            (Line.problem ? Line.problem : Line.pattern) + ";";
  return Text;
}

static bool occurs(const char *Pattern, std::string_view Text) {
  return scc_pattern_occurs(Pattern, Text.begin(), Text.end());
}

TEST_CASE("suppressions keep their line numbers, however the lines end") {
  for (const std::string End : {"\n", "\r\n", "\r"}) {
    const std::string File = llvm::join_items(End, "# why", "", "\tleak : a b ", "*:std::vector");
    CHECK(linesIn(File) == "3 leak a b;4 * std::vector;");
    CHECK(linesIn(File + End) == linesIn(File));
  }
  CHECK(linesIn("") == "");
}

TEST_CASE("a comment may follow a suppression") {
  CHECK(linesIn("leak:^load$\t# why") == "1 leak ^load$;");
  CHECK(linesIn("leak:{lambda()#1} #why") == "1 leak {lambda()#1};");
  CHECK(linesIn("\u00a0leak:load\u00a0# why") == "1 leak load;");
  CHECK(linesIn("leak: # why") == "1 leak no pattern follows;");
}

TEST_CASE("a suppression needs a kind and a pattern") {
  CHECK(linesIn("main") == "1 main expected KIND:PATTERN, not;");
  CHECK(linesIn("leak: \n") == "1 leak no pattern follows;");
}

TEST_CASE("a pattern matches anywhere unless it is tied to an end") {
  CHECK(occurs("crc", "update_crc64"));
  CHECK_FALSE(occurs("^crc", "update_crc64"));
  CHECK_FALSE(occurs("crc$", "update_crc64"));
  CHECK(occurs("^update*64$", "update_crc64"));
  CHECK(occurs("a*ab$", "aabab"));
  CHECK(occurs("a$b", "a$b"));
  CHECK(occurs("*", ""));
  CHECK_FALSE(occurs("crc64", std::string_view("crc64", 4)));
}
