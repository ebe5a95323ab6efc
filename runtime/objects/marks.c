#include "marks.h"

#include "locals.h"
#include "reading.h"
#include "registry.h"
#include "shared/give_ups.h"
#include "shared/metadata.h"
#include "shared/shadow.h"

enum { MOST_PUT_OFF = 65536 };

// A ring. An address is negated if it is known to be its object's start. Should that object be gone
// by the time of the mark, the arena around it is then left alone.
struct scc_put_off_marks {
  _Atomic intptr_t addresses[MOST_PUT_OFF];
};

enum which_records { SAME_START_AND_SIZE, SAME_START, SAME_START_OR_INNERMOST };

void scc_cache_mark(const struct scc_object *object) {
  if (object->marked && object->kind != SCC_NO_OBJECT)
    atomic_store_explicit(scc_mark_slot(scc_end_of(object)),
                          scc_end_of(object) | (object->unconfirmed ? SCC_FLEETING_MARK : 0),
                          memory_order_relaxed);
}

static uintptr_t distance_between(struct scc_range a, struct scc_range b) {
  return a.high < b.low ? b.low - a.high : b.high < a.low ? a.low - b.high : 0;
}

static void widen(struct scc_range *range, struct scc_range more) {
  for (uintptr_t low; (low = range->low) > more.low;)
    __sync_bool_compare_and_swap(&range->low, low, more.low);
  for (uintptr_t high; (high = range->high) < more.high;)
    __sync_bool_compare_and_swap(&range->high, high, more.high);
}

void scc_mark_unknown_range(struct scc_range range) {
  struct scc_registry_state *registry = &scc_control.registry;
  for (size_t i = scc_min(registry->marked_range_count, SCC_MARKED_RANGES); i--;)
    if (registry->marked_ranges[i].low <= range.low &&
        range.high <= registry->marked_ranges[i].high)
      return;
  scc_give_up(SCC_GIVE_UP_MARKED_UNKNOWN_MEMORY);
  const uint32_t number = registry->marked_range_count++;
  if (number < SCC_MARKED_RANGES) {
    registry->marked_ranges[number] = range;
    return;
  }
  struct scc_range *nearest = registry->marked_ranges;
  for (struct scc_range *each = nearest; each < registry->marked_ranges + SCC_MARKED_RANGES; each++)
    if (distance_between(*each, range) < distance_between(*nearest, range))
      nearest = each;
  widen(nearest, range);
}

// A torn reading misses records, which only widens the range.
void scc_mark_unknown_memory_at(uintptr_t address) {
  const uintptr_t lowest_mapping = 1 << 16; // A null pointer with an offset is in no object.
  if (address < lowest_mapping || address >= SCC_ADDRESS_LIMIT || scc_is_in_marked_range(address))
    return;
  const struct scc_node *before = scc_tree_before(scc_control.registry.records, address);
  const struct scc_node *after = scc_tree_from(scc_control.registry.records, address);
  scc_mark_unknown_range(
      (struct scc_range){before ? scc_min(before->high, address) : 0,
                         after ? scc_max(after->low, address + 1) : SCC_ADDRESS_LIMIT});
}

// False if the result cannot be vouched for. A record that is marked in error only hides jumps.
static bool mark_records(enum which_records which, uintptr_t address, size_t size, bool may_leak) {
  struct scc_record *loose = scc_loose_block_near(address);
  if (loose && scc_contains(&loose->object, address))
    loose->object.marked = true;
  struct scc_reading reading = scc_begin_reading();
  do {
    struct scc_record *outer = scc_outermost_record(address);
    struct scc_record *inner = outer ? scc_innermost_record(outer, address) : 0;
    for (struct scc_record *record = inner; record; record = record->parent)
      if (record->object.start == address
              ? which != SAME_START_AND_SIZE || record->object.size == size
              : which == SAME_START_OR_INNERMOST && record == inner) {
        record->object.marked = true;
        record->object.may_leak |= may_leak;
      }
    atomic_thread_fence(memory_order_seq_cst);
    if (scc_is_stable(&reading))
      return true;
  } while (scc_read_again(&reading, SCC_BRIEFLY));
  return false;
}

static void put_off(intptr_t address) {
  struct scc_registry_state *registry = &scc_control.registry;
  struct scc_put_off_marks *ring =
      scc_allocate_once((void **)&registry->put_off_marks, sizeof *ring);
  if (ring->addresses[(registry->marks_put_off - 1) % MOST_PUT_OFF] == address)
    return;
  if (registry->marks_put_off - registry->marks_caught_up < MOST_PUT_OFF) {
    ring->addresses[registry->marks_put_off++ % MOST_PUT_OFF] = address;
  } else {
    registry->has_lost_marks = true;
    scc_give_up(SCC_GIVE_UP_LOST_MARKS);
  }
}

void scc_put_off_mark(uintptr_t address) { put_off((intptr_t)address); }

// What cannot be vouched for is marked all the same, and stays in the ring for the next time.
void scc_catch_up_marks(void) {
  struct scc_registry_state *registry = &scc_control.registry;
  bool is_sure = true;
  for (uint32_t next = registry->marks_caught_up, end = registry->marks_put_off;
       (int32_t)(end - next) > 0; next++) {
    _Atomic intptr_t *slot = &registry->put_off_marks->addresses[next % MOST_PUT_OFF];
    intptr_t address = *slot;
    is_sure &= address < 0 ? mark_records(SAME_START, (uintptr_t)-address, 0, true)
                           : mark_records(SAME_START_OR_INNERMOST, (uintptr_t)address, 0, true);
    if (is_sure) {
      atomic_compare_exchange_strong(slot, &address, 0);
      registry->marks_caught_up = next + 1;
    }
  }
}

void scc_mark(const struct scc_object *object, enum scc_bias bias) {
  SCC_ASSERT(object->kind != SCC_NO_OBJECT);
  struct scc_object marked = *object;
  marked.marked = true;
  marked.may_leak |= bias == SCC_FAR && object->kind == SCC_HEAP;
  if (!object->marked)
    scc_give_up(SCC_GIVE_UP_MARKED_OBJECT);
  if (!object->marked || marked.may_leak != object->may_leak) {
    bool is_slot = object->kind == SCC_HEAP && scc_in_slabs(object->start);
    if (object->unconfirmed)
      scc_flag_local(&marked);
    else if (is_slot)
      scc_control.services.flag_slot(&marked);
    bool has_record = object->nests || !(object->unconfirmed || is_slot);
    if (has_record &&
        mark_records(SAME_START_AND_SIZE, object->start, object->size, marked.may_leak))
      scc_catch_up_marks();
    else if (has_record)
      put_off(-(intptr_t)object->start);
  }
  scc_cache_mark(&marked);
}
