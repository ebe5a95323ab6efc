// A command line goes in, and clang's comes out. No compiler runs.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include "Plan.h"

#include "llvm/ADT/StringExtras.h"

#include <doctest/doctest.h>

using namespace scc::driver;

using Files = std::initializer_list<std::pair<const char *, const char *>>;

/// Clang's arguments joined by spaces, or the error. Clang is /bin/clang, and the folder is /work.
static std::string plan(std::initializer_list<const char *> Arguments,
                        const char *Name = "scc-clang", Files Present = {}) {
  auto Disk = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  REQUIRE_FALSE(Disk->setCurrentWorkingDirectory("/work"));
  for (auto [Path, Text] : Present)
    Disk->addFile(Path, 0, llvm::MemoryBuffer::getMemBuffer(Text));
  llvm::Expected<Request> Parsed = parseRequest(Name, Arguments, {"/bin/clang", Disk});
  if (!Parsed)
    return "error: " + toString(Parsed.takeError());
  llvm::Expected<Plan> Made = makePlan(*Parsed, {"clang", "LIB", "BIN", ""}, /*UnderCache=*/false);
  return Made ? llvm::join(Made->Arguments, " ") : "error: " + toString(Made.takeError());
}

static std::string plan(std::initializer_list<const char *> Arguments, Files Present) {
  return plan(Arguments, "scc-clang", Present);
}

static bool has(const std::string &Line, const char *Part) {
  return Line.find(Part) != std::string::npos;
}
static bool checks(const std::string &Line) { return has(Line, "-fpass-plugin=LIB/scc-passes.so"); }
static bool linksCore(const std::string &Line) { return has(Line, "-Xlinker LIB/libscc-core.a"); }

TEST_CASE("a query passes through unchanged") {
  CHECK(plan({"--version"}) == "--no-default-config --version");
  CHECK(plan({"-print-file-name=crt1.o"}) == "--no-default-config -print-file-name=crt1.o");
  CHECK(plan({"-v"}, "scc-clang++") == "--driver-mode=g++ --no-default-config -v");
  CHECK(plan({"-cc1", "-version"}, "scc-clang++") == "-cc1 -version");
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
  CHECK(has(plan({"a.o"}), "libscc-heap.o"));
  CHECK_FALSE(has(plan({"a.o"}), "libscc-new.o"));
  CHECK(has(plan({"a.o"}, "scc-clang++"), "libscc-new.o"));
  CHECK(linksCore(plan({"-shared", "-nostdlib", "a.o"})));
  CHECK_FALSE(has(plan({"-shared", "a.o"}), "libscc-heap.o"));
  CHECK_FALSE(has(plan({"-fscc-heap=system", "a.o"}), "libscc-heap.o"));
}

TEST_CASE("code without libc is left alone") {
  CHECK_FALSE(checks(plan({"-ffreestanding", "-mcmodel=kernel", "-c", "a.c"})));
  CHECK_FALSE(checks(plan({"-ffreestanding", "-nostdlib", "a.c"})));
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
  CHECK(Line.starts_with("--no-default-config -fsanitize=undefined a.c"));
  CHECK(checks(Line));
  CHECK(has(Line, "libscc-asan.o"));
}

TEST_CASE("what cannot be checked is an error") {
  for (const char *Flag : {"-m32", "--target=aarch64-linux-gnu", "-fsanitize=thread",
                           "-fscc-heap=mine", "-fscc-allocators"})
    CHECK(plan({Flag, "-c", "a.c"}).starts_with("error: "));
}

TEST_CASE("flags count wherever they are written") {
  CHECK(has(plan({"@a.rsp"}, {{"a.rsp", "-fscc-fields a.c"}}), "-scc-fields"));
  const std::string Line =
      plan({"--config", "./a.cfg", "a.c"}, {{"a.cfg", "@b.cfg"}, {"b.cfg", "-fsanitize=address"}});
  CHECK(has(Line, "libscc-asan.o"));
  CHECK_FALSE(has(Line, "-fsanitize=address"));
  CHECK_FALSE(has(Line, "a.cfg"));
  CHECK_FALSE(
      has(plan({"a.o", "-Wl,@a.rsp"}, {{"a.rsp", "@b.rsp"}, {"b.rsp", "-shared"}}), "heap"));
  CHECK(plan({"--config=none.cfg", "a.c"}).starts_with("error: configuration file 'none.cfg'"));
}

