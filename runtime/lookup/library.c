#include "library.h"

#include "objects/detached.h"
#include "objects/locals.h"
#include "objects/reading.h"
#include "objects/registry.h"
#include "shared/shadow.h"

// How far above the stack pointer a fiber's stack is taken to go on.
enum { FIBER_REACH = 256 << 10 };

static bool is_on_own_stack(uintptr_t address, const struct scc_frame *caller) {
  const struct scc_range stack = scc_current_thread().stack;
  return scc_in_range(stack, caller->sp) && scc_in_range(stack, address);
}

bool scc_shows_returned_local(uintptr_t address, const struct scc_frame *caller) {
  struct scc_object local;
  if (address < caller->sp ||
      !(address - caller->sp < FIBER_REACH || is_on_own_stack(address, caller)) ||
      !scc_find_local(address, &local))
    return false;
  // This is the slow path's first test too, but needs no system call and no unwinding.
  const struct scc_local_header *header = scc_header_of(local.start);
  return (uintptr_t)header < caller->sp || !local.tag_site ||
         (uintptr_t)~header->cookie != local.tag_site;
}

bool scc_forget_returned_local(uintptr_t address, const struct scc_frame *caller) {
  if (!scc_shows_returned_local(address, caller))
    return false;
  // A fiber's stack may be a heap block, whose end the next look-up will put back.
  scc_set_entry(address, is_on_own_stack(address, caller) ? SCC_UNKNOWN : SCC_UNFILLED);
  return true;
}

static bool holds(const struct scc_object *object, uintptr_t address, size_t size) {
  return scc_is_live(object) && scc_contains(object, address) &&
         size <= scc_end_of(object) - address;
}

bool scc_fits_without_shadow(uintptr_t address, size_t size) {
  const size_t worth_a_look_up = 512;
  if (size < worth_a_look_up || scc_entry(address) != SCC_UNFILLED || scc_in_slabs(address))
    return false;
  struct scc_reading reading = scc_begin_reading();
  const struct scc_record *record = scc_outermost_record(address);
  bool fits = !record || (!record->object.nests && holds(&record->object, address, size));
  return fits && scc_is_stable(&reading);
}

bool scc_is_on_other_stack(uintptr_t address, const struct scc_frame *caller) {
  return !scc_is_detached(address) && address - caller->sp >= FIBER_REACH &&
         !scc_in_range(scc_current_thread().stack, address);
}
