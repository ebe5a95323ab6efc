// The mmap family. An anonymous mapping is an object; any other call erases what we knew.
#include "core/depot.h"
#include "core/registry.h"
#include "core/shadow.h"
#include "threads.h"

#include <errno.h>
#include <stdarg.h>

const char scc_mappings_anchor = 0; // See process.c.

// A hole splits the kernel's record of adjacent mappings, and it allows only 65,530 of those.
enum { MOST_HOLES = 16384 };
static _Atomic long mapping_count;

static struct scc_range pages_of(uintptr_t start, size_t size) {
  return (struct scc_range){start, start + scc_round_up(size, SCC_PAGE)};
}

static bool is_mapping(const struct scc_record *record) {
  return record && record->object.kind == SCC_MAPPING;
}

static void add_mapping(struct scc_object mapping, uintptr_t start, uintptr_t end) {
  mapping.start = start;
  mapping.size = end - start;
  // Only a kernel-placed mapping has a hole after it, and even that may be filled behind our back.
  mapping.gapless = mapping.size % SCC_PAGE == 0;
  mapping.nests = false;
  mapping_count++;
  scc_add_record(0, &mapping, pages_of(start, mapping.size));
}

static struct scc_object take_mapping(struct scc_record *record) {
  struct scc_object mapping = record->object;
  mapping_count--;
  scc_remove_record(record);
  return mapping;
}

// A pointer to one part of a split mapping may still be used to reach the other.
static void unregister_pages(struct scc_range range) {
  for (struct scc_record *record = scc_record_from(range.low);
       record && record->node.low < range.high;) {
    uintptr_t next = record->node.high;
    if (is_mapping(record)) {
      struct scc_object old = take_mapping(record);
      bool keeps_below = old.start<range.low, keeps_above = scc_end_of(&old)> range.high;
      old.marked |= keeps_below && keeps_above;
      if (keeps_below)
        add_mapping(old, old.start, range.low);
      if (keeps_above)
        add_mapping(old, range.high, scc_end_of(&old));
    }
    record = scc_record_from(next);
  }
}

static bool is_in_other_object(struct scc_range range) {
  const struct scc_record *record = scc_outermost_record(range.low);
  return scc_in_slabs(range.low) || (record && !is_mapping(record) &&
                                     scc_is_live(&record->object) && !record->object.unconfirmed);
}

static void erase(struct scc_range range) {
  if (is_in_other_object(range)) // Such as a guard page in a heap block.
    return;
  unregister_pages(range);
  scc_forget_range(range);
}

// The program chose the address, so it may mean the neighbours and this to be one.
static void place_among_neighbours(struct scc_range range) {
  struct scc_record *below = scc_outermost_record(range.low - 1);
  struct scc_record *around = scc_outermost_record(range.low);
  if (is_in_other_object(range))
    return;
  if (is_mapping(around) && around->node.high >= range.high) {
    if (scc_end_of(&around->object) < range.high) {
      struct scc_object old = take_mapping(around);
      add_mapping(old, old.start, range.high);
    }
    return;
  }
  struct scc_range joined = range;
  struct scc_object mapping = {.kind = SCC_NO_OBJECT};
  if (is_mapping(below)) {
    mapping = take_mapping(below);
    joined.low = mapping.start;
    joined.high = scc_max(joined.high, scc_end_of(&mapping));
  }
  struct scc_record *above = scc_outermost_record(range.high);
  if (is_mapping(above)) {
    bool marked = mapping.marked;
    mapping = take_mapping(above);
    mapping.marked |= marked;
    joined.high = scc_max(joined.high, scc_end_of(&mapping));
  }
  erase(range);
  if (mapping.kind == SCC_MAPPING)
    add_mapping(mapping, joined.low, joined.high);
}

static void *finish(long result) {
  if (!scc_failed(result))
    return (void *)result;
  errno = (int)-result;
  return MAP_FAILED;
}

static bool can_track(void) {
  __scc_init();
  return scc_lock_registry();
}

SCC_REPLACES void *mmap(void *address, size_t size, int protection, int flags, int file,
                        off_t offset) {
  bool is_object = (flags & MAP_ANONYMOUS) && !(flags & (MAP_HUGETLB | MAP_GROWSDOWN)) && !address;
  bool leaves_hole = is_object && size && size < SCC_ADDRESS_LIMIT && mapping_count < MOST_HOLES;
  size_t hole = leaves_hole ? SCC_PAGE : 0;
  long result = scc_syscall(SYS_mmap, address, size + hole, protection, flags, file, offset);
  if (scc_failed(result))
    return finish(result);
  struct scc_range range = pages_of((uintptr_t)result, size);
  if (hole)
    scc_syscall(SYS_munmap, range.high, hole);
  if (!can_track())
    return finish(result);
  if (address) {
    place_among_neighbours(range);
  } else {
    erase((struct scc_range){range.low, range.high + hole});
    struct scc_object mapping = {.kind = SCC_MAPPING};
    if (scc_control.constructors_started)
      mapping.allocated_at = scc_record_stack(&SCC_CALLER(), scc_this_thread());
    if (is_object)
      add_mapping(mapping, range.low, range.low + size);
  }
  scc_unlock_registry();
  return finish(result);
}

SCC_REPLACES void *mmap64(void *address, size_t size, int protection, int flags, int file,
                          off_t offset) __attribute__((alias("mmap")));

// The lock spans the call, or another thread could register the same addresses in between.
SCC_REPLACES int munmap(void *address, size_t size) {
  bool tracks = can_track();
  long result = scc_syscall(SYS_munmap, address, size);
  if (tracks) {
    if (!scc_failed(result))
      erase(pages_of((uintptr_t)address, size));
    scc_unlock_registry();
  }
  return (int)(intptr_t)finish(result);
}

static void follow_remap(uintptr_t old_start, size_t old_size, uintptr_t start, size_t size,
                         int flags) {
  const struct scc_record *record = scc_outermost_record(old_start);
  struct scc_object mapping = is_mapping(record) ? record->object : (struct scc_object){0};
  if (old_size && !(flags & MREMAP_DONTUNMAP))
    erase(pages_of(old_start, old_size));
  if (flags & MREMAP_FIXED) {
    place_among_neighbours(pages_of(start, size));
    return;
  }
  erase(pages_of(start, size));
  if (mapping.kind == SCC_MAPPING)
    add_mapping(mapping, start == old_start ? mapping.start : start, start + size);
}

SCC_REPLACES void *mremap(void *old_address, size_t old_size, size_t size, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  void *wanted = flags & (MREMAP_FIXED | MREMAP_DONTUNMAP) ? va_arg(rest, void *) : 0;
  va_end(rest);
  bool tracks = can_track();
  long result = scc_syscall(SYS_mremap, old_address, old_size, size, flags, wanted);
  if (tracks) {
    if (!scc_failed(result))
      follow_remap((uintptr_t)old_address, old_size, (uintptr_t)result, size, flags);
    scc_unlock_registry();
  }
  return finish(result);
}
