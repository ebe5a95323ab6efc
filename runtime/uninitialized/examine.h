// Decides which of the bytes whose value shadow is set are really unwritten. Each function clears the
// shadow of those that are not, or may not be.
#ifndef SCC_EXAMINE_H
#define SCC_EXAMINE_H

#include "witness.h"

// As __scc_load_unwritten. `pc` is the place to blame for a doubt.
uint32_t scc_examine(uintptr_t address, size_t size, size_t facts, const char *member,
                     uintptr_t pc);

// Gives witnesses to the bytes that have just got a set shadow. `origin` is that of the first of them.
void scc_note_unwritten(uintptr_t address, size_t size, uint32_t origin);

// scc_copy_values, for where the source's shadow is not all 0.
void scc_copy_unwritten(uintptr_t to, uintptr_t from, size_t size, const struct scc_frame *site);

#endif
