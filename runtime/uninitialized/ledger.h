// What -fscc-uninitialized knows beside the pattern itself. None of it takes a lock.
//
// Any value is legal, so a store of one that looks like the pattern leaves a *receipt* for each byte.
// Code built without the flag leaves none, and matches a byte by chance once in 256 times. So an object
// also has an *exposure*, which says who may have written it.
#ifndef SCC_LEDGER_H
#define SCC_LEDGER_H

#include "base/sys.h"
#include "shared/metadata.h"
#include "shared/object.h"

#include <scc/abi.h>

enum scc_exposure {
  SCC_PRISTINE,       // only to code that leaves receipts
  SCC_FROM_ITS_START, // also to libc, which writes on from the start without skipping
  SCC_EXPOSED,        // to anyone; or else it was never filled
};

enum { SCC_REGION_SHIFT = 26, SCC_REGION = 1 << SCC_REGION_SHIFT, SCC_EXPOSURE_BITS = 2 };

// For one region of the address space. Only what is set takes memory.
struct scc_ledger_page {
  uint64_t receipts[SCC_REGION / 64];
  // At the granule of an object's end, which its entries give: SCC_EXPOSED less its exposure. Above that
  // is a hash of its maker, so that the next owner of the memory does not inherit it.
  uint32_t exposures[SCC_REGION / SCC_GRANULE];
};

enum { SCC_ORIGIN_BITS = 10, SCC_HANDOVER_BITS = 6 };

struct scc_unwritten_state {
  uintptr_t passed_to, returned_from; // complemented
  // A whole word of the pattern has receipts, which a copy by other code would leave behind.
  bool has_legal_pattern;
  // The latest loads of unwritten memory. A source holds an index into these.
  _Alignas(64) _Atomic size_t origin_count;
  struct scc_origin {
    uintptr_t address;
    const char *member;
    struct scc_object object;
  } origins[1 << SCC_ORIGIN_BITS];
  // By a hash of the thread: for arguments, and for a result.
  struct scc_handover {
    uintptr_t thread;
    const void *function;
    uint64_t sources[SCC_MOST_PASSED_SOURCES];
  } handovers[1 << SCC_HANDOVER_BITS][2];
  struct scc_ledger_page *pages[];
};

#define scc_unwritten (*(struct scc_unwritten_state *)SCC_PASSED_TO_ADDRESS)

_Static_assert(SCC_PASSED_TO_ADDRESS + offsetof(struct scc_unwritten_state, returned_from) ==
                   SCC_RETURNED_FROM_ADDRESS,
               "compiled code reads it");

static inline uint8_t scc_pattern_byte(uintptr_t address) {
  return (uint8_t)(SCC_PATTERN >> address % 4 * 8);
}

static inline struct scc_ledger_page *scc_ledger_page(uintptr_t address, bool creates) {
  struct scc_ledger_page **page =
      &scc_unwritten.pages[address % SCC_ADDRESS_LIMIT >> SCC_REGION_SHIFT];
  return SCC_LIKELY(*page) || !creates ? *page : scc_allocate_once((void **)page, sizeof **page);
}

bool scc_search_receipts(uintptr_t start, size_t size);
void scc_set_many_receipts(uintptr_t start, size_t size, bool are_there);
// The ranges may overlap.
void scc_copy_receipts(uintptr_t to, uintptr_t from, size_t size);

// Most words of receipts are empty, and most ranges are within two of them.
static inline bool scc_has_receipt(uintptr_t start, size_t size) {
  const struct scc_ledger_page *page = scc_ledger_page(start, false);
  const size_t first = start % SCC_REGION, last = first + size - 1;
  if (size - 1 < 64 && last < SCC_REGION &&
      (!page || !(page->receipts[first / 64] | page->receipts[last / 64])))
    return false;
  return scc_search_receipts(start, size);
}

static inline void scc_set_receipts(uintptr_t start, size_t size, bool are_there) {
  if (are_there || scc_has_receipt(start, size))
    scc_set_many_receipts(start, size, are_there);
}

static inline uint32_t *scc_exposure_word(uintptr_t end, bool creates) {
  struct scc_ledger_page *page = scc_ledger_page(end, creates);
  return page ? &page->exposures[end % SCC_REGION / SCC_GRANULE] : 0;
}

// A block's maker is its stack, and a local's its tag's address.
static inline uint32_t scc_hash_maker(uint64_t maker, size_t size) {
  return (uint32_t)((maker + size) * 0x9e3779b97f4a7c15 >> (32 + SCC_EXPOSURE_BITS));
}

static inline void scc_note_pristine(uintptr_t start, size_t size, uint64_t maker) {
  *scc_exposure_word(start + size, true) =
      scc_hash_maker(maker, size) << SCC_EXPOSURE_BITS | SCC_EXPOSED;
}

// That of the last object with this end to be filled.
static inline enum scc_exposure scc_likely_exposure(uintptr_t end) {
  const uint32_t *word = scc_exposure_word(end, false);
  return word ? SCC_EXPOSED - *word % (1 << SCC_EXPOSURE_BITS) : SCC_EXPOSED;
}

static inline bool scc_is_surely_exposed(uintptr_t end) {
  return scc_likely_exposure(end) == SCC_EXPOSED;
}

static inline void scc_raise_exposure(uintptr_t end, enum scc_exposure exposure) {
  uint32_t *word = scc_exposure_word(end, false);
  if (word && scc_likely_exposure(end) < exposure)
    *word = *word >> SCC_EXPOSURE_BITS << SCC_EXPOSURE_BITS | (SCC_EXPOSED - exposure);
}

enum scc_exposure scc_exposure_of(const struct scc_object *object);

#endif
