#include "depot.h"

#include "control.h"

#include <stdatomic.h>

// The buckets come first in the depot's memory. An id counts 8-byte words from its start.
enum { BUCKET_BITS = 16 };
#define BUCKETS ((_Atomic scc_stack_id *)SCC_DEPOT_ADDRESS)
#define BUCKETS_SIZE (sizeof(scc_stack_id) << BUCKET_BITS)

const struct scc_stack *scc_stack_by_id(scc_stack_id id) {
  return id ? (const struct scc_stack *)((const uint64_t *)SCC_DEPOT_ADDRESS + id) : 0;
}

// Calls VISIT for each return address. Unchecked code uses the frame pointer for other things, so
// it is followed only upwards and within the stack; on a fiber's stack, within one page.
#define WALK(site, thread, most, VISIT)                                                            \
  do {                                                                                             \
    uintptr_t floor = (site)->sp, fp = (site)->fp;                                                 \
    uintptr_t last = (scc_in_range((thread)->stack, floor) ? (thread)->stack.high                  \
                                                           : scc_round_up(floor, SCC_PAGE)) -      \
                     2 * sizeof fp;                                                                \
    VISIT((site)->pc);                                                                             \
    for (size_t left = (most) - 1; left && fp >= floor && fp <= last; left--) {                    \
      VISIT(((const uintptr_t *)fp)[1]);                                                           \
      floor = fp + 1;                                                                              \
      fp = ((const uintptr_t *)fp)[0];                                                             \
    }                                                                                              \
  } while (0)

__attribute__((noinline)) static scc_stack_id add_stack(const struct scc_frame *site,
                                                        const struct scc_thread *thread,
                                                        uint64_t hash,
                                                        _Atomic scc_stack_id *bucket) {
  size_t most = scc_control.options.malloc_context_size, depth = 0;
#define COUNT(pc) depth++
  WALK(site, thread, most, COUNT);
  size_t size = sizeof(struct scc_stack) + depth * sizeof(uintptr_t);
  uintptr_t offset = BUCKETS_SIZE + atomic_fetch_add(&scc_control.depot_used, size);
  if (offset + size > SCC_DEPOT_SIZE)
    return 0;
  struct scc_stack *stack = (struct scc_stack *)(SCC_DEPOT_ADDRESS + offset);
  stack->hash = hash;
  stack->thread = thread->number;
#define STORE(pc) stack->pcs[stack->depth++] = (pc)
  WALK(site, thread, depth, STORE);
  // Two threads that add the same stack at once waste a little room, and no more.
  scc_stack_id id = (scc_stack_id)(offset / sizeof(uint64_t));
  stack->next = atomic_exchange(bucket, id);
  return id;
}

scc_stack_id scc_record_stack(const struct scc_frame *site, const struct scc_thread *thread) {
  size_t most = scc_control.options.malloc_context_size;
  if (!most)
    return 0;
  // Equal hashes are taken for equal stacks; a collision would only misname an allocation.
  uint64_t hash = thread->number;
#define MIX(pc) hash = (hash << 19 | hash >> 45) * 9 + (pc)
  WALK(site, thread, most, MIX);
  _Atomic scc_stack_id *bucket = &BUCKETS[hash * 0x9e3779b97f4a7c15 >> (64 - BUCKET_BITS)];
  for (scc_stack_id id = *bucket; id; id = scc_stack_by_id(id)->next)
    if (scc_stack_by_id(id)->hash == hash)
      return id;
  return add_stack(site, thread, hash, bucket);
}
