// Reads the arguments of a frame, wherever its debug information locates them.
#ifndef SCC_EXPLAIN_ARGUMENTS_H
#define SCC_EXPLAIN_ARGUMENTS_H

#include "llvm/ADT/StringMap.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/Binary.h"
#include "llvm/Object/ObjectFile.h"

namespace scc::explain {

/// The registers of one frame that survive a call.
class Registers {
public:
  /// The caller's stack pointer, rsp and rbp; then, if they are known, rbx and r12 to r15.
  explicit Registers(llvm::ArrayRef<uint64_t> Values) : Values(Values) {}

  uint64_t frameAddress() const { return Values.front(); }
  std::optional<uint64_t> get(uint64_t DwarfNumber) const;

private:
  llvm::SmallVector<uint64_t, 8> Values;
};

class ArgumentReader {
public:
  /// \p StackFile holds the stack's bytes at their addresses.
  explicit ArgumentReader(int StackFile) : StackFile(StackFile) {}

  /// A list of `name=value` for each function that is inlined at \p Offset, innermost first.
  llvm::SmallVector<std::string> read(const std::string &Module, uint64_t Offset,
                                      const Registers &Frame);

private:
  struct DebugInfo {
    llvm::object::OwningBinary<llvm::object::ObjectFile> File;
    std::unique_ptr<llvm::DWARFContext> Context;
  };

  llvm::DWARFContext *contextFor(const std::string &Module);

  int StackFile;
  llvm::StringMap<DebugInfo> Modules;
};

} // namespace scc::explain

#endif
