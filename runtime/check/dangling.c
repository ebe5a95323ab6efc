#include "dangling.h"

#include "shared/thread.h"
#include "stacks/unwind.h"

#include <scc/abi.h>

// A pointer to a local is seldom kept by the callers of its function, but a dangling one usually is.
static bool is_held_by_callers(uintptr_t pointer, const struct scc_object *local,
                               const struct scc_frame *site) {
  const uintptr_t farthest = 1 << 20;
  struct scc_range stack = scc_current_thread().stack;
  struct scc_cursor cursor = {.frame = *site};
  if (!scc_in_range(stack, site->sp) || !scc_in_range(stack, local->start))
    return false;
  while (cursor.frame.sp <= local->start)
    if (!scc_unwind_step(&cursor))
      return false;
  uintptr_t end = scc_min(stack.high, cursor.frame.sp + farthest);
  for (const uintptr_t *word = (const uintptr_t *)cursor.frame.sp; (uintptr_t)(word + 1) <= end;
       word++)
    if (*word == pointer)
      return true;
  return false;
}

void scc_consider_dangling(const struct scc_access *access, struct scc_report *report) {
  const struct scc_object *local = &report->object;
  if (local->kind != SCC_STACK || local->state == SCC_RETURNED ||
      local->size == SCC_SIZE_FORGOTTEN || access->use >= SCC_ESCAPE)
    return;
  // Its own pointers are in it, or at its end. Others that its shadow covers are in its gaps.
  bool is_near =
      access->base - (local->start - SCC_GRANULE) < SCC_GRANULE + scc_padded_size(local->size);
  if (!is_near || !is_held_by_callers(access->base, local, &access->site->frame))
    return;
  if (access->base - local->start <= local->size) {
    report->may_dangle = true;
    return;
  }
  *report = (struct scc_report){.error = SCC_DEAD_USE,
                                .object = {.start = access->address,
                                           .size = SCC_SIZE_FORGOTTEN,
                                           .kind = SCC_STACK,
                                           .state = SCC_RETURNED}};
}
