#include "StaleInputs.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <scc/stamp.h>

using namespace llvm;

namespace scc::driver {

/// All three formats keep the names of symbols as plain text.
static bool isStale(StringRef Contents) {
  constexpr StringRef Prefix = SCC_STAMP_PREFIX;
  for (size_t At = Contents.find(Prefix); At != StringRef::npos; At = Contents.find(Prefix, At + 1))
    if (!Contents.substr(At).starts_with(SCC_STAMP_SYMBOL))
      return true;
  return Contents.contains("__scc_explain_path") || Contents.contains("sc.register_globals");
}

static std::string findFile(StringRef Input, const Strings &Folders) {
  if (!Input.consume_front("-l"))
    return Input.str();
  const std::string Name = Input.consume_front(":") ? Input.str() : ("lib" + Input + ".a").str();
  const auto Folder =
      find_if(Folders, [&](const std::string &Each) { return sys::fs::exists(Each + "/" + Name); });
  return Folder == Folders.end() ? "" : *Folder + "/" + Name;
}

Strings findStaleInputs(const LinkLine &Link) {
  Strings Stale;
  for (const std::string &Input : Link.Inputs) {
    const std::string Path = findFile(Input, Link.LibraryFolders);
    const StringRef Name = Path;
    // A shared library has a runtime of its own, which compares stamps at start-up.
    if (!sys::fs::is_regular_file(Path) || Name.ends_with(".so") || Name.contains(".so."))
      continue;
    const auto File =
        MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (File && (*File)->getBuffer().contains('\0') && isStale((*File)->getBuffer()))
      Stale.push_back(Path);
  }
  return Stale;
}

} // namespace scc::driver
