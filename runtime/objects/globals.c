#include "globals.h"

#include "registry.h"

static uintptr_t address_of(const struct scc_global *row) {
  uintptr_t address = (uintptr_t)row + (uintptr_t)row->address;
  return row->flags & SCC_GLOBAL_INDIRECT ? *(const uintptr_t *)address : address;
}

void scc_register_global(const struct scc_global *row) {
  bool padded = row->flags & SCC_GLOBAL_PADDED;
  struct scc_object global = {.start = address_of(row),
                              .size = row->size,
                              .name = row->name ? (const char *)row + row->name : 0,
                              .owner = (uintptr_t)row,
                              .kind = SCC_GLOBAL,
                              .gapless = !padded};
  if (!row->size || !scc_lock_registry())
    return;
  // The linker gives a common symbol its largest size, or a real definition's.
  const struct scc_record *old = scc_outermost_record(global.start);
  if (padded || !old || old->object.kind != SCC_GLOBAL ||
      (old->object.gapless && old->object.size < global.size)) {
    size_t extent = padded ? scc_padded_size(global.size) : global.size;
    scc_add_record(0, &global, (struct scc_range){global.start, global.start + extent});
  }
  scc_unlock_registry();
}

void __scc_unregister_globals(const struct scc_global *first, const struct scc_global *last) {
  if (scc_is_linked(&scc_has_process_part) ||
      !scc_lock_registry()) // An executable is never closed.
    return;
  for (const struct scc_global *row = first; row < last; row++) {
    struct scc_record *record = scc_outermost_record(address_of(row));
    if (record && record->object.owner == (uintptr_t)row)
      scc_remove_record(record);
  }
  scc_unlock_registry();
}
