// Reports the use of a value that was never written, and looks for such bytes in what a library is given.
#ifndef SCC_USES_H
#define SCC_USES_H

#include "shared/access.h"

struct scc_use {
  struct scc_site site;
  uint64_t source;
  unsigned purpose; // enum scc_purpose
  const char *member;
};

// Takes a struct scc_use. The caller has saved the vector registers, if it needs them.
void scc_report_use(void *use);

// A string has run to the `end` of its object. If its last bytes were never written, that is the better
// explanation: this reports it, and returns true.
bool scc_blame_unwritten_text(const struct scc_site *site, uintptr_t start, uintptr_t end);

#endif
