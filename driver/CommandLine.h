// Spells a command line out in full. Clang also takes flags from response files and configuration
// files, and a flag that only clang saw there, such as -fsanitize=address, would spoil our plan.
#ifndef SCC_DRIVER_COMMANDLINE_H
#define SCC_DRIVER_COMMANDLINE_H

#include "Request.h"

#include "llvm/Support/Allocator.h"

namespace llvm::opt {
class ArgList;
} // namespace llvm::opt

namespace scc::driver {

struct CommandLine {
  /// No `@FILE`, `--config` or `--` is left in these.
  llvm::SmallVector<const char *> Arguments;
  /// The configuration files that were read, and the files that they include.
  Strings ConfigFiles;
};

/// The arguments that come from files live in Storage.
llvm::Expected<CommandLine> spellOut(llvm::ArrayRef<const char *> Arguments, bool CxxDriver,
                                     const Surroundings &Around, llvm::BumpPtrAllocator &Storage);

/// Clang runs its own stages, such as -cc1, with lines that follow other rules.
bool isInternalCommand(llvm::ArrayRef<const char *> Arguments);

/// Whether clang acts as clang++, by our name or by --driver-mode.
bool isCxxMode(const llvm::opt::ArgList &Args, bool CxxDriver);

} // namespace scc::driver

#endif
