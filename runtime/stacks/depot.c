#include "depot.h"

#include "shared/metadata.h"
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

// The frames that the unwinder finds, linked as if each had a frame pointer.
struct chain {
  struct scc_cursor cursor;
  struct link {
    struct link *next;
    uintptr_t pc;
  } *links;
  size_t most;
};

static void follow_tables(void *argument) {
  struct chain *chain = argument;
  struct link *link = chain->links;
  for (; link < chain->links + chain->most && scc_unwind_step(&chain->cursor); link++)
    *link = (struct link){link + 1, chain->cursor.frame.pc};
  chain->most = (size_t)(link - chain->links);
}

scc_stack_id scc_record_by_unwinding(const struct scc_frame *site,
                                     const struct scc_thread *thread) {
  if (!scc_control.constructors_started)
    return scc_record_by_frame_pointers(site, thread);
  struct link links[scc_control.options.malloc_context_size + 1];
  struct chain chain = {{.frame = *site}, links, scc_control.options.malloc_context_size};
  scc_with_vectors_saved(follow_tables, &chain);
  uintptr_t first = (uintptr_t)links;
  struct scc_thread walker = {{first, (uintptr_t)(links + chain.most)}, thread->number};
  return scc_record_by_frame_pointers(&(struct scc_frame){site->pc, first, chain.most ? first : 0},
                                      &walker);
}

static void step_to_caller(void *cursor) { scc_unwind_step(cursor); }

scc_stack_id scc_record_check_stack(const struct scc_frame *site) {
  struct scc_cursor caller = {.frame = *site};
  scc_with_vectors_saved(step_to_caller, &caller);
  if (caller.frame.sp == site->sp)
    return scc_record_own_stack(site);
  struct scc_thread thread = scc_current_thread();
  const struct link link = {(struct link *)caller.frame.fp, caller.frame.pc};
  return scc_record_by_frame_pointers(
      &(struct scc_frame){site->pc, (uintptr_t)&link, (uintptr_t)&link}, &thread);
}

void scc_name_callee(scc_stack_id id, const char *function) {
  struct scc_stack *stack = (struct scc_stack *)scc_stack_by_id(id);
  if (!stack || stack->callee || !function)
    return;
  uintptr_t place = (uintptr_t)scc_keep_text(function) - SCC_METADATA_ADDRESS;
  stack->callee = place < UINT32_MAX ? (uint32_t)place + 1 : 0;
}

const char *scc_callee_of(scc_stack_id id) {
  const struct scc_stack *stack = scc_stack_by_id(id);
  return stack && stack->callee ? (const char *)SCC_METADATA_ADDRESS + stack->callee - 1 : 0;
}
