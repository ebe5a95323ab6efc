// What a report says about where an unwritten value comes from.
#ifndef SCC_UNWRITTEN_H
#define SCC_UNWRITTEN_H

#include "shared/object.h"

enum scc_origin_kind {
  SCC_FROM_UNKNOWN,
  SCC_FROM_LOCAL,
  SCC_FROM_VARIABLE, // a local that has no memory
  SCC_FROM_BLOCK,
  SCC_FROM_DESTRUCTOR,
  SCC_FROM_POISONING, // by __msan_poison and its kin
};

enum { SCC_MOST_STORES = 16 };

struct scc_unwritten {
  enum scc_origin_kind kind;
  const char *name, *function, *member; // each may be null
  size_t size, offset;                  // of the object, and in it; SIZE_MAX if not known
  size_t length;                        // of the unwritten bytes at `offset`; 0 if not known
  uintptr_t pc;                         // that declared, destroyed or poisoned it, or 0
  scc_stack_id allocated_at;
  size_t store_count;
  scc_stack_id stored_at[SCC_MOST_STORES]; // the latest first
};

#endif
