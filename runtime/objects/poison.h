// Bytes that the program itself declares off limits, through ASan's interface. They are exact to the
// byte, end with the object around them, and do not stick to unknown memory.
//
// An object's poison is in its map (shared/poison_map.h). The first release keeps a tree of ranges
// instead, and so does an object that is too large for a map.
//
// In a poisoned object an entry is the end of the clean stretch, not of the object, so new poison must
// lower every entry that reaches it. With a map only the first granule's entry reaches far. With a
// tree all do, but only a few are ever filled in, and they are kept in a list.
#ifndef SCC_POISON_H
#define SCC_POISON_H

// How far the other entries reach, from the start of their granule.
#define SCC_POISON_REACH 96

#ifndef __ASSEMBLER__
#include "registry.h"

// Where the next poisoned byte of `outer` is. Beyond all memory if there is none.
uintptr_t scc_next_poison(const struct scc_record *outer, uintptr_t address);

// Lowers the entry for a granule of `outer` to the next poisoned byte.
int64_t scc_clip_to_poison(const struct scc_record *outer, uintptr_t granule, int64_t entry);

// Whether any core has gone by a tree.
bool scc_are_poison_trees_read(void);

// These want the registry's lock held.

// Gives `outer` its map, unless it is too large for one.
void scc_prepare_for_poison(struct scc_record *outer);
void scc_add_to_poison_tree(struct scc_record *outer, struct scc_range range);
void scc_take_from_poison_tree(struct scc_record *outer, struct scc_range range);
#endif

#endif