TEST_CASE("a response file is split as --rsp-quoting says") {
  CHECK(has(plan({"@a.rsp"}, {{"a.rsp", "-Da\\b"}}), "-Dab"));
  CHECK(has(plan({"--rsp-quoting=windows", "@a.rsp"}, {{"a.rsp", "-Da\\b"}}), "-Da\\b"));
}

TEST_CASE("default configuration files are found as clang finds them") {
  const Files Beside = {{"/bin/clang.cfg", "-DC"},
                        {"/bin/clang++.cfg", "-DPLUS"},
                        {"/bin/x86_64-unknown-linux-gnu.cfg", "-DTRIPLE"},
                        {"/etc/x86_64-unknown-linux-gnu-clang.cfg", "-DBOTH"}};
  const char *Target = "--target=x86_64-linux-gnu";
  CHECK(has(plan({Target, "a.c"}, Beside), "-DC -DTRIPLE"));
  CHECK(has(plan({Target, "a.c"}, "scc-clang++", Beside), "arguments -DPLUS -DTRIPLE"));
  CHECK(has(plan({Target, "--config-system-dir=/etc", "a.c"}, Beside), "arguments -DBOTH --end"));
  CHECK_FALSE(has(plan({Target, "--no-default-config", "a.c"}, Beside), "-D"));
}

TEST_CASE("a configuration file's $-flags follow the inputs, if there are any") {
  const Files Config = {{"a.cfg", "$-lm"}};
  CHECK(
      has(plan({"--config=./a.cfg", "--", "a.c"}, Config), "a.c --start-no-unused-arguments -lm"));
  CHECK_FALSE(has(plan({"--config=./a.cfg", "-v"}, Config), "-lm"));
}

TEST_CASE("our allocators come right before the library that has the system's") {
  CHECK(has(plan({"a.o", "-lstdc++", "b.o"}), "libscc-new.o,--pop-state -lstdc++ b.o"));
  CHECK(has(plan({"a.o", "/usr/lib/libc++.a"}), "libscc-new.o,--pop-state /usr/lib/libc++.a"));
  CHECK(has(plan({"-Wl,mine.a,-l:libstdc++.a"}), "libscc-new.o,--pop-state -Xlinker -l:libstdc++"));
  const std::string Both = plan({"-static", "a.o", "-lstdc++", "-lc"});
  CHECK(has(Both, "libscc-new.o,--pop-state -lstdc++"));
  CHECK(has(Both, "libscc-heap.o,--pop-state -lc"));
  CHECK_FALSE(has(plan({"a.o", "-Wl,--exclude-libs,libstdc++.a"}), "libscc-new"));
}

TEST_CASE("conda's clang sees the system, if that has headers") {
  const std::pair Config{"/bin/x86_64-conda-linux-gnu-clang.cfg", "--sysroot=/conda"};
  const std::pair Sysroot{"/x86_64-conda-linux-gnu/sysroot/usr/include/stdio.h", ""};
  const std::pair Headers{"/usr/include/stdio.h", ""};
  const std::pair Gcc{"/usr/lib/gcc/x86_64-linux-gnu/14/crtbegin.o", ""};
  const char *Target = "--target=x86_64-conda-linux-gnu";

  CHECK(has(plan({Target, "a.c"}, {Config, Sysroot}), "--sysroot=/conda"));
  const std::string Line = plan({Target, "a.c"}, {Config, Sysroot, Headers, Gcc});
  CHECK(has(Line, "--sysroot=/ --gcc-toolchain=/usr"));
  CHECK_FALSE(has(Line, "--sysroot=/conda"));
  CHECK(has(plan({Target, "a.c"}, {Config, Sysroot, Headers}), "--sysroot=/ --end"));
  CHECK_FALSE(has(plan({"--sysroot=/mine", "a.c"}, {Sysroot, Headers, Gcc}), "--gcc-toolchain"));
  CHECK_FALSE(has(plan({"a.c"}, {Headers, Gcc}), "--sysroot"));
}
