// The files given to -fscc-ignorelist, in the format of clang's -fsanitize-ignorelist.
#ifndef SCC_PASSES_IGNORELIST_H
#define SCC_PASSES_IGNORELIST_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/SpecialCaseList.h"

namespace scc {

class IgnoreList {
public:
  /// The sections that apply to us.
  static constexpr llvm::StringLiteral Address = "address", Memory = "memory";

  static llvm::Expected<IgnoreList> read(llvm::ArrayRef<std::string> Paths);

  /// Whether an entry `Kind:pattern` matches \p Name, with no later `=sanitize` entry to undo it.
  /// With a \p Category, the entry must end in `=Category`.
  bool contains(llvm::StringRef Section, llvm::StringRef Kind, llvm::StringRef Name,
                llvm::StringRef Category) const;

private:
  std::vector<std::unique_ptr<llvm::SpecialCaseList>> Files;
};

} // namespace scc

#endif
