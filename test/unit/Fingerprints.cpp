#include "Baseline.h"

#include "llvm/ADT/StringExtras.h"

#include <doctest/doctest.h>

using namespace scc;
using namespace scc::report;

TEST_CASE("a statement keeps its hash when it is reformatted, and from any of its columns") {
  const Statements Terse("void f(char *p) { if (*p) p[1] = ';'; p[2] = 0; }");
  const Statements Airy("// why {\r\nvoid f(char* p)\r\n{\r\n  if ( *p ) {\r\n"
                        "    p[1] /* ; */ =\r\n      ';';\r\n  }\r\n}\r\n");
  CHECK(Terse.at(1, 27).Hash == Airy.at(6, 7).Hash);
  CHECK(Terse.at(1, 23).Hash == Airy.at(4, 8).Hash);
  CHECK(Terse.at(1, 27).Hash != Terse.at(1, 39).Hash);
  CHECK(Terse.at(2, 1).Hash == 0);
}

TEST_CASE("a statement knows the shape of its function") {
  const Statements File(R"(namespace a {
char *make(int n) {
#if A
  if (n) {
#else
  if (!n) {
#endif
    n++; }
  return get(n); }
void put(char *to, int n) { memcpy((char *)to + 1, s, n); memcpy(own, to, n); }
int many(void) { a; b; c; d; e; f; g; h; i; }
})");
  CHECK(File.at(9, 3).Traits ==
        (Statement::InShortFunction | Statement::ReturnsPointer | Statement::HasParameters));
  CHECK(File.at(10, 29).has(Statement::Copies));
  CHECK_FALSE(File.at(10, 60).has(Statement::Copies));
  CHECK(File.at(11, 18).Traits == 0);
}

TEST_CASE("a helper is told where to go, or how far") {
  const auto IsHelper = [](const char *Function) {
    return Statements(Function).at(2, 1).isInHelper("f");
  };
  CHECK(IsHelper("int f(char *p) {\nreturn p[8]; }"));
  CHECK(IsHelper("void f(struct buffer *b, int n) {\nb->bytes[n] = 0; }"));
  CHECK_FALSE(IsHelper("void f(struct buffer *b) {\nb->bytes[b->size] = 0; }"));
  CHECK_FALSE(IsHelper("char *f(int n) { char *p = malloc(n);\np[n] = 0; return p; }"));
  CHECK_FALSE(IsHelper("void f(void) {\ntable[8] = 0; }"));
}

TEST_CASE("all instances of a function have one plain name") {
  for (const auto &[Name, Plain] :
       {std::pair("parse.llvm.12", "parse"),
        {"int* ns::Table<char>::find<int>(int) const", "ns::Table::find"},
        {"(anonymous namespace)::g(std::string) (.cold)", "g"},
        {"A<int>::operator()(int) &&", "A::operator()"},
        {"operator<<(Out&, int)", "operator<<"},
        {"operator_of", "operator_of"},
        {"main::$_0::operator()() const", "main::$_::operator()"}})
    CHECK(plainNameOf(Name) == Plain);
}

constexpr const char *Entry = "double-free a.c drop make 00000003/00000005";

static bool lists(const std::string &File, const char *Line) {
  return llvm::cantFail(Baseline::parse(File, "known")).meet(Fingerprint::parse(Line).value());
}

TEST_CASE("a baseline matches what it lists, however it was saved") {
  for (const std::string End : {"\n", "\r\n", "\r"}) {
    const std::string File =
        llvm::join_items("", "\xef\xbb\xbfscc-baseline 3", End, End, "\t", Entry, " # why");
    CHECK(lists(File, Entry));
    CHECK(lists(llvm::join_items(End, File, File), Entry));
    CHECK(lists(File, "double-free a.c drop - 00000000/00000000"));
    CHECK_FALSE(lists(File, "double-free a.c drop make 00000007/00000005"));
    CHECK_FALSE(lists(File, "double-free a.c drop other 00000003/00000005"));
  }
}

TEST_CASE("a damaged baseline is an error that names its line") {
  const auto ErrorIn = [](const std::string &File) {
    return llvm::toString(Baseline::parse(File, "known").takeError());
  };
  const std::string Start = std::string("scc-baseline 3\r\n") + Entry + "\r\n";
  CHECK(ErrorIn(Start + "<<<<<<< HEAD").starts_with("known:3: expected KIND"));
  CHECK(ErrorIn(Start + "double-free a.c drop make 00000003/0000").starts_with("known:3: "));
  CHECK(ErrorIn("scc-baseline 99").starts_with("known:1: format version '99'"));
  CHECK(ErrorIn("") == "known:1: expected 'scc-baseline 3'");
}
