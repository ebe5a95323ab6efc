// Values that look unwritten, but that unchecked code may have written with the very same bytes.
#ifndef SCC_DOUBTS_H
#define SCC_DOUBTS_H

#include "witness.h"

// Whether so many bytes that equal their witness are too many for chance.
bool scc_is_enough_evidence(size_t bytes);

// Counts a place where a value may be unwritten, but cannot be reported.
void scc_note_doubt(uintptr_t pc);
bool scc_is_in_doubt(uintptr_t pc);

// A load has found its bytes equal to their witness, but they are too few to prove anything. This is one.
void scc_note_suspect(uint8_t byte, uint32_t origin);

// Whether the use at `pc` has now had too many such values for chance, if this is the latest one.
bool scc_has_met_enough_suspects(uintptr_t pc, uint32_t origin);

#endif
