#include "globals.h"

#include "registry.h"

static uintptr_t follow(const struct scc_global *descriptor, int64_t distance) {
  return distance ? (uintptr_t)descriptor + (uintptr_t)distance : 0;
}

static uintptr_t address_of(const struct scc_global *descriptor) {
  uintptr_t address = (uintptr_t)descriptor + (uintptr_t)descriptor->address;
  return descriptor->flags & SCC_GLOBAL_INDIRECT ? *(const uintptr_t *)address : address;
}

struct scc_object scc_object_of(const struct scc_global *descriptor) {
  return (struct scc_object){.start = address_of(descriptor),
                             .size = descriptor->size,
                             .name = (const char *)follow(descriptor, descriptor->name),
                             .descriptor = descriptor,
                             .kind = SCC_GLOBAL,
                             .gapless = !(descriptor->flags & SCC_GLOBAL_PADDED)};
}

const char *scc_file_of(const struct scc_global *descriptor) {
  return (const char *)follow(descriptor, descriptor->file);
}

uintptr_t scc_bound_address_of(const struct scc_global *descriptor) {
  uintptr_t symbol = follow(descriptor, descriptor->symbol);
  return symbol ? *(const uintptr_t *)symbol : address_of(descriptor);
}

void scc_register_global(const struct scc_global *descriptor) {
  struct scc_object global = scc_object_of(descriptor);
  if (!global.size || !scc_lock_registry())
    return;
  // The linker gives a common symbol its largest size, or a real definition's.
  const struct scc_record *old = scc_outermost_record(global.start);
  if (!global.gapless || !old || old->object.kind != SCC_GLOBAL ||
      (old->object.gapless && old->object.size < global.size)) {
    size_t extent = global.gapless ? global.size : scc_padded_size(global.size);
    size_t gap_before = descriptor->flags >> SCC_GLOBAL_GAP_BEFORE_SHIFT;
    scc_add_record(0, &global,
                   (struct scc_range){global.start - gap_before, global.start + extent});
  }
  scc_unlock_registry();
}

void scc_unregister_global(const struct scc_global *descriptor) {
  struct scc_record *record = scc_outermost_record(address_of(descriptor));
  if (record && record->object.descriptor == descriptor)
    scc_remove_record(record);
}
