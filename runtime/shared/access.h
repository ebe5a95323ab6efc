// What the slow path is asked about.
#ifndef SCC_ACCESS_H
#define SCC_ACCESS_H

#include "base/frame.h"

#include <stdbool.h>
#include <stddef.h>

struct scc_access;

struct scc_site {
  struct scc_frame frame; // of the code that makes the access
  const char *function;   // the library function that it calls, or null
  // Only where that code is unchecked: whether to let an access through without a verdict.
  bool (*excuses)(const struct scc_access *);
};

struct scc_access {
  const struct scc_site *site;
  uintptr_t base, address;
  size_t size;
  unsigned use; // SCC_READ, SCC_WRITE and so on
};

#endif
