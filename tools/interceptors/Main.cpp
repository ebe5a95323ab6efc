// scc-write-interceptors FOLDER: a step of the build, which writes these from LibcTable.def.
//
//   intercepted.def   SCC_INTERCEPTED(NAME) for each symbol that an executable defines
//   interceptors.c    their checks
//   NAME.s            the definition of NAME, which leads to its check
//   sources, objects  the lists of those files, for the assembler and the archiver
#include "Interceptor.h"

#include "libcalls/LibcIndex.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>

using namespace llvm;
using namespace scc;

/// The linker takes from an archive only the members that nothing before it has defined, so a stub that a
/// program may have a namesake for is a member by itself. Each member costs time, so the rest share one.
static void addStub(std::map<std::string, std::string> &Files, StringRef Symbol) {
  const bool IsReserved = Symbol.starts_with("__");
  const std::string Stem = IsReserved ? "reserved" : Symbol.str();
  const auto [File, IsNew] = Files.try_emplace(Stem + ".s", ".include \"stub.inc\"\n");
  File->second += ("stub " + Symbol + (IsReserved ? ", .weak\n" : ", .globl\n")).str();
  if (IsNew) {
    Files["sources"] += Stem + ".s\n";
    Files["objects"] += Stem + ".o\n";
  }
}

/// Leaves a file alone if it is up to date, and so spares the build what follows from it.
static Error update(const std::string &Path, StringRef Text) {
  if (const auto Old = MemoryBuffer::getFile(Path); Old && (*Old)->getBuffer() == Text)
    return Error::success();
  return writeToOutput(Path, [&](raw_ostream &Out) {
    Out << Text;
    return Error::success();
  });
}

int main(int Count, char **Arguments) {
  const ExitOnError Require("scc-write-interceptors: ");
  if (Count != 2)
    Require(createStringError("give it one folder to write to"));
  std::map<std::string, std::string> Files;
  raw_string_ostream Names(Files["intercepted.def"]);
  raw_string_ostream Checks(Files["interceptors.c"]);
  Checks << "// Written by scc-write-interceptors.\n#include \"interceptors/checking.h\"\n\n";
  for (const std::string &Symbol : libc::interceptedSymbols()) {
    Names << "SCC_INTERCEPTED(" << Symbol << ")\n";
    writeInterceptor(Checks, Symbol);
    addStub(Files, Symbol);
  }
  Names << "#undef SCC_INTERCEPTED\n";
  for (const auto &[Name, Text] : Files)
    Require(update(std::string(Arguments[1]) + "/" + Name, Text));
}
