// Decides whether memory that looks like the pattern was never written. It says so only where chance
// would have had to match at least four bytes, or where nobody could have written without a receipt.
#ifndef SCC_EVIDENCE_H
#define SCC_EVIDENCE_H

#include "shared/object.h"
#include "shared/shadow.h"

// The innermost object, without waiting.
struct scc_object scc_object_at(uintptr_t address);

// 0 if there is none.
static inline uintptr_t scc_end_of_object_at(uintptr_t address) {
  const int64_t entry = scc_entry(address);
  if (SCC_LIKELY(entry > SCC_LAST_CODE))
    return entry == SCC_UNKNOWN ? 0 : (uintptr_t)entry;
  const struct scc_object object = scc_object_at(address);
  return scc_end_of(&object);
}

// Whether the rest of the words around a small value, up to `end`, hold the pattern.
bool scc_is_word_unwritten(uintptr_t address, size_t size, uintptr_t end);

// As __scc_source_at.
uint64_t scc_source_of_load(uintptr_t address, size_t size_and_facts, const char *member);

// Makes a source (see <scc/abi.h>) for a value that was loaded from `address`.
uint64_t scc_make_source(uintptr_t address, const struct scc_object *object, const char *member);

#endif
