// Remembers the errors that the program has outlived, so that they are cheap the next time. A key is
// the site of one that was reported, or has its top bit set and is a hash from report.c.
#ifndef SCC_SEEN_H
#define SCC_SEEN_H

#include "draft.h"
#include "shared/control.h"

// Returns the slot that holds `key`, or the one where it would go.
static inline _Atomic uint64_t *scc_slot_for_seen(uint64_t key) {
  _Atomic uint64_t *slots = scc_workspace.seen_sites;
  size_t index = key * 0x9e3779b97f4a7c15 >> 48;
  for (size_t tries = 0; tries < 64 && slots[index] && slots[index] != key; tries++)
    index = (index + 1) % SCC_SEEN_SITES;
  return &slots[index];
}

static inline bool scc_has_seen(uint64_t key) { return *scc_slot_for_seen(key) == key; }

// The caller has the draft.
static inline void scc_note_seen(uint64_t key) { *scc_slot_for_seen(key) = key; }

// Whether another error at `pc` would change nothing. In a forked child it may change the status.
static inline bool scc_has_survived_at(uintptr_t pc) {
  return scc_unforked.errors_survived && scc_has_seen(pc);
}

#endif
