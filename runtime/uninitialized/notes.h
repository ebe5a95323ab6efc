#ifndef SCC_NOTES_H
#define SCC_NOTES_H

#include "ledger.h"

// For a copy that holds bytes of the pattern.
void scc_note_copied_pattern(uintptr_t to, uintptr_t from, size_t size);

void scc_raise_exposure_at(uintptr_t address, enum scc_exposure exposure);

#endif
