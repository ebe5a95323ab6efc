#include "sweep.h"

#include "role.h"
#include "shared/metadata.h"

_Thread_local struct scc_sweeps *scc_thread_sweeps;
static struct scc_sweeps *spares; // under the heap's lock

static bool next_word(struct scc_sweep *sweep) {
  const struct scc_slab *slab = sweep->slab;
  while (slab && sweep->next_word * (size_t)64 < slab->open_count) {
    struct scc_slab_records *records = scc_records_of(slab);
    size_t word = sweep->next_word++;
    if (!records->available[word])
      continue;
    sweep->bits = records->available[word];
    records->available[word] = 0;
    sweep->word_start = slab->first_slot + word * 64 * slab->slot_size;
    sweep->word_slots = &records->slots[word * 64];
    return true;
  }
  return false;
}

static void begin_sweeps(void) {
  scc_thread_sweeps = spares ? spares : scc_allocate_metadata(sizeof *spares);
  spares = scc_thread_sweeps->next_spare;
}

// False if memory has run out.
static bool change_slab(struct scc_sweep *sweep, unsigned size_class) {
  struct scc_slab *used_up = sweep->slab;
  bool is_busy = used_up && (size_t)used_up->open_count * used_up->slot_size >= SCC_BUSY_BYTES;
  if (used_up)
    scc_disown_slab(used_up, true);
  *sweep = (struct scc_sweep){.slot_size = (uint32_t)scc_slot_size(size_class)};
  uint8_t *lane_mask = &scc_thread_sweeps->lane_masks[size_class];
  if (is_busy && size_class < SCC_LINEAR_CLASSES && !*lane_mask) {
    *lane_mask = SCC_LAST_LANE; // The caller may belong in another lane now.
    return true;
  }
  sweep->slab = scc_adopt_slab(size_class);
  return sweep->slab;
}

struct scc_sweep *scc_refill_sweep(unsigned size_class, uintptr_t caller) {
  for (bool has_memory = true; has_memory;) {
    struct scc_sweep *sweep =
        scc_thread_sweeps ? scc_pick_sweep(scc_thread_sweeps, size_class, caller) : 0;
    if (sweep && (sweep->bits || next_word(sweep)))
      return sweep;
    scc_attach_heap();
    if (!scc_lock(&scc_heap_lock))
      return 0;
    if (sweep)
      has_memory = change_slab(sweep, size_class);
    else if (!scc_thread_sweeps)
      begin_sweeps();
    scc_unlock(&scc_heap_lock);
  }
  return 0;
}

void scc_end_sweeps(void) {
  struct scc_sweeps *sweeps = scc_thread_sweeps;
  if (!sweeps)
    return;
  scc_thread_sweeps = 0;
  for (struct scc_sweep *sweep = sweeps->all; sweep < sweeps->all + SCC_SWEEPS; sweep++) {
    if (!sweep->slab)
      continue;
    if (sweep->bits)
      scc_records_of(sweep->slab)->available[sweep->next_word - 1] = sweep->bits;
    scc_disown_slab(sweep->slab, false);
    *sweep = (struct scc_sweep){0};
  }
  for (size_t size_class = 0; size_class < SCC_LINEAR_CLASSES; size_class++)
    sweeps->lane_masks[size_class] = 0;
  sweeps->next_spare = spares;
  spares = sweeps;
}
