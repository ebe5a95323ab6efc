// Bytes that the program itself declares off limits, through ASan's interface. They are exact to the
// byte, end with the object around them, and do not stick to unknown memory.
//
// An object's poison is in its map (shared/poison_map.h). The first release keeps a tree of ranges
// instead, and so does an object that is too large for a map.
//
// In a poisoned object an entry is the end of the clean stretch, not of the object, so new poison must
// lower every entry that reaches it. With a map, most entries reach only a little way. The far entries
// are the first granule's, and a few that the map lists: those of bases that are often indexed from,
// such as a table's in the middle of an arena. With a tree all entries reach far, but only a few are
// ever filled in, and they are kept in a list too.
#ifndef SCC_POISON_H
#define SCC_POISON_H

// How far most entries reach, from the start of their granule.
#define SCC_POISON_REACH 96

// Accesses that are this far beyond their base earn it a far entry.
#define SCC_FAR_DISTANCE 128

#ifndef __ASSEMBLER__
#include "registry.h"

enum { SCC_CLIPPED_ENTRIES = 128 };

// The entries that are filled in for objects with a tree.
struct scc_clipped_entries {
  _Atomic size_t next;
  struct scc_clipped_entry {
    uintptr_t granule;
    int64_t entry;
  } list[SCC_CLIPPED_ENTRIES];
};

// Where the next poisoned byte of `outer` is. Beyond all memory if there is none.
uintptr_t scc_next_poison(const struct scc_record *outer, uintptr_t address);

// Lowers the entry for a granule of `outer` to the next poisoned byte.
int64_t scc_clip_to_poison(const struct scc_record *outer, uintptr_t granule, int64_t entry);

// Now and then makes the entry of `granule` a far one, which reaches `limit`.
void scc_note_far_access(struct scc_poison_map *map, uintptr_t granule, uintptr_t limit);

static inline uintptr_t scc_far_granule(const struct scc_poison_map *map, uint32_t number) {
  return map->low + (uintptr_t)number * SCC_GRANULE;
}

// Whether any core has gone by a tree.
static inline bool scc_are_poison_trees_read(void) {
  return scc_control.registry.clipped && scc_control.registry.clipped->next;
}

// These want the registry's lock held.

// Gives `outer` its map, unless it is too large for one.
void scc_prepare_for_poison(struct scc_record *outer);
void scc_add_to_poison_tree(struct scc_record *outer, struct scc_range range);
void scc_take_from_poison_tree(struct scc_record *outer, struct scc_range range);
#endif

#endif
