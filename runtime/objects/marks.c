#include "marks.h"

#include "locals.h"
#include "reading.h"
#include "registry.h"
#include "shared/metadata.h"
#include "shared/shadow.h"

enum { MOST_PUT_OFF = 4096 };

// A ring. An address is negated if it is known to be its object's start. Should that object be gone
// by the time of the mark, the arena around it is then left alone.
struct scc_put_off_marks {
  _Atomic intptr_t addresses[MOST_PUT_OFF];
};

enum which_records { SAME_START_AND_SIZE, SAME_START, SAME_START_OR_INNERMOST };

void scc_cache_mark(const struct scc_object *object) {
  if (object->kind == SCC_NO_OBJECT ? !scc_control.unknown_is_marked : !object->marked)
    return;
  uint64_t end = object->kind == SCC_NO_OBJECT ? SCC_UNKNOWN : scc_end_of(object);
  atomic_store_explicit(scc_mark_slot(end),
                        end | (uint64_t)object->unconfirmed << SCC_MARK_FLEETING_BIT,
                        memory_order_relaxed);
}

// False if the result cannot be vouched for. A record that is marked in error only hides jumps.
static bool mark_records(enum which_records which, uintptr_t address, size_t size) {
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
              : which == SAME_START_OR_INNERMOST && record == inner)
        record->object.marked = true;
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
  if (ring->addresses[(registry->marks_put_off - 1) % MOST_PUT_OFF] != address)
    ring->addresses[registry->marks_put_off++ % MOST_PUT_OFF] = address;
}

void scc_put_off_mark(uintptr_t address) { put_off((intptr_t)address); }

bool scc_catch_up_marks(void) {
  struct scc_registry_state *registry = &scc_control.registry;
  uint32_t end = registry->marks_put_off, next = registry->marks_caught_up;
  bool made_any = false;
  for (next = end - next > MOST_PUT_OFF ? end - MOST_PUT_OFF : next; next != end; next++) {
    _Atomic intptr_t *slot = &registry->put_off_marks->addresses[next % MOST_PUT_OFF];
    intptr_t address = *slot;
    if (!(address < 0 ? mark_records(SAME_START, (uintptr_t)-address, 0)
                      : mark_records(SAME_START_OR_INNERMOST, (uintptr_t)address, 0)))
      break;
    atomic_compare_exchange_strong(slot, &address, 0);
    registry->marks_caught_up = next + 1;
    made_any = true;
  }
  return made_any;
}

void scc_mark(const struct scc_object *object) {
  struct scc_object marked = *object;
  marked.marked = true;
  if (object->kind == SCC_NO_OBJECT) {
    scc_control.unknown_is_marked = true;
  } else if (!object->marked) {
    bool is_slot = object->kind == SCC_HEAP && scc_in_slabs(object->start);
    if (object->unconfirmed)
      scc_flag_local(&marked);
    else if (is_slot)
      scc_control.services.flag_slot(&marked);
    bool has_record = object->nests || !(object->unconfirmed || is_slot);
    if (has_record && mark_records(SAME_START_AND_SIZE, object->start, object->size))
      scc_catch_up_marks();
    else if (has_record)
      put_off(-(intptr_t)object->start);
  }
  scc_cache_mark(&marked);
}
