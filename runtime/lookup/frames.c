#include "frames.h"

#include "objects/detached.h"
#include "objects/locals.h"
#include "objects/reading.h"
#include "objects/registry.h"
#include "shared/shadow.h"
#include "stacks/unwind.h"

// Whether the stack holds the same tag as the shadow. It may have been unmapped since.
static bool read_header(uintptr_t start, struct scc_local_header *header) {
  int64_t tag = scc_entry(start - SCC_GRANULE);
  return scc_is_tag(tag) &&
         scc_read_safely(header, (uintptr_t)scc_header_of(start), sizeof *header) &&
         header->cookie == (tag | SCC_TAG_FLAGS);
}

// A tag leads to a `nopl bound(%rip)`. Its module may have been closed since.
static const struct scc_bound *bound_in_tag(uintptr_t instruction) {
  struct __attribute__((packed)) {
    uint8_t opcode[3];
    int32_t displacement;
  } nop;
  struct scc_bound copy;
  if (!scc_read_safely(&nop, instruction, sizeof nop) || nop.opcode[0] != 0x0f ||
      nop.opcode[1] != 0x1f || nop.opcode[2] != 0x05)
    return 0;
  uintptr_t bound = instruction + sizeof nop + (uintptr_t)(intptr_t)nop.displacement;
  return scc_read_safely(&copy, bound, sizeof copy) ? (const struct scc_bound *)bound : 0;
}

// A run of dead entries may go on through what earlier frames left, far beyond the local at its
// start. Then `local` becomes a nameless one at `address`.
static void identify(struct scc_object *local, uintptr_t address) {
  const struct scc_bound *bound = bound_in_tag(local->tag_site);
  if (!bound)
    return;
  if (bound->size != SCC_SIZE_FORGOTTEN && address >= local->start + scc_padded_size(bound->size)) {
    local->start = address;
    local->tag_site = 0;
    return;
  }
  local->name = (const char *)(bound + 1);
  local->has_variable_size = bound->size == SCC_SIZE_FORGOTTEN;
  if (local->state != SCC_LIVE)
    local->size = bound->size;
}

void scc_name_local(struct scc_object *local) {
  const struct scc_bound *bound = bound_in_tag(local->tag_site);
  if (bound)
    local->name = (const char *)(bound + 1);
  if (bound && local->size == SCC_SIZE_FORGOTTEN)
    local->size = bound->size;
}

enum whereabouts {
  IN_ITS_FRAME,
  IN_ANOTHER_FRAME,
  OFF_THIS_STACK,
  ABOVE_LAST_FRAME // that could be found: the unwinder has lost its way
};

// An overflow of the local may have wiped its frame's return address and all above that, but
// nothing that leads to the frame. So this never needs to step out of it.
static enum whereabouts find_frame(const struct scc_object *local, uintptr_t address,
                                   const struct scc_frame *site) {
  struct scc_cursor cursor = {.frame = *site};
  // The site may be in a leaf function, which keeps locals below its stack pointer.
  uintptr_t low = site->sp - SCC_RED_ZONE;
  for (;;) {
    if (scc_in_range((struct scc_range){low, scc_max(scc_frame_end(&cursor), low)}, address)) {
      // Another coroutine's run of the same function may have left a local that reaches further down.
      if (local->state == SCC_LIVE && local->start < low)
        return IN_ANOTHER_FRAME;
      // Code without unwind tables cannot be told apart, and then the cookie has to do.
      uintptr_t owner = scc_function_start(local->tag_site);
      return !owner || owner == scc_function_start(cursor.frame.pc - !cursor.interrupted)
                 ? IN_ITS_FRAME
                 : IN_ANOTHER_FRAME;
    }
    if (!scc_unwind_step(&cursor))
      return !cursor.outermost && address >= low ? ABOVE_LAST_FRAME : OFF_THIS_STACK;
    low = cursor.frame.sp - (cursor.interrupted ? SCC_RED_ZONE : 0);
  }
}

