// The first step of the slow path: copies out all that the decision needs to know about an access.
#ifndef SCC_EVIDENCE_H
#define SCC_EVIDENCE_H

#include "decide.h"
#include "objects/reading.h"

// Returns whether all of it is stable. Leaves `reference` alone.
bool scc_gather_evidence(const struct scc_access *access, enum scc_patience patience,
                         struct scc_evidence *evidence);

// Needs the vector registers saved.
struct scc_circumstances scc_gather_circumstances(const struct scc_report *report);

#endif
