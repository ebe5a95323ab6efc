#include "ledger.h"

#include "base/sys.h"
#include "shared/metadata.h"

enum { REGION_SHIFT = 26, REGION = 1 << REGION_SHIFT, WORD = 64, EXPOSURE_BITS = 2 };

// For one region of the address space. Only what is set takes memory.
struct scc_ledger_page {
  uint64_t receipts[REGION / WORD];
  // At the granule of an object's end: a hash of its maker, above SCC_EXPOSED less its exposure.
  uint32_t exposures[REGION / SCC_GRANULE];
};

static inline struct scc_ledger_page *page_for(uintptr_t address, bool creates) {
  struct scc_ledger_page **page = &scc_unwritten.pages[address % SCC_ADDRESS_LIMIT >> REGION_SHIFT];
  return *page || !creates ? *page : scc_allocate_once((void **)page, sizeof **page);
}

// The bits of `address`'s word for the bytes from there up to `end`.
static inline uint64_t mask_for(uintptr_t address, uintptr_t end) {
  return UINT64_MAX >> (WORD - scc_min(end - address, WORD)) << address % WORD;
}

static inline uintptr_t next_word(uintptr_t address) { return (address | (WORD - 1)) + 1; }

void scc_set_receipts(uintptr_t start, size_t size, bool are_there) {
  for (uintptr_t at = start, end = start + size; at < end; at = next_word(at)) {
    struct scc_ledger_page *page = page_for(at, are_there);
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

bool scc_has_receipt(uintptr_t start, size_t size) {
  for (uintptr_t at = start, end = start + size; at < end; at = next_word(at)) {
    const struct scc_ledger_page *page = page_for(at, false);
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
    const struct scc_ledger_page *page = page_for(at, false);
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
    uint64_t *word = &page_for(at, true)->receipts[at % REGION / WORD];
    uint64_t bits = read_receipts(from + offset, length) << at % WORD;
    uint64_t changed = (*word ^ bits) & mask_for(at, at + length);
    if (changed)
      __atomic_fetch_xor(word, changed, __ATOMIC_RELAXED);
  }
}

static inline uint32_t *exposure_at(uintptr_t end, bool creates) {
  struct scc_ledger_page *page = page_for(end, creates);
  return page ? &page->exposures[end % REGION / SCC_GRANULE] : 0;
}

static uint32_t maker_of(const struct scc_object *object) {
  uint64_t maker = object->kind == SCC_STACK ? object->owner : object->allocated_at;
  return (uint32_t)((maker + object->size) * 0x9e3779b97f4a7c15 >> (32 + EXPOSURE_BITS));
}

void scc_note_pristine(const struct scc_object *object) {
  *exposure_at(scc_end_of(object), true) = maker_of(object) << EXPOSURE_BITS | SCC_EXPOSED;
}

static enum scc_exposure decode(uint32_t word) { return SCC_EXPOSED - word % (1 << EXPOSURE_BITS); }

void scc_raise_exposure(uintptr_t end, enum scc_exposure exposure) {
  uint32_t *word = exposure_at(end, false);
  if (word && decode(*word) < exposure)
    *word = *word >> EXPOSURE_BITS << EXPOSURE_BITS | (SCC_EXPOSED - exposure);
}

enum scc_exposure scc_exposure_of(const struct scc_object *object) {
  const uint32_t *word = scc_is_live(object) ? exposure_at(scc_end_of(object), false) : 0;
  return word && *word >> EXPOSURE_BITS == maker_of(object) ? decode(*word) : SCC_EXPOSED;
}

bool scc_is_surely_exposed(uintptr_t end) {
  const uint32_t *word = exposure_at(end, false);
  return !word || decode(*word) == SCC_EXPOSED;
}
