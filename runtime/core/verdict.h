// The last steps from a suspect access to a report.
#ifndef SCC_VERDICT_H
#define SCC_VERDICT_H

#include "check.h"
#include "lookup.h"
#include "report/report.h"

struct scc_access {
  const struct scc_site *site;
  uintptr_t base, address;
  size_t size;
  unsigned use;
};

// Confirms the locals that the report rests on, and completes their descriptions in it. If one was
// stale, it is gone and the result is false: judge again.
bool scc_confirm(const struct scc_access *access, const struct scc_place *origin,
                 const struct scc_place *target, struct scc_report *report);

// Adds the access to the report and sends it.
void scc_deliver(const struct scc_access *access, struct scc_report *report);

#endif
