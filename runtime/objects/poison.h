// Bytes that the program itself declares off limits, through ASan's interface. They are exact to the
// byte, end with the object around them, and do not stick to unknown memory. An object's poison is in
// its map (shared/poison_map.h).
//
// In a poisoned object an entry is the end of the clean stretch, not of the object, so new poison must
// lower every entry that reaches it. Most entries therefore reach only a little way. The far entries are
// the first granule's, and a few that the map lists: those of bases that are often indexed from, such as
// a table's in the middle of an arena.
#ifndef SCC_POISON_H
#define SCC_POISON_H

#include "registry.h"

enum {
  SCC_POISON_REACH = 96,  // of most entries, from the start of their granule
  SCC_FAR_DISTANCE = 128, // accesses that are this far beyond their base earn it a far entry
};

// Where the next poisoned byte of `outer` is. Beyond all memory if there is none.
uintptr_t scc_next_poison(const struct scc_record *outer, uintptr_t address);

// Lowers the entry for a granule of the map's object to the next poisoned byte.
int64_t scc_clip_to_poison(const struct scc_poison_map *map, uintptr_t granule, int64_t entry);

// Now and then makes the entry of `granule` a far one. `end` is that of the object.
void scc_note_far_access(struct scc_poison_map *map, uintptr_t granule, uintptr_t end);

// The map of `outer`, which gets one if need be. Null if memory has run out. Wants the registry's lock.
struct scc_poison_map *scc_prepare_for_poison(struct scc_record *outer);

#endif
