// What the slow path is asked about.
#ifndef SCC_ACCESS_H
#define SCC_ACCESS_H

#include "base/frame.h"

#include <stddef.h>

struct scc_site {
  struct scc_frame frame; // of the checked code
  const char *function;   // the library function that it calls, or null
};

struct scc_access {
  const struct scc_site *site;
  uintptr_t base, address;
  size_t size;
  unsigned use; // SCC_READ, SCC_WRITE and so on
};

#endif
