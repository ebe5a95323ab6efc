// Makes sure of clang and glibc, whose own complaints would be about missing symbols.
#ifndef SCC_DRIVER_TOOLCHAIN_H
#define SCC_DRIVER_TOOLCHAIN_H

#include "Plan.h"

namespace scc::driver {

/// The suffix of the plugins that fit the installation's clang.
llvm::Expected<std::string> choosePlugins(const Installation &Install);

llvm::Error requireToolchain(const Plan &P, const Request &R);

} // namespace scc::driver

#endif
