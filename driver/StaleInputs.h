// Explains a link that has failed because an input was compiled by another version of scc-clang.
#ifndef SCC_DRIVER_STALEINPUTS_H
#define SCC_DRIVER_STALEINPUTS_H

#include "Request.h"

namespace scc::driver {

/// The objects, archives and bitcode files of the link that hold code with another stamp, or with none.
Strings findStaleInputs(const LinkLine &Link);

} // namespace scc::driver

#endif
