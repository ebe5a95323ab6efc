#include "sweep.h"

#include "heap/large_ranges.h"
#include "heap/slab.h"
#include "memory_scan.h"
#include "quarantine.h"
#include "shared/give_ups.h"
#include "shared/metadata.h"

#include <string.h>

enum { CHEAP_BYTES = 32 << 20 };
enum { WORK_PER_FREED_BYTE = 4, SIGHTING_BITS = 12, CHUNK_SHIFT = 18, CHUNKS = 1 << 16 };

static size_t bytes_per_sweep;

static struct findings {
  // For reports. A block that finds its place taken goes without.
  struct sighting {
    uintptr_t block, pointer_at;
  } sightings[1 << SIGHTING_BITS];
  // A bit for each piece of the address space that may have a freed large block, to spare most searches.
  uint64_t chunks[CHUNKS / 64];
  size_t slab_bytes;
  struct scc_range large; // spans those blocks
} *findings;

bool scc_sweeps_before_reuse(void) {
  const size_t megabytes = scc_control.options.quarantine_size_mb;
  return scc_control.options.sweep_before_reuse && megabytes && megabytes != SCC_UNLIMITED;
}

size_t scc_bytes_per_sweep(void) { return bytes_per_sweep; }

static struct sighting *sighting_of(uintptr_t block) {
  return &findings->sightings[block * 0x9e3779b97f4a7c15 >> (64 - SIGHTING_BITS)];
}

static void note_sighting(uintptr_t block, uintptr_t pointer_at) {
  if (!sighting_of(block)->block)
    *sighting_of(block) = (struct sighting){block, pointer_at};
}

uintptr_t scc_find_dangling_pointer(uintptr_t start) {
  if (!findings)
    return 0;
  // A large block is known by its range, which starts a page before it.
  const uintptr_t block = scc_in_slabs(start) ? start : start - SCC_PAGE;
  const struct sighting seen = *sighting_of(block);
  return seen.block == block ? seen.pointer_at : 0;
}

// A pointer just past a block is in its gap, and so in its slot.
static void follow_into_slab(uintptr_t pointer, uintptr_t pointer_at) {
  const size_t number = scc_slab_number(pointer);
  const struct scc_slab *slab = &SCC_SLABS[number];
  const size_t index = scc_slot_index(slab, pointer);
  uint64_t *word = &scc_slab_records(number)->unreferenced[index / 64];
  if (index >= slab->open_count || !(*word >> index % 64 & 1))
    return;
  *word &= ~((uint64_t)1 << index % 64);
  note_sighting(slab->first_slot + index * slab->slot_size, pointer_at);
}

static void follow_into_large(uintptr_t pointer, uintptr_t pointer_at) {
  const size_t chunk = (pointer >> CHUNK_SHIFT) % CHUNKS;
  const uintptr_t range =
      findings->chunks[chunk / 64] >> chunk % 64 & 1 ? scc_keep_held_range(pointer) : 0;
  if (range)
    note_sighting(range, pointer_at);
}

static void follow_words(const uintptr_t *words, size_t count, uintptr_t address) {
  const size_t slab_bytes = findings->slab_bytes;
  const struct scc_range large = findings->large;
  for (size_t i = 0; i < count; i++) {
    const uintptr_t word = words[i];
    if (word - SCC_SLABS_ADDRESS < slab_bytes)
      follow_into_slab(word, address + i * sizeof word);
    else if (scc_in_range(large, word))
      follow_into_large(word, address + i * sizeof word);
  }
}

static void watch_large(struct scc_range range) {
  findings->large.low = findings->large.high ? scc_min(findings->large.low, range.low) : range.low;
  findings->large.high = scc_max(findings->large.high, range.high);
  const size_t first = range.low >> CHUNK_SHIFT;
  for (size_t chunk = first; chunk << CHUNK_SHIFT < range.high && chunk < first + CHUNKS; chunk++)
    findings->chunks[chunk % CHUNKS / 64] |= (uint64_t)1 << chunk % 64;
}

void scc_sweep(size_t freed_bytes) {
  findings = findings ? findings : scc_allocate_metadata(sizeof *findings);
  memset(findings, 0, sizeof *findings);
  findings->slab_bytes = scc_slab_count() << SCC_SLAB_SHIFT;
  scc_begin_sweep_of_slots();
  scc_begin_sweep_of_ranges(watch_large);
  // Each sweep that is cut short doubles the next one's budget, so together they cost no more than it.
  size_t work;
  const enum scc_scan_result result =
      scc_scan_memory(follow_words, 2 * (size_t)WORK_PER_FREED_BYTE * freed_bytes, &work);
  // While that takes little memory, sweeps may as well be half as frequent.
  bytes_per_sweep =
      scc_max(work / WORK_PER_FREED_BYTE, scc_min(2 * work / WORK_PER_FREED_BYTE, CHEAP_BYTES));
  if (result == SCC_SCAN_DENIED)
    scc_give_up(SCC_GIVE_UP_NO_SWEEP);
  scc_end_sweep_of_slots(result != SCC_SCAN_TOO_LONG);
  scc_end_sweep_of_ranges(result != SCC_SCAN_TOO_LONG);
}
