// Remembers the last few pointers that escaped from far outside their objects. That is no error, but if
// one of them then leads to a segmentation fault, the report can name the object.
#ifndef SCC_DEPARTURES_H
#define SCC_DEPARTURES_H

#include "shared/object.h"

void scc_note_departure(uintptr_t pointer, const struct scc_object *origin);

// The object of the latest such pointer that lies just before `address`.
bool scc_find_departure(uintptr_t address, struct scc_object *origin);

#endif
