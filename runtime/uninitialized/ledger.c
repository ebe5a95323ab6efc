#include "ledger.h"

enum { REGION = SCC_REGION, WORD = 64 };

// The bits of `address`'s word for the bytes from there up to `end`.
static inline uint64_t mask_for(uintptr_t address, uintptr_t end) {
  return UINT64_MAX >> (WORD - scc_min(end - address, WORD)) << address % WORD;
}

static inline uintptr_t next_word(uintptr_t address) { return (address | (WORD - 1)) + 1; }

void scc_set_many_receipts(uintptr_t start, size_t size, bool are_there) {
  for (uintptr_t at = start, end = start + size; at < end; at = next_word(at)) {
    struct scc_ledger_page *page = scc_ledger_page(at, are_there);
    if (!page) {
      at |= REGION - 1;
      continue;
    }
    uint64_t *word = &page->receipts[at % REGION / WORD], mask = mask_for(at, end);
    if (are_there && ~*word & mask)
      __atomic_fetch_or(word, mask, __ATOMIC_RELAXED);
    else if (!are_there && *word & mask)
      __atomic_fetch_and(word, ~mask, __ATOMIC_RELAXED);
  }
}

bool scc_search_receipts(uintptr_t start, size_t size) {
  for (uintptr_t at = start, end = start + size; at < end; at = next_word(at)) {
    const struct scc_ledger_page *page = scc_ledger_page(at, false);
    if (!page)
      at |= REGION - 1;
    else if (page->receipts[at % REGION / WORD] & mask_for(at, end))
      return true;
  }
  return false;
}

// Of at most WORD bytes.
static uint64_t read_receipts(uintptr_t start, size_t size) {
  uint64_t bits = 0;
  for (uintptr_t at = start; at < start + size; at = next_word(at)) {
    const struct scc_ledger_page *page = scc_ledger_page(at, false);
    uint64_t word = page ? page->receipts[at % REGION / WORD] & mask_for(at, start + size) : 0;
    bits |= word >> at % WORD << (at - start);
  }
  return bits;
}

void scc_copy_receipts(uintptr_t to, uintptr_t from, size_t size) {
  if (!scc_has_receipt(from, size)) {
    scc_set_receipts(to, size, false);
    return;
  }
  // One word of the destination at a time, in the direction that memmove would take.
  const bool backwards = to - from < size;
  for (size_t done = 0, length; done < size; done += length) {
    size_t left = size - done;
    length = scc_min(left, backwards ? (to + left - 1) % WORD + 1 : WORD - (to + done) % WORD);
    uintptr_t offset = backwards ? left - length : done, at = to + offset;
    uint64_t *word = &scc_ledger_page(at, true)->receipts[at % REGION / WORD];
    uint64_t bits = read_receipts(from + offset, length) << at % WORD;
    uint64_t changed = (*word ^ bits) & mask_for(at, at + length);
    if (changed)
      __atomic_fetch_xor(word, changed, __ATOMIC_RELAXED);
  }
}

enum scc_exposure scc_exposure_of(const struct scc_object *object) {
  const uint32_t *word = scc_is_live(object) ? scc_exposure_word(scc_end_of(object), false) : 0;
  uint64_t maker = object->kind == SCC_STACK ? object->tag_site : object->allocated_at;
  return word && *word >> SCC_EXPOSURE_BITS == scc_hash_maker(maker, object->size)
             ? scc_likely_exposure(scc_end_of(object))
             : SCC_EXPOSED;
}
