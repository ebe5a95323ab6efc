#ifndef SCC_ENTRY_H
#define SCC_ENTRY_H

#include "base/frame.h"

// What a stub in entry_stubs.S hands to its C half.
struct scc_stub_call {
  uintptr_t arguments[5];
  struct scc_frame caller;
};

#endif
