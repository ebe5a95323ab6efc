// What compiled code calls on its usual path: to fill new memory, after a copy, and before it hands a
// pointer to code that was built without -fscc-uninitialized.
#include "evidence.h"
#include "ledger.h"
#include "notes.h"
#include "objects/detached.h"
#include "objects/registry.h"

#include <emmintrin.h>

// A program may allocate far more than it touches.
static const size_t most_filled = (size_t)64 << 20;

static inline uint32_t pattern_at(uintptr_t address) {
  return __builtin_rotateright32(SCC_PATTERN, address % 4 * 8);
}

// Two stores that may overlap serve each range of sizes.
__attribute__((always_inline)) static inline void fill(uintptr_t start, size_t size) {
  typedef uint32_t word __attribute__((aligned(1)));
  size = scc_min(size, most_filled);
  const uintptr_t end = start + size;
  const __m128i first = _mm_set1_epi32((int)pattern_at(start));
  const __m128i last = _mm_set1_epi32((int)pattern_at(end));
  if (size >= sizeof first) {
    for (uintptr_t at = start; at < end - sizeof last; at += sizeof first)
      _mm_storeu_si128((__m128i *)at, first);
    _mm_storeu_si128((__m128i *)end - 1, last);
  } else if (size >= sizeof(uint64_t)) {
    _mm_storeu_si64((void *)start, first);
    _mm_storeu_si64((void *)(end - sizeof(uint64_t)), last);
  } else if (size >= sizeof(word)) {
    *(word *)start = pattern_at(start);
    ((word *)end)[-1] = pattern_at(end);
  } else {
    for (uintptr_t at = start; at < end; at++)
      *(volatile uint8_t *)at = scc_pattern_byte(at);
  }
  scc_set_receipts(start, size, false);
}

void __scc_fill_unwritten(void *p, size_t size) { fill((uintptr_t)p, size); }

static struct scc_object block_at(uintptr_t address) {
  struct scc_object block;
  if (!scc_is_slot(address))
    return scc_object_at(address);
  scc_control.services.describe_slot(address, &block);
  return block.start == address ? block : (struct scc_object){0};
}

// Without a gap, two objects may end in one granule.
static void note_new_block(uintptr_t start) {
  const struct scc_object block = block_at(start);
  if (scc_is_live(&block) && block.kind == SCC_HEAP && !block.gapless)
    scc_note_pristine(block.start, block.size, block.allocated_at);
}

void __scc_begin_unwritten(void *p, size_t size) {
  const uintptr_t start = (uintptr_t)p;
  if (!p)
    return;
  fill(start, size);
  const int64_t tag = scc_entry(start - 1), end = scc_entry(start);
  if (scc_is_tag(tag) && scc_is_end(end))
    scc_note_pristine(start, (uintptr_t)end - start, (uintptr_t)~(tag | SCC_TAG_FLAGS));
  else
    note_new_block(start);
}

size_t __scc_block_size(const void *p) {
  if (!p)
    return 0;
  const struct scc_object block = block_at((uintptr_t)p);
  return block.kind == SCC_HEAP && block.start == (uintptr_t)p && !block.gapless ? block.size
                                                                                 : SIZE_MAX;
}

void __scc_grow_unwritten(void *p, size_t size, uintptr_t old, size_t old_size) {
  if (!p || !old) {
    __scc_begin_unwritten(p, size);
    return;
  }
  // Of a block that we did not allocate, the program may have used more than it asked for.
  scc_copy_receipts((uintptr_t)p, old, scc_min(size, old_size));
  if (size <= old_size)
    return;
  __scc_fill_unwritten((char *)p + old_size, size - old_size);
  const bool was_pristine = scc_likely_exposure(old + old_size) == SCC_PRISTINE;
  note_new_block((uintptr_t)p);
  scc_raise_exposure((uintptr_t)p + size, was_pristine ? SCC_PRISTINE : SCC_FROM_ITS_START);
}

static bool has_pattern_lane(__m128i bytes) {
  return _mm_movemask_epi8(
      _mm_cmpeq_epi8(bytes & _mm_set1_epi8(~3), _mm_set1_epi8((char)SCC_LOWEST_PATTERN_BYTE)));
}

static bool has_pattern_byte(const uint8_t *bytes, size_t size) {
  const size_t step = sizeof(__m128i);
  if (size >= sizeof(uint64_t) && size < step)
    return has_pattern_lane(
        _mm_unpacklo_epi64(_mm_loadu_si64(bytes), _mm_loadu_si64(bytes + size - sizeof(uint64_t))));
  if (size < step) {
    bool found = false;
#pragma clang loop vectorize(disable) unroll(disable)
    for (size_t i = 0; i < size; i++)
      found |= (bytes[i] & ~3) == SCC_LOWEST_PATTERN_BYTE;
    return found;
  }
  for (size_t done = 0; done < size; done += step)
    if (has_pattern_lane(_mm_loadu_si128((const __m128i *)(bytes + scc_min(done, size - step)))))
      return true;
  return false;
}

void __scc_note_copy(void *to, const void *from, size_t size) {
  if (has_pattern_byte(to, size))
    scc_note_copied_pattern((uintptr_t)to, (uintptr_t)from, size);
}

// Such as a z_stream or an iovec, which leads to the buffer that is really written.
static void expose_pointees(uintptr_t start, uintptr_t end) {
  const uintptr_t largest = 256, nearby_stack = 1 << 20, sp = SCC_CALLER().sp;
  if (end - start > largest || start % sizeof start ||
      !(scc_in_slabs(start) || start - sp < nearby_stack || scc_is_detached(start)))
    return;
  for (const uintptr_t *word = (const uintptr_t *)start; (uintptr_t)(word + 1) <= end; word++) {
    // The shadow is only asked about what may well be an address.
    bool is_plausible =
        *word - SCC_SLABS_ADDRESS < SCC_ADDRESS_LIMIT - SCC_SLABS_ADDRESS || scc_is_detached(*word);
    int64_t entry = is_plausible ? scc_entry(*word) : SCC_UNFILLED;
    if (scc_is_end(entry))
      scc_raise_exposure((uintptr_t)entry, SCC_EXPOSED);
  }
}

void __scc_expose(const void *p, int is_to_libc) {
  const uintptr_t address = (uintptr_t)p;
  if (address - SCC_PAGE >= SCC_ADDRESS_LIMIT - SCC_PAGE)
    return;
  const bool is_start = address % SCC_GRANULE == 0 && scc_entry(address - 1) != scc_entry(address);
  scc_raise_exposure(scc_end_of_object_at(address),
                     is_to_libc && is_start ? SCC_FROM_ITS_START : SCC_EXPOSED);
  const int64_t entry = scc_entry(address);
  if (!is_to_libc && scc_is_end(entry))
    expose_pointees(address, (uintptr_t)entry);
}
