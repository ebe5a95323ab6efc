#include "references.h"

#include "shared/give_ups.h"
#include "shared/metadata.h"
#include "shared/shadow.h"

#include <stdatomic.h>

// A note is in the set that its granule hashes to.
enum { SET_BITS = 10, NOTES_PER_SET = 8 };

struct set {
  _Atomic size_t next;
  // A note counts from the moment that its address is stored, and until that is taken back.
  _Atomic uintptr_t addresses[NOTES_PER_SET];
  struct scc_stray_reference notes[NOTES_PER_SET];
};

struct scc_stray_references {
  struct set sets[1 << SET_BITS];
};

static struct set *set_for(uintptr_t address) {
  struct scc_stray_references *all = scc_control.registry.references;
  return all ? &all->sets[address / SCC_GRANULE * 0x9e3779b97f4a7c15 >> (64 - SET_BITS)] : 0;
}

// Whoever ends the object that a reference has landed in rewrites its entry.
static bool is_current(uintptr_t address) { return address && scc_entry(address) == SCC_SPLIT; }

static size_t choose_place(struct set *set, uintptr_t address) {
  for (size_t i = 0; i < NOTES_PER_SET; i++)
    if (set->addresses[i] == address)
      return i;
  for (size_t i = 0; i < NOTES_PER_SET; i++)
    if (!is_current(set->addresses[i]))
      return i;
  scc_give_up(SCC_GIVE_UP_FORGOTTEN_REFERENCE);
  return set->next++ % NOTES_PER_SET;
}

void scc_note_reference(const struct scc_stray_reference *reference) {
  scc_allocate_once((void **)&scc_control.registry.references, sizeof(struct scc_stray_references));
  struct set *set = set_for(reference->address);
  const size_t place = choose_place(set, reference->address);
  set->addresses[place] = 0;
  set->notes[place] = *reference;
  set->addresses[place] = reference->address;
  scc_set_entry(reference->address, SCC_SPLIT);
}

bool scc_awaits_reference(uintptr_t granule) {
  struct set *set = set_for(granule);
  bool awaits = false;
  for (size_t i = 0; set && i < NOTES_PER_SET; i++) {
    uintptr_t address = set->addresses[i];
    if (!address || address - granule >= SCC_GRANULE)
      continue;
    if (is_current(address))
      awaits = true;
    else
      atomic_compare_exchange_strong(&set->addresses[i], &address, 0);
  }
  return awaits;
}

bool scc_take_reference(uintptr_t base, struct scc_stray_reference *reference) {
  struct set *set = set_for(base);
  for (size_t i = 0; set && i < NOTES_PER_SET; i++) {
    uintptr_t address = base;
    if (set->addresses[i] != base)
      continue;
    *reference = set->notes[i];
    return atomic_compare_exchange_strong(&set->addresses[i], &address, 0) && is_current(base);
  }
  return false;
}
