#include "supply.h"

#include "role.h"
#include "shared/metadata.h"

_Thread_local struct scc_supplies *scc_thread_supplies;
static struct scc_supplies *spares; // under the heap's lock

static bool next_word(struct scc_supply *supply) {
  const struct scc_slab *slab = supply->slab;
  while (slab && supply->next_word * (size_t)64 < slab->open_count) {
    struct scc_slab_records *records = scc_records_of(slab);
    size_t word = supply->next_word++;
    if (!records->available[word])
      continue;
    supply->bits = records->available[word];
    records->available[word] = 0;
    supply->word_start = slab->first_slot + word * 64 * slab->slot_size;
    supply->word_slots = &records->slots[word * 64];
    return true;
  }
  return false;
}

static void begin_supplies(void) {
  scc_thread_supplies = spares ? spares : scc_allocate_metadata(sizeof *spares);
  spares = scc_thread_supplies->next_spare;
}

// False if memory has run out.
static bool change_slab(struct scc_supply *supply, unsigned size_class) {
  struct scc_slab *used_up = supply->slab;
  bool is_busy = used_up && (size_t)used_up->open_count * used_up->slot_size >= SCC_BUSY_BYTES;
  if (used_up)
    scc_disown_slab(used_up, true);
  *supply = (struct scc_supply){.slot_size = (uint32_t)scc_slot_size(size_class)};
  uint8_t *lane_mask = &scc_thread_supplies->lane_masks[size_class];
  if (is_busy && size_class < SCC_LINEAR_CLASSES && !*lane_mask) {
    *lane_mask = SCC_LAST_LANE; // The caller may belong in another lane now.
    return true;
  }
  supply->slab = scc_adopt_slab(size_class);
  return supply->slab;
}

struct scc_supply *scc_refill_supply(unsigned size_class, uintptr_t caller) {
  for (bool has_memory = true; has_memory;) {
    struct scc_supply *supply =
        scc_thread_supplies ? scc_pick_supply(scc_thread_supplies, size_class, caller) : 0;
    if (supply && (supply->bits || next_word(supply)))
      return supply;
    scc_attach_heap();
    if (!scc_lock(&scc_heap_lock))
      return 0;
    if (supply)
      has_memory = change_slab(supply, size_class);
    else if (!scc_thread_supplies)
      begin_supplies();
    scc_unlock(&scc_heap_lock);
  }
  return 0;
}

void scc_end_supplies(void) {
  struct scc_supplies *supplies = scc_thread_supplies;
  if (!supplies)
    return;
  scc_thread_supplies = 0;
  for (struct scc_supply *supply = supplies->all; supply < supplies->all + SCC_SUPPLIES; supply++) {
    if (!supply->slab)
      continue;
    if (supply->bits)
      scc_records_of(supply->slab)->available[supply->next_word - 1] = supply->bits;
    scc_disown_slab(supply->slab, false);
    *supply = (struct scc_supply){0};
  }
  for (size_t size_class = 0; size_class < SCC_LINEAR_CLASSES; size_class++)
    supplies->lane_masks[size_class] = 0;
  supplies->next_spare = spares;
  spares = supplies;
}
