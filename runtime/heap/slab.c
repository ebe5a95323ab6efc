#include "slab.h"

#include "objects/memory_locks.h"

struct scc_lock scc_heap_lock;

// Slabs that no thread owns. A partial one has blocks and room for more, and a growable one has slots
// that are not open yet. The others are empty, and the warm ones still have their pages.
static struct scc_slab *partial_slabs[SCC_SIZE_CLASSES], *growable_slabs[SCC_SIZE_CLASSES];
static struct scc_slab *warm_slabs, *cold_slabs;
static size_t warm_bytes;
static _Atomic size_t slab_count;

size_t scc_slab_count(void) { return slab_count; }

static uintptr_t start_of(const struct scc_slab *slab) {
  return SCC_SLABS_ADDRESS + ((size_t)(slab - SCC_SLABS) << SCC_SLAB_SHIFT);
}

static size_t word_count(const struct scc_slab *slab) { return (slab->open_count + 63) / 64; }

static size_t open_bytes(const struct scc_slab *slab) {
  return (size_t)slab->open_count * slab->slot_size;
}

// The count agrees with the bitmap, and only a slab that no thread owns waits in a list.
static bool is_consistent(const struct scc_slab *slab) {
  size_t released = 0;
  for (size_t word = 0; word < word_count(slab); word++)
    released += (size_t)__builtin_popcountll(scc_records_of(slab)->released[word]);
  return released == slab->released_count && released <= slab->open_count &&
         slab->open_count <= slab->slot_count && !(slab->owned && slab->list);
}

// Their records say so, and their shadow lets no access pass.
static bool are_freed(const struct scc_slab *slab, size_t word, uint64_t bits) {
  for (; bits; bits &= bits - 1) {
    size_t index = word * 64 + (size_t)__builtin_ctzll(bits);
    uintptr_t start = slab->first_slot + index * slab->slot_size;
    if (index >= slab->slot_count || (scc_records_of(slab)->slots[index].status & SCC_SLOT_LIVE) ||
        scc_entry(start) > SCC_LAST_CODE)
      return false;
  }
  return true;
}

static struct scc_slab *delist(struct scc_slab *slab) {
  SCC_ASSERT(slab->list && *slab->back_link == slab);
  *slab->back_link = slab->next;
  if (slab->next)
    slab->next->back_link = slab->back_link;
  slab->list = 0;
  return slab;
}

static void enlist(struct scc_slab **list, struct scc_slab *slab) {
  SCC_ASSERT(!slab->owned);
  if (slab->list == list)
    return;
  if (slab->list)
    delist(slab);
  slab->next = *list;
  slab->back_link = slab->list = list;
  if (*list)
    (*list)->back_link = &slab->next;
  *list = slab;
}

// The kernel does not take locked pages back.
static void zero_pages(uintptr_t start, size_t size) {
  if (!scc_discard(start, size))
    scc_fill_words((int64_t *)start, size / sizeof(int64_t), 0);
}

static void discard_slab(struct scc_slab *slab) {
  zero_pages(start_of(slab), SCC_SLAB_SIZE);
  scc_clear_shadow(start_of(slab), start_of(slab) + SCC_SLAB_SIZE);
  zero_pages((uintptr_t)scc_records_of(slab), sizeof(struct scc_slab_records));
  slab->recycled = false;
}

// Passes over addresses that the program has mapped for itself.
static struct scc_slab *map_slab(void) {
  long result = -EEXIST;
  while (result == -EEXIST && slab_count < SCC_SLABS_SIZE / SCC_SLAB_SIZE) {
    bool may_be_locked = (slab_count + 1) * SCC_SLAB_SIZE <= scc_unforked.lockable_slab_bytes;
    result = scc_map_for_heap(start_of(&SCC_SLABS[slab_count]), SCC_SLAB_SIZE, MAP_FIXED_NOREPLACE,
                              may_be_locked);
    slab_count += result == -EEXIST;
  }
  return scc_failed(result) ? 0 : &SCC_SLABS[slab_count++];
}

// Releases the slots that make up about the first `bytes` of the slab, and at least one more.
static void open_slots(struct scc_slab *slab, size_t bytes) {
  size_t end = scc_min(scc_max(bytes / slab->slot_size, slab->open_count + 1), slab->slot_count);
  uint64_t *released = scc_records_of(slab)->released;
  for (size_t index = slab->open_count; index < end; index = (index | 63) + 1)
    released[index / 64] |= UINT64_MAX >> (64 - scc_min(end - index, 64)) << index % 64;
  slab->open_count = (uint32_t)end;
}

