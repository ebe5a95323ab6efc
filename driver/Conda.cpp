#include "Conda.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace scc::driver {

constexpr StringRef CondaTriple = "x86_64-conda-linux-gnu";

static Strings entriesOf(const Twine &Folder, vfs::FileSystem &Files) {
  Strings Paths;
  std::error_code Failure;
  for (vfs::directory_iterator Entry = Files.dir_begin(Folder, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    Paths.emplace_back(Entry->path());
  return Paths;
}

/// The folder PREFIX/lib/gcc/TRIPLE/VERSION that holds a file, or nothing.
static std::string gccFolderWith(StringRef File, StringRef Prefix, vfs::FileSystem &Files) {
  for (StringRef Libraries : {"/lib/gcc", "/lib64/gcc"})
    for (const std::string &Triple : entriesOf(Prefix + Libraries, Files))
      if (StringRef Name = sys::path::filename(Triple);
          Name.starts_with("x86_64-") && !Name.contains("mingw"))
        for (const std::string &Version : entriesOf(Triple, Files))
          if (Files.exists(Version + "/" + File))
            return Version;
  return "";
}

Strings flagsForSystem(StringRef Clang, bool IsCxx, vfs::FileSystem &Files) {
  const StringRef Prefix = sys::path::parent_path(sys::path::parent_path(Clang)).rtrim('/');
  if (!Files.exists(Prefix + "/" + CondaTriple) || !Files.exists("/usr/include/stdio.h"))
    return {};
  if (!gccFolderWith("crtbegin.o", "/usr", Files).empty() &&
      (!IsCxx || Files.exists("/usr/include/c++")))
    return {"--sysroot=/", "--gcc-toolchain=/usr"};
  // Then the C++ library is conda's. Its lib/ stays off the run path, where it would hide the system's.
  if (!IsCxx)
    return {"--sysroot=/"};
  return {"--sysroot=/", "$-Wl,-rpath," + gccFolderWith("libstdc++.so.6", Prefix, Files)};
}

bool isCondaConfig(StringRef Path) { return sys::path::filename(Path).starts_with(CondaTriple); }

} // namespace scc::driver
