// Clang's table of options, which left the namespace and the library of its driver in clang 22.
#ifndef SCC_DRIVER_CLANGOPTIONS_H
#define SCC_DRIVER_CLANGOPTIONS_H

#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22
#include "clang/Options/Options.h"
#else
#include "clang/Driver/Options.h"
namespace clang {
namespace options = driver::options;
using driver::getDriverOptTable;
} // namespace clang
#endif

namespace scc::driver {
#if LLVM_VERSION_MAJOR >= 21
constexpr auto OffloadTargetsOption = clang::options::OPT_offload_targets_EQ;
#else
constexpr auto OffloadTargetsOption = clang::options::OPT_fopenmp_targets_EQ;
#endif
} // namespace scc::driver

#endif