// A fiber's stack may be an array in a live frame, and then live frames lie below the stack pointer.
static bool runs_at_the_tip(const struct scc_frame *site, struct scc_range stack) {
  struct scc_cursor cursor = {.frame = *site};
  while (scc_unwind_step(&cursor))
    if (cursor.interrupted)
      return false;
  return cursor.outermost && scc_in_range(stack, cursor.frame.sp - 1) &&
         scc_in_range(stack, site->sp);
}

// Whether `address` is, or may be, in the heap or in a registered object.
static bool has_owner(uintptr_t address) {
  struct scc_reading reading = scc_begin_reading();
  bool owned;
  do {
    const struct scc_record *record = scc_outermost_record(address);
    owned = scc_in_slabs(address) || (record && !record->object.unconfirmed);
  } while (!scc_is_stable(&reading) && scc_read_again(&reading, SCC_BRIEFLY));
  return owned;
}

static bool is_really_there(struct scc_object *local, uintptr_t address, bool has_cookie,
                            const struct scc_frame *site) {
  if (scc_is_detached(address)) {
    struct scc_range frame;
    if (has_cookie)
      return true;
    local->state = SCC_RETURNED;
    // A frame that is in use may hold a fiber's stack, with all the traces that any stack has.
    return !scc_find_detached_frame(address, &frame);
  }
  struct scc_range stack = scc_current_thread().stack;
  bool on_own_stack = scc_in_range(stack, address);
  enum whereabouts place =
      local->tag_site && has_cookie ? find_frame(local, address, site) : IN_ANOTHER_FRAME;
  if (place == IN_ITS_FRAME)
    return true;
  if (on_own_stack && local->state != SCC_LIVE && address < site->sp) {
    local->state = SCC_RETURNED;
    return runs_at_the_tip(site, stack);
  }
  if (place == IN_ANOTHER_FRAME)
    return false;
  // A failed walk says nothing against the cookie.
  if (on_own_stack)
    return place == ABOVE_LAST_FRAME && scc_in_range(stack, site->sp);
  // Another thread's frames cannot be walked. Its cookie will do, unless the memory may have been
  // a fiber's stack, which is dropped with its frames intact.
  return scc_control.sees_all_memory && !has_owner(address);
}

// Coroutines that share a stack copy their frames out and back, but not the shadow. If they run the
// same function, only the header tells that this one's local is still in scope, or of another size.
static bool restore_from_header(const struct scc_object *local, uintptr_t end) {
  const struct scc_bound *bound = bound_in_tag(local->tag_site);
  size_t size = end - local->start;
  if (!bound || (local->state == SCC_LIVE && scc_end_of(local) == end))
    return false;
  // An underflow may have reached the header, so even a variable size must be plausible.
  const size_t largest_variable_size = (size_t)1 << 30;
  if (bound->size == SCC_SIZE_FORGOTTEN ? size > largest_variable_size : size != bound->size)
    return false;
  scc_fill_shadow(local->start, local->start + scc_padded_size(size), (int64_t)end);
  return true;
}

bool scc_confirm_local(struct scc_object *local, uintptr_t address, const struct scc_frame *site) {
  struct scc_local_header header = {0};
  identify(local, address);
  bool has_cookie = read_header(local->start, &header);
  if (is_really_there(local, address, has_cookie, site))
    return local->state == SCC_RETURNED || !restore_from_header(local, header.end);
  // A run of dead entries is left alone, since it may also cover a local that has really returned.
  if (local->state == SCC_LIVE)
    scc_clear_shadow(local->start - SCC_GRANULE, local->start + scc_padded_size(local->size));
  scc_set_entry(address, SCC_UNFILLED);
  return false;
}

bool scc_is_rest_of_fiber_stack(uintptr_t start, size_t size, const struct scc_frame *site) {
  const uintptr_t most_above_first_frame = 256;
  if (start < site->sp - SCC_RED_ZONE || !has_owner(site->sp))
    return false;
  // Beyond the fiber's first frame the unwinder may wander off anywhere.
  for (struct scc_cursor cursor = {.frame = *site}; scc_unwind_step(&cursor);)
    if (start + size - cursor.frame.sp <= most_above_first_frame &&
        !scc_is_return_address(cursor.frame.pc))
      return true;
  return false;
}
