#include "leniency.h"

#include "base/find_object.h"
#include "lookup/lookup.h"
#include "modules.h"
#include "objects/locals.h"
#include "objects/registry.h"
#include "shared/control.h"
#include "shared/shadow.h"

#include <dlfcn.h>

// How far above the stack pointer a fiber's stack is taken to go on.
enum { FIBER_REACH = 256 << 10 };

bool scc_forget_returned_local(uintptr_t address, const struct scc_frame *caller) {
  struct scc_range stack = scc_current_thread().stack;
  bool on_own_stack = scc_in_range(stack, caller->sp) && scc_in_range(stack, address);
  struct scc_object local;
  if (address < caller->sp || !(on_own_stack || address - caller->sp < FIBER_REACH) ||
      !scc_find_local(address, &local))
    return false;
  // This is the slow path's first test too, but needs no system call and no unwinding.
  const struct scc_local_header *header = scc_header_of(local.start);
  if ((uintptr_t)header >= caller->sp && local.tag_site &&
      (uintptr_t)~header->cookie == local.tag_site)
    return false;
  // A fiber's stack may be a heap block, whose end the next look-up will put back.
  scc_set_entry(address, on_own_stack ? SCC_UNKNOWN : SCC_UNFILLED);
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

static bool read_module_of(const struct scc_frame *caller, struct scc_module *module) {
  scc_found_object found;
  if (scc_find_object((void *)caller->pc, &found))
    return false;
  *module = scc_read_module(found.dlfo_link_map);
  return true;
}

// Such a library does not call past the stubs, though it has checked its calls or been told not to.
static bool is_from_first_release(const struct scc_module *module) {
  return scc_mentions(module, "__scc_default_options") &&
         !scc_mentions(module, "__scc_skip_interceptor");
}

bool scc_excuses_overlap(const struct scc_frame *caller) {
  // memcpy@GLIBC_2.2.5 promises to act as memmove does. The version after it does not.
  // The executable names neither, since it has memcpy itself.
  struct scc_module module;
  return !read_module_of(caller, &module) || is_from_first_release(&module) ||
         !(scc_mentions(&module, "GLIBC_2.14") || scc_mentions(&module, "__scc_skip_interceptor"));
}

// Libraries run across neighbouring mappings and argv's strings, and use the rest of a last page. An
// allocator, be it a pool or the system's, clears and copies memory that it has not handed out.
static bool has_firm_bounds(const struct scc_object *object) {
  return !object->gapless &&
         (object->kind == SCC_HEAP || object->kind == SCC_STACK || object->kind == SCC_GLOBAL);
}

// A longjmp in unchecked code leaves cookies behind, and another thread's frames cannot be walked to
// rule that out. But a buffer that lies there since is unlikely to start just where the local did.
static bool may_be_abandoned(const struct scc_object *object, const struct scc_access *access) {
  return object->unconfirmed && access->address != object->start &&
         access->address - SCC_DETACHED_ADDRESS >= SCC_DETACHED_SIZE &&
         access->address - access->site->frame.sp >= FIBER_REACH &&
         !scc_in_range(scc_current_thread().stack, access->address);
}

bool scc_excuses_library(const struct scc_access *access) {
  if (scc_fits_without_shadow(access->address, access->size) ||
      scc_forget_returned_local(access->address, &access->site->frame))
    return true;
  struct scc_place place;
  if (!scc_look_up(access->address, &place, SCC_BRIEFLY))
    return false;
  const struct scc_object *outer = &place.outer;
  bool is_inside = holds(outer, access->address, access->size);
  bool is_poisoned = place.poison != UINTPTR_MAX && place.poison - access->address < access->size;
  if (!is_poisoned && (is_inside || !has_firm_bounds(outer) || may_be_abandoned(outer, access)))
    return true;
  struct scc_module module;
  return read_module_of(&access->site->frame, &module) && is_from_first_release(&module);
}
