// The kinds of report. Users' scripts and suppression files depend on these spellings.
#include "wording.h"

#include <signal.h>
#include <string.h>

// Arrays and not pointers, which every checked module would have to relocate.
typedef const char kind_name[32];

static kind_name overflows[] = {
    [SCC_NO_OBJECT] = "unknown-crash",      [SCC_HEAP] = "heap-buffer-overflow",
    [SCC_STACK] = "stack-buffer-overflow",  [SCC_GLOBAL] = "global-buffer-overflow",
    [SCC_ARGV] = "argv-buffer-overflow",    [SCC_THREAD_LOCAL] = "global-buffer-overflow",
    [SCC_MAPPING] = "mmap-buffer-overflow", [SCC_POOLED] = "pool-buffer-overflow",
    [SCC_FIELD] = "intra-object-overflow",  [SCC_POISONED] = "use-after-poison",
};

enum { HEAP_FREED, POOL_FREED, SCOPE_ENDED, RETURNED, UNCONSTRUCTED };
static kind_name dead_uses[] = {"heap-use-after-free", "pool-use-after-free",
                                "stack-use-after-scope", "stack-use-after-return",
                                "initialization-order-fiasco"};

static kind_name others[] = {
    [SCC_DOUBLE_FREE] = "double-free",
    [SCC_BAD_FREE] = "bad-free",
    [SCC_ALLOC_DEALLOC_MISMATCH] = "alloc-dealloc-mismatch",
    [SCC_DELETE_SIZE_MISMATCH] = "new-delete-type-mismatch",
    [SCC_OVERLAP] = "param-overlap",
    [SCC_STACK_OVERFLOW] = "stack-overflow",
    [SCC_BAD_USABLE_SIZE] = "bad-malloc_usable_size",
    [SCC_ALLOCATION_TOO_BIG] = "allocation-size-too-big",
    [SCC_OUT_OF_MEMORY] = "out-of-memory",
    [SCC_SIZE_OVERFLOW] = "overflow",
    [SCC_BAD_ALIGNMENT] = "invalid-allocation-alignment",
    [SCC_ODR_VIOLATION] = "odr-violation",
    [SCC_MISSING_ARGUMENT] = "missing-argument",
    [SCC_UNINITIALIZED] = "use-of-uninitialized-value",
    [SCC_INVALID_POINTER_PAIR] = "invalid-pointer-pair",
};

static const char *kind_of_dead_use(const struct scc_object *object) {
  if (object->kind == SCC_POISONED)
    return overflows[SCC_POISONED];
  if (object->state == SCC_UNCONSTRUCTED)
    return dead_uses[UNCONSTRUCTED];
  if (object->kind == SCC_STACK)
    return dead_uses[object->state == SCC_RETURNED ? RETURNED : SCOPE_ENDED];
  return dead_uses[object->kind == SCC_POOLED ? POOL_FREED : HEAP_FREED];
}

const char *scc_kind_of(const struct scc_report *report) {
  switch (report->error) {
  case SCC_OVERFLOW:
    return overflows[report->object.kind];
  case SCC_DEAD_USE:
    return kind_of_dead_use(&report->object);
  case SCC_SIGNAL:
    return sigabbrev_np(report->signal);
  default:
    return others[report->error];
  }
}

static bool is_among(const char *text, kind_name *names, size_t size) {
  for (size_t i = 0; i < size / sizeof *names; i++)
    if (*text && strcmp(text, names[i]) == 0)
      return true;
  return false;
}

bool scc_is_kind(const char *text) {
  return is_among(text, overflows, sizeof overflows) ||
         is_among(text, dead_uses, sizeof dead_uses) || is_among(text, others, sizeof others);
}
