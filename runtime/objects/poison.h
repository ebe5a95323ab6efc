// Bytes that the program itself declares off limits, through ASan's interface.
#ifndef SCC_POISON_H
#define SCC_POISON_H

#include <stddef.h>
#include <stdint.h>

struct scc_record;

// Exact to the byte. Poison ends with the object around it, and does not stick to unknown memory.
void scc_poison(uintptr_t start, size_t size);
void scc_unpoison(uintptr_t start, size_t size);

// Lowers the entry for a granule of `outer` to the next poisoned byte, and remembers having done so.
int64_t scc_clip_to_poison(const struct scc_record *outer, uintptr_t granule, int64_t entry);

#endif
