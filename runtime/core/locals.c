#include "locals.h"

#include "lookup.h"
#include "registry.h"
#include "shadow.h"
#include "unwind.h"

#define TAG_FLAGS (SCC_TAG_MARKED | SCC_TAG_NESTS)

static int64_t *cookie_of(uintptr_t start) { return (int64_t *)(start + SCC_COOKIE_OFFSET); }
static int64_t tag_of(uintptr_t start) { return scc_entry(start - SCC_GRANULE); }

// The memory may be a stack that has since been unmapped.
static bool has_cookie(uintptr_t start) {
  int64_t cookie = 0;
  return scc_is_tag(tag_of(start)) &&
         scc_read_safely(&cookie, (uintptr_t)cookie_of(start), sizeof cookie) &&
         cookie == (tag_of(start) | TAG_FLAGS);
}

static bool is_detached(uintptr_t address) {
  return address - SCC_DETACHED_ADDRESS < SCC_DETACHED_SIZE;
}

// The end of the granules from `start` on that share one entry.
static uintptr_t run_end(uintptr_t start) {
  int64_t entry = scc_entry(start);
  do
    start += SCC_GRANULE;
  while (scc_entry(start) == entry);
  return start;
}

static bool is_local_entry(int64_t entry) { return entry == SCC_DEAD_LOCAL || scc_is_end(entry); }

bool scc_find_local(uintptr_t address, struct scc_object *local) {
  uintptr_t start = scc_round_down(address, SCC_GRANULE);
  if (scc_is_tag(scc_entry(start)))
    start += SCC_GRANULE;
  int64_t entry = scc_entry(start);
  if (!is_local_entry(entry))
    return false;
  while (tag_of(start) == entry)
    start -= SCC_GRANULE;
  int64_t tag = tag_of(start);
  bool dead = entry == SCC_DEAD_LOCAL;
  // Later frames may have overwritten a dead local's tag.
  if (!dead && (!scc_is_tag(tag) || (uintptr_t)entry < start))
    return false;
  tag = scc_is_tag(tag) ? tag : -1;
  *local = (struct scc_object){.start = start,
                               .size = dead ? SCC_SIZE_FORGOTTEN : (uintptr_t)entry - start,
                               .owner = (uintptr_t)~(tag | TAG_FLAGS),
                               .kind = SCC_STACK,
                               .state = dead ? SCC_OUT_OF_SCOPE : SCC_LIVE,
                               .marked = !(tag & SCC_TAG_MARKED),
                               .nests = !(tag & SCC_TAG_NESTS),
                               .unconfirmed = true};
  return true;
}

void scc_flag_local(const struct scc_object *local) {
  int64_t flags = (local->marked ? SCC_TAG_MARKED : 0) | (local->nests ? SCC_TAG_NESTS : 0);
  if (scc_is_tag(tag_of(local->start)))
    __atomic_fetch_and(scc_entry_address(local->start - SCC_GRANULE), ~flags, __ATOMIC_RELAXED);
}

bool scc_mirrors_live_local(const struct scc_object *mirror) {
  int64_t tag = tag_of(mirror->start);
  return scc_is_tag(tag) && !(tag & SCC_TAG_NESTS) && scc_entry(mirror->start) != SCC_DEAD_LOCAL;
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
  const struct scc_bound *bound = bound_in_tag(local->owner);
  if (!bound)
    return;
  if (bound->size != SCC_SIZE_FORGOTTEN && address >= local->start + scc_padded_size(bound->size)) {
    local->start = address;
    local->owner = 0;
    return;
  }
  local->name = (const char *)(bound + 1);
  if (local->state != SCC_LIVE)
    local->size = bound->size;
}

enum whereabouts { IN_ITS_FRAME, IN_ANOTHER_FRAME, OFF_THIS_STACK };

