// Once a function has returned, the locals of later calls take the place of its own. An access through
// a dangling pointer then looks like an error with one of those, which is not to blame.
#ifndef SCC_DANGLING_H
#define SCC_DANGLING_H

#include "report/report.h"
#include "shared/access.h"

// Amends a report that blames a local on the stack, if the access's base seems to be older than that
// local. Needs the vector registers saved.
void scc_consider_dangling(const struct scc_access *access, struct scc_report *report);

#endif
