#ifndef SCC_NOTES_H
#define SCC_NOTES_H

#include <stddef.h>
#include <stdint.h>

// For a copy that holds bytes of the pattern.
void scc_note_copied_pattern(uintptr_t to, uintptr_t from, size_t size);

#endif