// A class that has used up all that is open will fill the next piece too, so one call saves its page
// faults. Huge pages cost more than they save where a virtual machine's host must first supply them.
static struct scc_slab *grow(struct scc_slab *slab) {
  enum { LARGEST_STEP = 128 << 10 };
  const size_t before = open_bytes(slab);
  open_slots(slab, before + scc_min(before, LARGEST_STEP));
  if (slab->slot_size > 2 * SCC_PAGE) // Large slots have pages that nothing touches.
    return slab;
  uintptr_t low = slab->first_slot + before, high = slab->first_slot + open_bytes(slab);
  low = scc_round_up(low, SCC_PAGE);
  scc_populate(low, scc_round_up(high, SCC_PAGE) - low);
  low = scc_round_up((uintptr_t)scc_entry_address(low), SCC_PAGE);
  scc_populate(low, scc_round_up((uintptr_t)scc_entry_address(high), SCC_PAGE) - low);
  return slab;
}

static struct scc_slab *start_slab(unsigned size_class) {
  enum { FIRST_BYTES = 16 << 10 };
  struct scc_slab *slab = warm_slabs   ? delist(warm_slabs)
                          : cold_slabs ? delist(cold_slabs)
                                       : map_slab();
  if (!slab)
    return 0;
  const size_t resident = open_bytes(slab);
  warm_bytes -= resident;
  struct scc_slab_records *records = scc_records_of(slab);
  scc_fill_words((int64_t *)records->released, word_count(slab), 0);
  if (slab->size_class != size_class)
    scc_fill_words((int64_t *)records->slots, slab->open_count, 0);
  // The margin is the gap before the first slot.
  size_t margin = scc_max(scc_slot_alignment(size_class), 2 * (size_t)SCC_GRANULE);
  slab->size_class = (uint8_t)size_class;
  slab->slot_size = (uint32_t)scc_slot_size(size_class);
  slab->first_slot = start_of(slab) + margin;
  slab->reciprocal = ((uint64_t)1 << SCC_RECIPROCAL_SHIFT) / slab->slot_size + 1;
  slab->slot_count = (uint32_t)((SCC_SLAB_SIZE - margin) / slab->slot_size);
  slab->next_trim = slab->slot_count / 2;
  slab->open_count = 0;
  bool reuses = scc_control.options.quarantine_size_mb != SCC_UNLIMITED;
  open_slots(slab, reuses ? scc_max(resident, FIRST_BYTES) : SCC_SLAB_SIZE);
  return slab;
}

// Memory that is resident already comes first.
static struct scc_slab *find_slab(unsigned size_class) {
  if (partial_slabs[size_class])
    return delist(partial_slabs[size_class]);
  if (growable_slabs[size_class] && !warm_slabs)
    return grow(delist(growable_slabs[size_class]));
  return start_slab(size_class);
}

struct scc_slab *scc_adopt_slab(unsigned size_class) {
  SCC_ASSERT(scc_holds_lock(&scc_heap_lock));
  struct scc_slab *slab = find_slab(size_class);
  if (!slab)
    return 0;
  struct scc_slab_records *records = scc_records_of(slab);
  for (size_t word = 0; word < word_count(slab); word++) {
    records->available[word] = records->released[word];
    records->released[word] = 0;
  }
  slab->released_count = 0;
  slab->owned = true;
  SCC_ASSERT(slab->size_class == size_class && is_consistent(slab));
  return slab;
}

static void shelve_empty_slab(struct scc_slab *slab) {
  enum { MOST_WARM_BYTES = 16 << 20 };
  SCC_ASSERT(is_consistent(slab));
  slab->recycled = true;
  if (warm_bytes + open_bytes(slab) > MOST_WARM_BYTES) {
    discard_slab(slab);
    slab->open_count = 0;
  }
  warm_bytes += open_bytes(slab);
  enlist(slab->recycled ? &warm_slabs : &cold_slabs, slab);
}

// Adopting a slab for a few slots would scatter new blocks, so an eighth must be free.
static void reconsider(struct scc_slab *slab) {
  if (slab->owned)
    return;
  if (slab->released_count == slab->open_count)
    shelve_empty_slab(slab);
  else if (slab->released_count > slab->open_count / 8)
    enlist(&partial_slabs[slab->size_class], slab);
  else if (slab->open_count < slab->slot_count)
    enlist(&growable_slabs[slab->size_class], slab);
}

void scc_disown_slab(struct scc_slab *slab, bool exhausted) {
  SCC_ASSERT(scc_holds_lock(&scc_heap_lock) && slab->owned);
  struct scc_slab_records *records = scc_records_of(slab);
  for (size_t word = 0; !exhausted && word < word_count(slab); word++) {
    records->released[word] |= records->available[word];
    slab->released_count += (uint32_t)__builtin_popcountll(records->available[word]);
  }
  slab->owned = false;
  SCC_ASSERT(is_consistent(slab));
  reconsider(slab);
}

static void discard_pages_within(uintptr_t low, uintptr_t high) {
  low = scc_round_up(low, SCC_PAGE);
  high = scc_round_down(high, SCC_PAGE);
  if (low < high)
    scc_discard(low, high - low);
}

