// conda-forge's clang is set up to build conda packages: it sees a sysroot of its own and the headers of
// its environment, and none of the system's. A user's project must see what the system's compiler sees.
#ifndef SCC_DRIVER_CONDA_H
#define SCC_DRIVER_CONDA_H

#include "Request.h"

namespace scc::driver {

/// The flags that take the place of conda's configuration files, for the clang at this real path. There
/// are none if it is not conda's, or if the system has no headers to offer.
Strings flagsForSystem(llvm::StringRef Clang, bool IsCxx, llvm::vfs::FileSystem &Files);

bool isCondaConfig(llvm::StringRef Path);

} // namespace scc::driver

#endif
