// A command line goes in, and clang's comes out. No compiler runs.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include "Plan.h"

#include "llvm/ADT/StringExtras.h"

#include <doctest/doctest.h>

using namespace scc::driver;

/// Clang's arguments joined by spaces, or the error.
static std::string plan(std::initializer_list<const char *> Arguments,
                        const char *Name = "scc-clang") {
  llvm::Expected<Request> Parsed = parseRequest(Name, Arguments);
  if (!Parsed)
    return "error: " + toString(Parsed.takeError());
  llvm::Expected<Plan> Made = makePlan(*Parsed, {"clang", "LIB", "BIN"}, /*UnderCache=*/false);
  return Made ? llvm::join(Made->Arguments, " ") : "error: " + toString(Made.takeError());
}

static bool has(const std::string &Line, const char *Part) {
  return Line.find(Part) != std::string::npos;
}
static bool checks(const std::string &Line) { return has(Line, "-fpass-plugin=LIB/scc-passes.so"); }
static bool linksCore(const std::string &Line) { return has(Line, "-Xlinker LIB/libscc-core.a"); }

TEST_CASE("a query passes through unchanged") {
  CHECK(plan({"--version"}) == "--version");
  CHECK(plan({"-print-file-name=crt1.o"}) == "-print-file-name=crt1.o");
  CHECK(plan({"-v"}, "scc-clang++") == "--driver-mode=g++ -v");
}

TEST_CASE("a line with a value missing is left for clang to reject") {
  CHECK(plan({"a.c", "-o"}) == "a.c -o");
}

TEST_CASE("nothing that stops before the final link gets the runtime") {
  for (const char *Stop : {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "-r", "-Wl,-r"})
    CHECK_FALSE(linksCore(plan({Stop, "a.c"})));
  CHECK_FALSE(linksCore(plan({"a.h"})));
  CHECK(checks(plan({"-c", "a.c"})));
}

TEST_CASE("an option's value is not taken for an option") {
  CHECK(linksCore(plan({"a.c", "-o", "-c"})));
  CHECK(linksCore(plan({"a.c", "-Xlinker", "-fscc-nothing"})));
}

TEST_CASE("only an executable gets the heap, and only C++ gets operator new") {
  CHECK(has(plan({"a.o"}), "libscc-heap.a"));
  CHECK_FALSE(has(plan({"a.o"}), "libscc-new.a"));
  CHECK(has(plan({"a.o"}, "scc-clang++"), "libscc-new.a"));
  CHECK(linksCore(plan({"-shared", "-nostdlib", "a.o"})));
  CHECK_FALSE(has(plan({"-shared", "a.o"}), "libscc-heap.a"));
  CHECK_FALSE(has(plan({"-fscc-heap=system", "a.o"}), "libscc-heap.a"));
}

TEST_CASE("code without libc is left alone") {
  CHECK_FALSE(checks(plan({"-ffreestanding", "-c", "a.c"})));
  CHECK_FALSE(linksCore(plan({"-nostdlib", "a.o"})));
}

TEST_CASE("line tables are added only where no -g is given") {
  CHECK(has(plan({"-c", "a.c"}), "-gline-tables-only"));
  CHECK_FALSE(has(plan({"-g0", "-c", "a.c"}), "-gline-tables-only"));
}

TEST_CASE("frame pointers are added only where the user has not chosen") {
  CHECK(has(plan({"-O2", "-c", "a.c"}), "-fno-omit-frame-pointer -momit-leaf-frame-pointer"));
  CHECK_FALSE(has(plan({"-O2", "-fomit-frame-pointer", "-c", "a.c"}), "-fno-omit-frame-pointer"));
  CHECK_FALSE(has(plan({"-fomit-frame-pointer", "-c", "a.c"}), "-fno-omit-frame-pointer"));
  CHECK_FALSE(has(plan({"-O2", "-fno-omit-frame-pointer", "-c", "a.c"}), "-momit-leaf"));
}

TEST_CASE("ASan's flag selects our checks, and others stay") {
  const std::string Line = plan({"-fsanitize=address,undefined", "a.c"});
  CHECK(Line.starts_with("-fsanitize=undefined a.c"));
  CHECK(checks(Line));
  CHECK(has(Line, "libscc-asan.a"));
}

TEST_CASE("what cannot be checked is an error") {
  for (const char *Flag : {"-m32", "--target=aarch64-linux-gnu", "-fsanitize=memory",
                           "-fscc-heap=mine", "-fscc-allocators"})
    CHECK(plan({Flag, "-c", "a.c"}).starts_with("error: "));
}
