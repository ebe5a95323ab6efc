#include "references.h"

#include "shared/control.h"
#include "shared/metadata.h"
#include "shared/shadow.h"

enum { MOST_REFERENCES = 8 };

struct scc_stray_references {
  _Atomic size_t next;
  struct scc_stray_reference list[MOST_REFERENCES];
};

// A note counts from the moment that its address is stored, and until that is taken back.
void scc_note_reference(const struct scc_stray_reference *reference) {
  struct scc_stray_references *noted =
      scc_allocate_once((void **)&scc_control.registry.references, sizeof *noted);
  struct scc_stray_reference *note = &noted->list[noted->next++ % MOST_REFERENCES];
  __atomic_store_n(&note->address, 0, __ATOMIC_SEQ_CST);
  note->origin = reference->origin;
  note->landing = reference->landing;
  note->bound_at = reference->bound_at;
  __atomic_store_n(&note->address, reference->address, __ATOMIC_RELEASE);
  scc_set_entry(reference->address, SCC_SPLIT);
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
  struct scc_stray_reference *note = find(base, 1);
  if (!note)
    return false;
  *reference = *note;
  // Whoever ends the object there rewrites the entry.
  return __sync_bool_compare_and_swap(&note->address, base, 0) && scc_entry(base) == SCC_SPLIT;
}
