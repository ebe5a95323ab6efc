// What the slow path is asked about.
#ifndef SCC_ACCESS_H
#define SCC_ACCESS_H

#include "base/frame.h"

#include <stdbool.h>
#include <stddef.h>

struct scc_site {
  struct scc_frame frame; // of the code that makes the access
  const char *function;   // the library function that it calls, or null
  bool is_in_library;     // that code is unchecked, and has called an interceptor
};

struct scc_access {
  const struct scc_site *site;
  uintptr_t base, address;
  size_t size;
  unsigned use; // SCC_READ, SCC_WRITE and so on
};

#endif
