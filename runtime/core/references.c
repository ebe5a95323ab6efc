#include "references.h"

#include "registry.h"
#include "shadow.h"

enum { MOST_REFERENCES = 8 };

struct scc_stray_references {
  size_t next;
  struct scc_stray_reference list[MOST_REFERENCES];
};

void scc_note_reference(const struct scc_stray_reference *reference) {
  if (!scc_lock_registry())
    return;
  struct scc_stray_references **noted = &scc_control.registry.references;
  if (!*noted)
    *noted = scc_allocate_metadata(sizeof **noted);
  (*noted)->list[(*noted)->next++ % MOST_REFERENCES] = *reference;
  scc_set_entry(reference->address, SCC_SPLIT);
  scc_unlock_registry();
}

static struct scc_stray_reference *find(uintptr_t low, size_t span) {
  struct scc_stray_references *noted = scc_control.registry.references;
  for (size_t i = 0; noted && i < MOST_REFERENCES; i++)
    if (noted->list[i].address && noted->list[i].address - low < span)
      return &noted->list[i];
  return 0;
}

bool scc_awaits_reference(uintptr_t granule) { return find(granule, SCC_GRANULE); }

bool scc_take_reference(uintptr_t base, struct scc_stray_reference *reference) {
  if (!find(base, 1) || !scc_lock_registry())
    return false;
  struct scc_stray_reference *noted = find(base, 1);
  // Whoever ends the object there rewrites the entry.
  bool current = noted && scc_entry(base) == SCC_SPLIT;
  if (noted) {
    *reference = *noted;
    noted->address = 0;
  }
  scc_unlock_registry();
  return current;
}
