// A C++ reference that lands in another live object is an error, but `&v[n]` makes one without
// harm. So it is noted, and reported if it is used: its granule is kept on the slow path till then.
#ifndef SCC_REFERENCES_H
#define SCC_REFERENCES_H

#include "shared/object.h"

struct scc_stray_reference {
  uintptr_t address;
  struct scc_object origin;
  struct scc_object landing;
  scc_stack_id bound_at;
};

void scc_note_reference(const struct scc_stray_reference *reference);
bool scc_awaits_reference(uintptr_t granule);

// Whether `base` is a noted reference. Each is handed out once.
bool scc_take_reference(uintptr_t base, struct scc_stray_reference *reference);

#endif
