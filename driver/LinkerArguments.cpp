#include "LinkerArguments.h"

#include "ClangOptions.h"

#include "llvm/Option/Arg.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace llvm::opt;
using namespace clang::options;

namespace scc::driver {

/// The linker takes a long flag with one dash or two: this is "shared" for both spellings.
static StringRef flagName(StringRef Word) {
  return Word.starts_with("-") ? Word.ltrim('-').split('=').first : "";
}

/// "m" for -lm, -l:libm.a and /usr/lib/libm.so.6. Empty for a word that names no library.
static StringRef libraryName(StringRef Word) {
  if (Word.consume_front("--library=") || Word.consume_front("-l")) {
    if (!Word.consume_front(":"))
      return Word;
  } else if (Word.starts_with("-")) {
    return "";
  }
  auto [Name, Extension] = sys::path::filename(Word).split('.');
  const bool IsLibrary = Extension == "a" || Extension.split('.').first == "so";
  return IsLibrary && Name.consume_front("lib") ? Name : "";
}

Strings LinkerArgumentReader::wordsOf(const Arg &A) {
  const Option &Opt = A.getOption();
  if (Opt.matches(OPT_l))
    return {std::string("-l") + A.getValue()};
  if (Opt.matches(OPT_INPUT))
    return {A.getValue()};
  if (!Opt.matches(OPT_Wl_COMMA) && !Opt.matches(OPT_Xlinker))
    return {};

  Strings Words;
  BumpPtrAllocator Storage;
  for (const char *Value : A.getValues()) {
    SmallVector<const char *> Expanded{Value};
    // A pipe can be read only once, and a file that cannot be read is the linker's to report.
    if (auto Status = *Value == '@' ? Files.status(Value + 1) : std::errc::invalid_argument;
        Status && Status->isRegularFile())
      consumeError(cl::ExpansionContext(Storage, cl::TokenizeGNUCommandLine)
                       .setVFS(&Files)
                       .expandResponseFiles(Expanded));
    append_range(Words, Expanded);
  }
  return Words;
}

void LinkerArgumentReader::noteFlag(StringRef Word) {
  const StringRef Name = flagName(Word);
  Found.Shared |= is_contained({"shared", "Bshareable"}, Name);
  Found.Relocatable |= is_contained({"r", "i", "Ur", "relocatable"}, Name);
  Found.HasVersionScript |= Name == "version-script";
  Found.HidesArchives |= Name == "exclude-libs";
  if (is_contained({"whole-archive", "no-whole-archive", "pop-state"}, Name))
    TakesWholeArchives = Name == "whole-archive";
}

/// The position that Word is the first to fill in, or null.
std::optional<size_t> *LinkerArgumentReader::firstMentionBy(StringRef Word) {
  const bool IsValue = flagName(Previous) == "exclude-libs" && !StringRef(Previous).contains('=');
  Previous = Word;
  const StringRef Name = IsValue ? "" : libraryName(Word);
  if (Name == "c" && !Found.LibcAt)
    return &Found.LibcAt;
  if (is_contained({"stdc++", "supc++", "c++", "c++abi"}, Name)) {
    Found.TakesWholeCxxLibrary |= TakesWholeArchives;
    return Found.CxxLibraryAt ? nullptr : &Found.CxxLibraryAt;
  }
  return nullptr;
}

bool LinkerArgumentReader::read(const Arg &A, Strings &Out) {
  const Option &Opt = A.getOption();
  if (Opt.matches(OPT_fuse_ld_EQ) || Opt.matches(OPT_ld_path_EQ)) {
    Found.IsMold = sys::path::filename(A.getValue()).contains("mold");
    Found.IsGold = sys::path::filename(A.getValue()).contains("gold");
  } else if (Opt.matches(OPT_B)) {
    Found.IsMold |= StringRef(A.getValue()).rtrim('/').ends_with("/mold");
  } else if (Opt.matches(OPT_L)) {
    Found.LibraryFolders.emplace_back(A.getValue());
  }

  // The plan adds arguments right before those libraries, so `-Wl,a.o,-lc` must come apart.
  constexpr size_t ArgumentsPerWord = 2;
  const Strings Words = wordsOf(A);
  bool Splits = false;
  for (auto [Number, Word] : enumerate(Words)) {
    noteFlag(Word);
    if (!Word.starts_with("-") || Word.starts_with("-l"))
      Found.Inputs.push_back(Word);
    if (std::optional<size_t> *Position = firstMentionBy(Word)) {
      *Position = Out.size() + (Number * ArgumentsPerWord);
      Splits |= Number > 0;
    }
  }
  if (Splits)
    for (const std::string &Word : Words)
      append_range(Out, Strings{"-Xlinker", Word});
  return Splits;
}

} // namespace scc::driver
