#include "large.h"

#include "core/registry.h"
#include "slab.h"

#include <linux/mman.h>

// Freed blocks whose addresses are still ours, oldest first. Under the registry's lock.
enum { MOST_HELD = 1024 };
static struct scc_range held[MOST_HELD];
static size_t first_held, held_count, held_bytes;

static size_t length_of(struct scc_range range) { return range.high - range.low; }

static void release_oldest(void) {
  struct scc_range range = held[first_held];
  first_held = (first_held + 1) % MOST_HELD;
  held_count--;
  held_bytes -= length_of(range);
  scc_forget_range(range);
  scc_syscall(SYS_munmap, range.low, length_of(range));
}

// Addresses cost nothing, so many more of them are held than the quarantine would hold bytes.
static void hold(struct scc_range range) {
  const size_t generosity = 64;
  size_t megabytes = scc_control.options.quarantine_size_mb;
  if (megabytes == SCC_UNLIMITED)
    return;
  while (held_count && (held_count == MOST_HELD || held_bytes > generosity * megabytes << 20))
    release_oldest();
  held[(first_held + held_count++) % MOST_HELD] = range;
  held_bytes += length_of(range);
}

// A page before the block is its gap on that side. Returns an empty range on failure.
static struct scc_range map_block(struct scc_object *block, size_t alignment) {
  if (block->size >= SCC_ADDRESS_LIMIT || alignment >= SCC_ADDRESS_LIMIT)
    return (struct scc_range){0, 0};
  size_t length =
      scc_max(alignment, SCC_PAGE) + scc_round_up(scc_padded_size(block->size), SCC_PAGE);
  long low = scc_map(0, length, 0);
  if (scc_failed(low))
    return (struct scc_range){0, 0};
  block->start = scc_round_up((uintptr_t)low + SCC_PAGE, scc_max(alignment, 1));
  return (struct scc_range){(uintptr_t)low, (uintptr_t)low + length};
}

void *scc_allocate_large(struct scc_object block, size_t alignment) {
  struct scc_range range = map_block(&block, alignment);
  if (!range.high || !scc_lock_registry())
    return 0;
  scc_add_record(0, &block, range);
  scc_unlock_registry();
  return (void *)block.start;
}

static struct scc_record *find_live_block(uintptr_t start) {
  struct scc_record *record = scc_outermost_record(start);
  return record && record->object.kind == SCC_HEAP && record->object.start == start &&
                 record->object.state == SCC_LIVE
             ? record
             : 0;
}

// A fresh mapping has no pages, takes no commit, and joins its freed neighbours in the kernel's list.
static void end_block(struct scc_record *record, scc_stack_id freed_at, int placement) {
  struct scc_range range = {record->node.low, record->node.high};
  if (scc_failed(scc_map(range.low, length_of(range), placement | MAP_NORESERVE))) {
    scc_remove_record(record);
    return;
  }
  scc_end_record(record, SCC_FREED, freed_at);
  hold(range);
}

bool scc_free_large(uintptr_t start, scc_stack_id freed_at) {
  if (!scc_lock_registry())
    return true;
  struct scc_record *record = find_live_block(start);
  if (record)
    end_block(record, freed_at, MAP_FIXED);
  scc_unlock_registry();
  return record;
}

void *scc_move_large(uintptr_t start, struct scc_object block) {
  struct scc_range range = map_block(&block, 1);
  if (!range.high || !scc_lock_registry())
    return 0;
  struct scc_record *old = find_live_block(start);
  bool moved = old && start == old->node.low + SCC_PAGE &&
               !scc_failed(scc_syscall(SYS_mremap, old->node.low, old->node.high - old->node.low,
                                       length_of(range), MREMAP_MAYMOVE | MREMAP_FIXED, range.low));
  if (moved) {
    // Another thread may have been given the old addresses already.
    end_block(old, block.allocated_at, MAP_FIXED_NOREPLACE);
    scc_add_record(0, &block, range);
  } else {
    scc_syscall(SYS_munmap, range.low, length_of(range));
  }
  scc_unlock_registry();
  return moved ? (void *)block.start : 0;
}
