// The third step of the slow path: from an access that looks wrong to its report. Only this step may
// block, or call libc.
#ifndef SCC_DELIVER_H
#define SCC_DELIVER_H

#include "decide.h"

// Confirms the locals that the report rests on, and completes their descriptions in it. If one was
// stale, the shadow has been put right and the result is false: look up and decide again.
bool scc_confirm(const struct scc_access *access, const struct scc_place *origin,
                 const struct scc_place *target, struct scc_report *report);

// Adds the access to the report, and sends it unless the circumstances excuse it.
void scc_deliver(const struct scc_access *access, struct scc_report *report);

#endif
