// Finds the executable or library that an address of code belongs to, also once it has been closed.
#ifndef SCC_MODULES_OF_FRAMES_H
#define SCC_MODULES_OF_FRAMES_H

#include "base/addresses.h"
#include "base/sys.h"

struct scc_module {
  const struct scc_module *self; // in the record of a closed one
  const char *path;
  uintptr_t bias;    // what the loader has added to its addresses
  char build_id[65]; // in hexadecimal, or empty
};

// Stands for the code at `offset` in a module that has been closed. Another may lie there by now.
// `module` is in the runtime's metadata.
static inline uintptr_t scc_closed_address(const struct scc_module *module, uint32_t offset) {
  return (uintptr_t)1 << 63 | ((uintptr_t)module - SCC_METADATA_ADDRESS) / 16 << 32 | offset;
}

// False if `*address` is in no module. If it is a closed address, it becomes the one that the code had.
bool scc_find_module(uintptr_t *address, struct scc_module *module);

#endif
