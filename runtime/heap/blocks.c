// Looks heap blocks up: a small one in its slab's records, and a large one in the registry.
#include "heap.h"

#include "objects/registry.h"
#include "slab.h"
#include "stacks/depot.h"

bool scc_find_block(uintptr_t address, struct scc_object *block) {
  *block = (struct scc_object){.kind = SCC_NO_OBJECT};
  if (scc_in_slabs(address)) {
    scc_describe_slot(address, block);
  } else if (scc_lock_registry()) {
    const struct scc_record *record = scc_outermost_record(address);
    if (record)
      *block = record->object;
    scc_unlock_registry();
  }
  return block->kind == SCC_HEAP && block->state != SCC_VACANT;
}

void scc_update_block(const struct scc_object *block) {
  if (scc_in_slabs(block->start)) {
    scc_flag_slot(block);
  } else if (scc_lock_registry()) {
    struct scc_record *record = scc_outermost_record(block->start);
    if (record) {
      record->object.may_leak = block->may_leak;
      record->object.allocated_at = block->allocated_at;
    }
    scc_unlock_registry();
  }
}

void *scc_name_allocator(void *p, const char *function) {
  struct scc_object block;
  if (scc_control.options.detect_leaks && p && scc_find_block((uintptr_t)p, &block))
    scc_name_callee(block.allocated_at, function);
  return p;
}

static void visit_records(uintptr_t low, uintptr_t high,
                          void (*visit)(const struct scc_object *, void *), void *context) {
  for (const struct scc_record *record = scc_record_from(low); record && record->node.low < high;
       record = scc_record_from(record->node.high))
    if (record->object.kind == SCC_HEAP && record->object.state == SCC_LIVE)
      visit(&record->object, context);
}

void scc_for_each_block(void (*visit)(const struct scc_object *, void *), void *context) {
  visit_records(0, SCC_SLABS_ADDRESS, visit, context);
  for (size_t number = 0; number < scc_slab_count(); number++) {
    const struct scc_slab *slab = &SCC_SLABS[number];
    for (size_t index = 0; slab->retired_count < slab->slot_count && index < slab->open_count;
         index++) {
      if (!(scc_slab_records(number)->slots[index].status & SCC_SLOT_LIVE))
        continue;
      struct scc_object block;
      scc_describe_slot(slab->first_slot + index * slab->slot_size, &block);
      visit(&block, context);
    }
  }
  visit_records(SCC_SLABS_ADDRESS + SCC_SLABS_SIZE, SCC_ADDRESS_LIMIT, visit, context);
}
