// The blocks of the program's own malloc. Call sites register them, but a record must also end when
// unchecked code frees its block, so free and realloc are stood in for wherever the linker allows.
// A freed block is held back for a while: once the allocator has it, anyone may be given it unseen.
#include "blocks.h"

#include "heap/role.h"
#include "lookup/lookup.h"
#include "lookup/recall.h"
#include "loose.h"
#include "report/collector.h"
#include "report/report.h"
#include "shared/give_ups.h"
#include "shared/notices.h"
#include "shared/shadow.h"
#include "stacks/depot.h"
#include "table.h"
#include "uninitialized/values.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#pragma weak dladdr
#pragma weak dlsym

const char scc_pull_in_heap = 0; // See process/process.c.

enum { MOST_HELD = 1 << 16, RELEASED_AT_ONCE = 64 };

// Under the registry's lock.
static struct scc_range held[MOST_HELD];
static size_t first_held, held_count, held_bytes;

// The allocator's own definition of a function that we stand in for.
#define NEXT(name)                                                                                 \
  __extension__({                                                                                  \
    static __typeof__(&(name)) next;                                                               \
    if (!next)                                                                                     \
      next = (__typeof__(next))dlsym(RTLD_NEXT, #name);                                            \
    next;                                                                                          \
  })

static bool is_block_at(const struct scc_record *record, uintptr_t start) {
  return record->object.kind == SCC_HEAP && record->object.start == start;
}

static struct scc_record *find_block(const void *p) {
  struct scc_record *record = scc_remembered((uintptr_t)p);
  if (record && is_block_at(record, (uintptr_t)p) && record != scc_loose_block_at(p))
    return record;
  record = scc_outermost_record((uintptr_t)p);
  for (record = record ? scc_innermost_record(record, (uintptr_t)p) : 0; record;
       record = record->parent)
    if (is_block_at(record, (uintptr_t)p))
      return record;
  return 0;
}

static void add_block(const struct scc_object *block) {
  // The allocator's memory may be an object to us: a mapping, or a global.
  struct scc_record *arena = scc_outermost_record(block->start);
  if (arena && (arena->object.kind == SCC_HEAP || scc_end_of(&arena->object) < scc_end_of(block)))
    arena = 0;
  struct scc_range extent = {block->start, block->start + scc_max(block->size, 1)};
  scc_remember(block->start, scc_add_record(arena, block, extent));
  if (!arena || !arena->poison)
    scc_fill_block_shadow(block->start, block->size, (int64_t)scc_end_of(block));
}

static void remove_block(struct scc_record *record) {
  struct scc_object block = record->object;
  scc_remove_record(record);
  scc_fill_block_shadow(block.start, block.size, SCC_UNFILLED);
}

static void register_block(void *p, size_t size, const struct scc_frame *site) {
  struct scc_object block = {.start = (uintptr_t)p,
                             .size = size,
                             .allocated_at = scc_record_own_stack(site),
                             .kind = SCC_HEAP,
                             .gapless = true};
  if (scc_add_loose_block(&block) || !scc_lock_registry())
    return;
  add_block(&block);
  scc_unlock_registry();
}

// Pooled objects and poison can only nest in a record of the registry.
static void file_loose_block(uintptr_t address) {
  struct scc_record *record = scc_find_loose_block(address);
  const struct scc_object block = record ? record->object : (struct scc_object){0};
  if (!scc_is_live(&block) || !scc_contains(&block, address) || !scc_take_from_table(record))
    return;
  scc_give_spare(&scc_control.registry.spare_records, record);
  add_block(&block);
}

size_t scc_grant_usable_size(void *p, size_t size) {
  if (!scc_control.services.register_block || !scc_lock_registry())
    return size;
  file_loose_block((uintptr_t)p);
  const struct scc_record *record = find_block(p);
  if (record && scc_is_live(&record->object) && record->object.size < size) {
    struct scc_object block = record->object;
    block.size = size;
    block.nests = false;
    add_block(&block);
  }
  scc_unlock_registry();
  return size;
}

// The allocator may hand the memory to unchecked code next.
static void forget_values(void *p) {
  struct scc_object block;
  scc_describe((uintptr_t)p, &block);
  if (block.kind == SCC_HEAP && block.start == (uintptr_t)p)
    scc_note_written(p, block.size);
}

static size_t forget_block(void *p) {
  if (scc_tracks_values())
    forget_values(p);
  struct scc_record *loose = scc_loose_block_at(p);
  size_t size = loose ? loose->object.size : SIZE_MAX;
  if (loose) {
    scc_remove_loose_block(loose);
  } else if (scc_lock_registry()) {
    struct scc_record *record = find_block(p);
    if (record) {
      size = record->object.size;
      remove_block(record);
    }
    scc_unlock_registry();
  }
  return size;
}

static bool holds_too_much(size_t slack) {
  return held_count > MOST_HELD / 2 + slack ||
         (held_count && held_bytes >> 20 >= scc_control.options.quarantine_size_mb);
}

// Returns how many blocks it has put in `released`, for the caller to free outside the lock.
static size_t release_oldest(void *released[RELEASED_AT_ONCE]) {
  size_t count = 0;
  for (; count < RELEASED_AT_ONCE && holds_too_much(0); count++) {
    if (held_bytes >> 20 < scc_control.options.quarantine_size_mb)
      scc_give_up(SCC_GIVE_UP_SHORT_QUARANTINE);
    struct scc_range oldest = held[first_held];
    first_held = (first_held + 1) % MOST_HELD;
    held_count--;
    held_bytes -= oldest.high - oldest.low;
    struct scc_record *record = find_block((void *)oldest.low);
    if (record)
      remove_block(record);
    released[count] = (void *)oldest.low;
  }
  return count;
}

static void report_double_free(const struct scc_object *block, const struct scc_frame *site) {
  scc_report(&(struct scc_report){.error = SCC_DOUBLE_FREE,
                                  .action = SCC_FREEING,
                                  .site = *site,
                                  .function = "free",
                                  .address = block->start,
                                  .object = *block});
}

// Returns false if `p` is not a block that we know.
static bool hold_block(void *p, const struct scc_frame *site) {
  if (!p || !scc_control.services.register_block)
    return false;
  if (scc_tracks_values())
    forget_values(p);
  scc_stack_id stack = scc_record_own_stack(site);
  struct scc_record *loose = scc_loose_block_at(p);
  if (loose) {
    if (!scc_hold_loose_block(loose, stack, NEXT(free)))
      report_double_free(&loose->object, site);
    return true;
  }
  if (!scc_lock_registry())
    return false;
  struct scc_record *record = find_block(p);
  struct scc_object block = record ? record->object : (struct scc_object){0};
  if (scc_is_live(&block)) {
    scc_end_record(record, SCC_FREED, stack);
    scc_fill_block_shadow(block.start, block.size, SCC_UNFILLED);
    held[(first_held + held_count++) % MOST_HELD] =
        (struct scc_range){block.start, scc_end_of(&block)};
    held_bytes += block.size;
  }
  void *released[RELEASED_AT_ONCE];
  size_t count = holds_too_much(RELEASED_AT_ONCE) ? release_oldest(released) : 0;
  scc_unlock_registry();
  for (size_t i = 0; i < count; i++)
    NEXT(free)(released[i]);
  if (block.state == SCC_FREED)
    report_double_free(&block, site);
  return record;
}

static void our_free(void *p) {
  if (p && !hold_block(p, &SCC_CALLER()))
    NEXT(free)(p);
}

static void *our_realloc(void *p, size_t size) {
  struct scc_object block;
  scc_describe((uintptr_t)p, &block);
  if (!p || block.kind != SCC_HEAP || block.start != (uintptr_t)p || !size) {
    if (p)
      forget_block(p);
    return NEXT(realloc)(p, size);
  }
  void *fresh = malloc(size);
  if (fresh) {
    memcpy(fresh, p, scc_min(size, block.size));
    hold_block(p, &SCC_CALLER());
  }
  return fresh;
}

// glibc's definition is weak too, so in a static program ours wins, and this is its other name.
extern size_t __malloc_usable_size(void *p) __attribute__((weak));

SCC_REPLACES size_t malloc_usable_size(void *p) {
  size_t (*ask)(void *) = __malloc_usable_size ? __malloc_usable_size : NEXT(malloc_usable_size);
  return scc_grant_usable_size(p, ask(p));
}

#define STANDS_IN(own) SCC_EXPORT __attribute__((weak, alias(#own)))
STANDS_IN(our_free) void free(void *p);
STANDS_IN(our_realloc) void *realloc(void *p, size_t size);

static bool stands_in, delete_calls_free;

// Our free wants to find the record still there.
static size_t unregister_block(void *p, bool is_deleted) {
  return stands_in && (!is_deleted || delete_calls_free) ? SIZE_MAX : forget_block(p);
}

__attribute__((weak, visibility("default"))) void delete_object(void *p) __asm__("_ZdlPv");

// An allocator that brings its own operator delete, as jemalloc does, has no need to go through free.
static bool allocator_defines_delete(void) {
  Dl_info of_free, of_delete;
  return dladdr(dlsym(RTLD_NEXT, "free"), &of_free) &&
         dladdr((const void *)delete_object, &of_delete) &&
         of_free.dli_fbase == of_delete.dli_fbase;
}

// The pass reg-custom-alloc defines this in code that allocates and was compiled for our heap.
SCC_OPTIONAL extern const char __scc_expects_our_heap[];

void scc_announce_heap(void) {
  if (scc_is_linked(__scc_expects_our_heap))
    scc_warn_of_unchecked_heap("-fscc-heap=system was given to the link but not to some compiles",
                               "give it to all of them");
  if (scc_control.options.verbosity)
    SCC_SAY("malloc: the system's, checked where checked code calls it");
}

static void start(void) {
  __scc_init();
  // The wrappers rename our references to free, so only the loader can say whose it is.
  stands_in = dlsym && dlsym(RTLD_NEXT, "free") && dlsym(RTLD_DEFAULT, "free") == (void *)our_free;
  delete_calls_free = stands_in && !allocator_defines_delete();
  scc_control.services.find_loose_block = scc_find_loose_block;
  scc_control.services.file_loose_block = file_loose_block;
  scc_control.services.thread_ended = scc_leave_loose_blocks;
  scc_control.services.unregister_block = unregister_block;
  scc_control.services.register_block = register_block;
}

__attribute__((used, section(".preinit_array"))) static void (*const start_slot)(void) = start;
