// What -fscc-uninitialized knows beside the pattern itself. None of it takes a lock.
//
// Any value is legal, so a store of one that looks like the pattern leaves a *receipt* for each byte.
// Code built without the flag leaves none, and matches a byte by chance once in 256 times. So an object
// also has an *exposure*, which says who may have written it.
#ifndef SCC_LEDGER_H
#define SCC_LEDGER_H

#include "shared/object.h"

#include <scc/abi.h>

void scc_set_receipts(uintptr_t start, size_t size, bool are_there);
bool scc_has_receipt(uintptr_t start, size_t size);
// The ranges may overlap.
void scc_copy_receipts(uintptr_t to, uintptr_t from, size_t size);

enum scc_exposure {
  SCC_PRISTINE,       // only to code that leaves receipts
  SCC_FROM_ITS_START, // also to libc, which writes on from the start without skipping
  SCC_EXPOSED,        // to anyone; or else it was never filled
};

// An object is known by its end, which its entries give. So that its memory's next owner does not inherit
// the exposure, that is stored together with the object's maker.
void scc_note_pristine(const struct scc_object *object);
void scc_raise_exposure(uintptr_t end, enum scc_exposure exposure);
enum scc_exposure scc_exposure_of(const struct scc_object *object);
// A quick test that errs towards false.
bool scc_is_surely_exposed(uintptr_t end);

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

#endif
