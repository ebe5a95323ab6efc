// The entry points that make locals and blocks unwritten, and the others that follow the C convention.
#include "lookup/lookup.h"
#include "shared/shadow.h"
#include "state.h"
#include "uninitialized/examine.h"
#include "uninitialized/fills.h"

#include <malloc.h>
#include <stdlib.h>

// A function that is exempt from the other checks gives its locals no gap and no tag.
static bool is_registered(uintptr_t start, size_t size) {
  return scc_entry(start) == (int64_t)(start + size) &&
         scc_is_tag(scc_entry(start - SCC_GRANULE)) && start % SCC_GRANULE == 0 &&
         size <= INT32_MAX;
}

void __scc_begin_with_gap(void *local, size_t size, int is_enclosed) {
  const uintptr_t start = (uintptr_t)local;
  __builtin_assume(start % SCC_GRANULE == 0 && size <= INT32_MAX);
  const uint64_t salt = scc_next_salt();
  if (SCC_LIKELY(size <= sizeof salt)) { // Most such locals are one number or pointer.
    *(uint64_t *)local = salt;
    *(uint64_t *)scc_value_shadow(start) = UINT64_MAX;
  } else {
    scc_fill_unwritten(start, start + size, salt);
  }
  *scc_birth_of(start + size) =
      (struct scc_birth){salt, scc_values.clock, (uint32_t)size, is_enclosed};
}

static inline void begin_local(void *local, size_t size, bool is_enclosed) {
  if (is_registered((uintptr_t)local, size))
    __scc_begin_with_gap(local, size, is_enclosed);
  else
    scc_make_unwritten((uintptr_t)local, size, SCC_UNKNOWN_ORIGIN);
}

void __scc_begin_unwritten(void *local, size_t size) { begin_local(local, size, false); }

void __scc_begin_enclosed(void *local, size_t size) { begin_local(local, size, true); }

void __scc_let_out(void *local, size_t size) {
  struct scc_birth *birth = scc_birth_of((uintptr_t)local + size);
  if (is_registered((uintptr_t)local, size) && birth->is_enclosed) {
    birth->time = scc_values.clock;
    birth->is_enclosed = false;
  }
}

void __scc_expose(const void *p) { scc_expose(p); }

void __scc_begin_written(void *local, size_t size) { scc_note_written(local, size); }

static void begin_with_birth(const struct scc_object *block, uintptr_t from,
                             enum scc_block_kind kind) {
  const uintptr_t end = scc_end_of(block);
  const struct scc_birth before = *scc_birth_of(end);
  // The program's own operator new may have had it from malloc, and realloc passes a birth on.
  if (before.salt)
    return;
  from += before.size ? before.size - 1 : 0;
  if (kind == SCC_ZEROED_BLOCK || !scc_control.options.poison_in_malloc ||
      (kind == SCC_GROWN_BLOCK && !before.size && block->size >= INT32_MAX))
    from = end;
  const bool is_huge = end - from >= SCC_LARGEST_FILL;
  const uint64_t salt = is_huge ? SCC_ZERO_SALT : scc_next_salt();
  if (is_huge)
    scc_set_shadow_lazily((struct scc_range){from, end});
  else
    scc_fill_unwritten(from, end, salt);
  *scc_birth_of(end) = (struct scc_birth){salt, scc_values.clock, 0, false};
}

void __scc_begin_block(void *p, size_t kind) {
  const uintptr_t start = (uintptr_t)p;
  struct scc_object block;
  if (scc_in_slabs(start) && scc_control.services.describe_slot)
    scc_control.services.describe_slot(start, &block);
  else
    scc_describe(start, &block);
  if (block.kind != SCC_HEAP || !scc_is_live(&block) ||
      (block.start != start && kind != SCC_EXCEPTION_BLOCK))
    return;
  if (SCC_LIKELY(!block.gapless))
    begin_with_birth(&block, start, kind);
  else if (kind == SCC_NEW_BLOCK && scc_control.options.poison_in_malloc &&
           !scc_control.has_own_allocator)
    scc_make_unwritten(start, block.size,
                       scc_make_origin(SCC_FROM_BLOCK, block.allocated_at, block.size, 0, 0));
}

// A C program has neither.
__attribute__((weak, visibility("default"))) void *new_object(size_t size) __asm__("_Znwm");
__attribute__((weak, visibility("default"))) void *new_array(size_t size) __asm__("_Znam");

bool scc_begin_block_of(uintptr_t callee, void *block) {
  const struct {
    const void *function;
    enum scc_block_kind kind;
  } allocators[] = {
      {(const void *)malloc, SCC_NEW_BLOCK},         {(const void *)aligned_alloc, SCC_NEW_BLOCK},
      {(const void *)memalign, SCC_NEW_BLOCK},       {(const void *)new_object, SCC_NEW_BLOCK},
      {(const void *)new_array, SCC_NEW_BLOCK},      {(const void *)realloc, SCC_GROWN_BLOCK},
      {(const void *)reallocarray, SCC_GROWN_BLOCK}, {(const void *)calloc, SCC_ZEROED_BLOCK}};
  for (size_t i = 0; i < sizeof allocators / sizeof *allocators; i++) {
    if (callee == (uintptr_t)allocators[i].function) {
      __scc_begin_block(block, allocators[i].kind);
      return true;
    }
  }
  return false;
}

void __scc_note_written(void *p, size_t size) { scc_note_written(p, size); }

void __scc_copy_values(void *to, const void *from, size_t size) {
  if (!from)
    scc_note_written(to, size);
  else // As a jump, so that the caller is the site.
      __attribute__
    ((musttail)) return scc_copy_values(to, from, size);
}

void __scc_adopt_arguments(void *p, size_t size, const uint32_t *origins) {
  for (size_t at = 0; (at += scc_count_written((char *)p + at, size - at)) < size;
       at = (at | 3) + 1)
    scc_note_unwritten((uintptr_t)p + at, 4 - at % 4,
                       scc_import_origin(origins[at / 4], SCC_CALLER().pc) & ~SCC_IS_WITNESS);
}
