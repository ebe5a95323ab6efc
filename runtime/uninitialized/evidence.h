// Decides whether memory that looks like the pattern was never written. It says so only where chance
// would have had to match at least four bytes, or where nobody could have written without a receipt.
#ifndef SCC_EVIDENCE_H
#define SCC_EVIDENCE_H

#include "shared/object.h"

// The innermost object, without waiting.
struct scc_object scc_object_at(uintptr_t address);

// As __scc_source_at.
uint64_t scc_source_of_load(uintptr_t address, size_t size_and_facts, const char *member);

// Makes a source (see <scc/abi.h>) for a value that was loaded from `address`.
uint64_t scc_make_source(uintptr_t address, const struct scc_object *object, const char *member,
                         bool is_beyond_doubt);

#endif
