#include "depot.h"

#include "shared/vectors.h"
#include "unwind.h"

#include <stdatomic.h>

scc_stack_id scc_add_stack(const struct scc_frame *site, const struct scc_thread *thread,
                           uint64_t hash) {
  size_t depth = 1;
  for (struct scc_walk walk = scc_start_walk(site, thread); scc_walk_on(&walk);)
    depth++;
  size_t size = sizeof(struct scc_stack) + depth * sizeof(uintptr_t);
  uintptr_t offset =
      (sizeof(scc_stack_id) << SCC_BUCKET_BITS) + atomic_fetch_add(&scc_control.depot_used, size);
  if (offset + size > SCC_DEPOT_SIZE)
    return 0;
  struct scc_stack *stack = (struct scc_stack *)(SCC_DEPOT_ADDRESS + offset);
  stack->hash = hash;
  stack->thread = thread->number;
  struct scc_walk walk = scc_start_walk(site, thread);
  do
    stack->pcs[stack->depth++] = walk.pc;
  while (stack->depth < depth && scc_walk_on(&walk));
  // Two threads that add the same stack at once waste a little room, and no more.
  scc_stack_id id = (scc_stack_id)(offset / sizeof(uint64_t));
  stack->next = atomic_exchange(scc_bucket_for(hash), id);
  return id;
}

scc_stack_id scc_record_own_stack(const struct scc_frame *site) {
  struct scc_thread thread = scc_current_thread();
  return scc_record_stack(site, &thread);
}

static void step_to_caller(void *cursor) { scc_unwind_step(cursor); }

scc_stack_id scc_record_check_stack(const struct scc_frame *site) {
  struct scc_cursor caller = {.frame = *site};
  scc_with_vectors_saved(step_to_caller, &caller);
  if (caller.frame.sp == site->sp)
    return scc_record_own_stack(site);
  // What the frame pointer would point to.
  const uintptr_t link[] = {caller.frame.fp, caller.frame.pc};
  return scc_record_own_stack(&(struct scc_frame){site->pc, (uintptr_t)link, (uintptr_t)link});
}