// A retired slot whose record has been discarded looks vacant, but slots go out in order.
static bool is_retired(const struct scc_slab *slab, size_t index) {
  const struct scc_slab_records *records = scc_records_of(slab);
  if (slab->retired_count == slab->slot_count)
    return true;
  uint8_t status = records->slots[index].status;
  return status & SCC_SLOT_FREED || (!status && index < slab->trimmed_end);
}

// Gives back the pages, the shadow and the records of each run of retired slots.
static void trim(struct scc_slab *slab) {
  const struct scc_slot *slots = scc_records_of(slab)->slots;
  for (size_t first = 0, last; first < slab->slot_count; first = last + 1) {
    for (last = first; last < slab->slot_count && is_retired(slab, last);)
      last++;
    if (last == first)
      continue;
    uintptr_t low = slab->first_slot + first * slab->slot_size;
    uintptr_t high = slab->first_slot + last * slab->slot_size;
    slab->trimmed_end = (uint32_t)scc_max(slab->trimmed_end, last);
    discard_pages_within(low, high);
    discard_pages_within((uintptr_t)scc_entry_address(low), (uintptr_t)scc_entry_address(high));
    discard_pages_within((uintptr_t)&slots[first], (uintptr_t)&slots[last]);
  }
}

static void retire_slots(struct scc_slab *slab, unsigned count) {
  slab->retired_count += count;
  uint32_t left = slab->slot_count - slab->retired_count;
  if (!left) {
    discard_slab(slab);
  } else if (left <= slab->next_trim) {
    trim(slab);
    slab->next_trim = left / 4;
  }
}

void scc_release_slots(struct scc_slab *slab, size_t word, uint64_t bits) {
  SCC_ASSERT(scc_holds_lock(&scc_heap_lock) && are_freed(slab, word, bits));
  SCC_ASSERT(!(scc_records_of(slab)->released[word] & bits));
  unsigned count = (unsigned)__builtin_popcountll(bits);
  if (scc_control.options.quarantine_size_mb == SCC_UNLIMITED) {
    retire_slots(slab, count);
    return;
  }
  scc_records_of(slab)->released[word] |= bits;
  slab->released_count += count;
  reconsider(slab);
}

void scc_describe_slot(uintptr_t address, struct scc_object *block) {
  *block = (struct scc_object){.kind = SCC_NO_OBJECT};
  size_t number = scc_slab_number(address);
  const struct scc_slab *slab = &SCC_SLABS[number];
  if (number >= slab_count || !slab->slot_count)
    return;
  // The margin is the first slot's gap, and the tail is the last one's.
  size_t index =
      address < slab->first_slot ? 0 : scc_min(scc_slot_index(slab, address), slab->slot_count - 1);
  struct scc_slot slot = scc_slab_records(number)->slots[index];
  block->kind = SCC_HEAP;
  block->start = slab->first_slot + index * slab->slot_size;
  if (slot.status == SCC_SLOT_VACANT) {
    block->state = is_retired(slab, index) ? SCC_FREED : SCC_VACANT;
    block->size = block->state == SCC_FREED ? SCC_SIZE_FORGOTTEN : 0;
    return;
  }
  block->size = slab->slot_size - slot.slack;
  block->state = slot.status & SCC_SLOT_LIVE ? SCC_LIVE : SCC_FREED;
  block->allocator = slot.status & SCC_SLOT_ALLOCATOR;
  block->allocated_at = slot.allocated_at;
  block->marked = slot.flags & SCC_SLOT_MARKED;
  block->nests = slot.flags & SCC_SLOT_NESTS;
  block->may_leak = slot.flags & SCC_SLOT_MAY_LEAK;
  if (slot.flags >> SCC_SLOT_FLAG_BITS)
    block->alignment = (uintptr_t)1 << (slot.flags >> SCC_SLOT_FLAG_BITS);
  int64_t entry = scc_entry(block->start);
  if (block->state == SCC_FREED && scc_is_freed(entry))
    block->freed_at = (scc_stack_id)(entry - scc_freed_entry(0));
}

void scc_flag_slot(const struct scc_object *block) {
  size_t number = scc_slab_number(block->start);
  struct scc_slot *slot =
      &scc_slab_records(number)->slots[scc_slot_index(&SCC_SLABS[number], block->start)];
  uint8_t flags = (block->marked ? SCC_SLOT_MARKED : 0) | (block->nests ? SCC_SLOT_NESTS : 0) |
                  (block->may_leak ? SCC_SLOT_MAY_LEAK : 0);
  if (flags & ~slot->flags)
    __atomic_fetch_or(&slot->flags, flags, __ATOMIC_RELAXED);
  slot->allocated_at = block->allocated_at;
}