static enum whereabouts find_frame(const struct scc_object *local, uintptr_t address,
                                   const struct scc_frame *site) {
  const uintptr_t red_zone = 128;
  struct scc_cursor cursor = {.frame = *site};
  for (struct scc_cursor callee = cursor; scc_unwind_step(&cursor); callee = cursor) {
    if (cursor.interrupted) // A signal frame, which may lead to another stack.
      continue;
    uintptr_t low = callee.frame.sp - (callee.interrupted ? red_zone : 0);
    if (!scc_in_range((struct scc_range){low, cursor.frame.sp}, address))
      continue;
    // Code without unwind tables cannot be told apart, and then the cookie has to do.
    uintptr_t function = scc_function_start(callee.frame.pc - !callee.interrupted);
    return function == scc_function_start(local->owner) ? IN_ITS_FRAME : IN_ANOTHER_FRAME;
  }
  return OFF_THIS_STACK;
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

static bool is_really_there(struct scc_object *local, uintptr_t address,
                            const struct scc_frame *site) {
  if (is_detached(address)) {
    if (!has_cookie(local->start))
      local->state = SCC_RETURNED;
    return true;
  }
  struct scc_range stack = scc_current_thread().stack;
  bool on_own_stack = scc_in_range(stack, address);
  if (on_own_stack && local->state != SCC_LIVE && address < site->sp) {
    local->state = SCC_RETURNED;
    return runs_at_the_tip(site, stack);
  }
  if (!local->owner || !has_cookie(local->start))
    return false;
  enum whereabouts place = find_frame(local, address, site);
  if (place != OFF_THIS_STACK)
    return place == IN_ITS_FRAME;
  // Another thread's frames cannot be walked. Its cookie will do, unless the memory may have been
  // a fiber's stack, which is dropped with its frames intact.
  return !on_own_stack && scc_control.sees_all_memory && !scc_has_owner(address);
}

bool scc_confirm_local(struct scc_object *local, uintptr_t address, const struct scc_frame *site) {
  identify(local, address);
  if (is_really_there(local, address, site))
    return true;
  // A run of dead entries is left alone, since it may also cover a local that has really returned.
  if (local->state == SCC_LIVE)
    scc_clear_shadow(local->start - SCC_GRANULE, local->start + scc_padded_size(local->size));
  scc_set_entry(address, SCC_UNFILLED);
  return false;
}

void scc_begin_local(int64_t tag, uintptr_t start, size_t size) {
  *cookie_of(start) = tag;
  scc_set_entry(start - SCC_GRANULE, tag);
  scc_fill_shadow(start, start + scc_padded_size(size), (int64_t)(start + size));
}

void scc_end_local(uintptr_t start) {
  *cookie_of(start) = 0;
  if (scc_is_end(scc_entry(start)))
    scc_fill_shadow(start, run_end(start), SCC_DEAD_LOCAL);
}

// Ends the local whose tag is in `granule`, if there is one that has not ended itself.
static bool end_abandoned(uintptr_t granule) {
  int64_t tag = scc_entry(granule);
  if (!scc_is_tag(tag) || *cookie_of(granule + SCC_GRANULE) != (tag | TAG_FLAGS))
    return false;
  scc_end_local(granule + SCC_GRANULE);
  return true;
}

void __scc_release_stack(void *low, void *high) {
  for (uintptr_t granule = scc_round_up((uintptr_t)low, SCC_GRANULE);
       granule + SCC_GRANULE < (uintptr_t)high; granule += SCC_GRANULE)
    end_abandoned(granule);
}

void __scc_landed(void) {
  // Nothing says how deep the lost frames went. What this misses fails its confirmation later.
  const uintptr_t longest_empty_stretch = 16384;
  struct scc_range stack = scc_current_thread().stack;
  uintptr_t granule = scc_round_down(SCC_CALLER().sp, SCC_GRANULE);
  if (!scc_in_range(stack, granule))
    return;
  for (uintptr_t last_seen = granule;
       granule > stack.low + SCC_GRANULE && last_seen - granule < longest_empty_stretch;) {
    granule -= SCC_GRANULE;
    if (scc_is_end(scc_entry(granule)) || end_abandoned(granule))
      last_seen = granule;
  }
}
