// Stores each distinct allocation and free stack once, and hands out a small id for it. Finding a
// known stack is inline, since every malloc and free does that. Takes no lock.
#ifndef SCC_DEPOT_H
#define SCC_DEPOT_H

#include "shared/control.h"

struct scc_stack {
  uint64_t hash;
  _Atomic scc_stack_id next; // in its hash bucket
  uint32_t thread;
  uint32_t depth;
  uint32_t callee; // see scc_name_callee: one more than the name's offset in the metadata, or 0
  uintptr_t pcs[]; // return addresses, innermost first
};

// The buckets come first in the depot's memory. An id counts 8-byte words from its start.
enum { SCC_BUCKET_BITS = 16 };

static inline _Atomic scc_stack_id *scc_bucket_for(uint64_t hash) {
  return (_Atomic scc_stack_id *)SCC_DEPOT_ADDRESS +
         (hash * 0x9e3779b97f4a7c15 >> (64 - SCC_BUCKET_BITS));
}

// Null for id 0.
static inline const struct scc_stack *scc_stack_by_id(scc_stack_id id) {
  return id ? (const struct scc_stack *)((const uint64_t *)SCC_DEPOT_ADDRESS + id) : 0;
}

// No stack that is stored from now on has a lower id.
static inline scc_stack_id scc_next_stack_id(void) {
  return (scc_stack_id)(((sizeof(scc_stack_id) << SCC_BUCKET_BITS) + scc_control.depot_used) /
                        sizeof(uint64_t));
}

// The stack that created the thread with this number, or 0.
static inline scc_stack_id *scc_origin_of_thread(uint32_t number) {
  return (scc_stack_id *)SCC_THREAD_ORIGINS_ADDRESS + number;
}

// Notes the library function that the stack's innermost frame calls, such as strdup. The second
// returns null if there is no such note.
void scc_name_callee(scc_stack_id id, const char *function);
const char *scc_callee_of(scc_stack_id id);

// Unchecked code uses the frame pointer for other things, so it is followed only upwards and within
// the stack; on a fiber's stack, within one page.
struct scc_walk {
  uintptr_t pc, fp;
  uintptr_t below, last; // bound the next frame pointer
  size_t left;
};

static inline struct scc_walk scc_start_walk(const struct scc_frame *site,
                                             const struct scc_thread *thread) {
  uintptr_t top =
      scc_in_range(thread->stack, site->sp) ? thread->stack.high : scc_round_up(site->sp, SCC_PAGE);
  return (struct scc_walk){site->pc, site->fp, site->sp - 1, top - 2 * sizeof top,
                           scc_control.options.malloc_context_size};
}

static inline bool scc_walk_on(struct scc_walk *walk) {
  if (walk->fp <= walk->below || walk->fp > walk->last || !--walk->left)
    return false;
  walk->below = walk->fp;
  walk->pc = ((const uintptr_t *)walk->fp)[1];
  walk->fp = ((const uintptr_t *)walk->fp)[0];
  return true;
}

scc_stack_id scc_add_stack(const struct scc_frame *site, const struct scc_thread *thread,
                           uint64_t hash);

__attribute__((always_inline)) static inline scc_stack_id
scc_record_by_frame_pointers(const struct scc_frame *site, const struct scc_thread *thread) {
  struct scc_walk walk = scc_start_walk(site, thread);
  if (!walk.left)
    return 0;
  // Equal hashes are taken for equal stacks; a collision would only misname an allocation.
  uint64_t hash = (uint64_t)thread->number << 48 ^ walk.pc;
  while (scc_walk_on(&walk))
    hash = (hash << 19 | hash >> 45) * 9 + walk.pc;
  for (scc_stack_id id = *scc_bucket_for(hash); id; id = scc_stack_by_id(id)->next)
    if (SCC_LIKELY(scc_stack_by_id(id)->hash == hash))
      return id;
  return scc_add_stack(site, thread, hash);
}

scc_stack_id scc_record_by_unwinding(const struct scc_frame *site, const struct scc_thread *thread);

// scc_record_own_stack for malloc and free, which cannot afford a call and know their thread.
__attribute__((always_inline)) static inline scc_stack_id
scc_record_stack(const struct scc_frame *site, const struct scc_thread *thread) {
  return SCC_LIKELY(scc_control.options.fast_unwind_on_malloc)
             ? scc_record_by_frame_pointers(site, thread)
             : scc_record_by_unwinding(site, thread);
}

// Keeps malloc_context_size frames of the calling thread, from `site` on.
scc_stack_id scc_record_own_stack(const struct scc_frame *site);

// The same from a check, whose function may not have set up its frame pointer. Much slower.
scc_stack_id scc_record_check_stack(const struct scc_frame *site);

#endif
