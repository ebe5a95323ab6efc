// Sorts the live blocks into the reachable and the leaked, by a conservative scan.
#ifndef SCC_CENSUS_H
#define SCC_CENSUS_H

#include "shared/object.h"

enum scc_reach { SCC_LEAKED, SCC_LEAKED_INDIRECTLY, SCC_REACHABLE };

struct scc_counted_block {
  uintptr_t start;
  size_t size;
  scc_stack_id allocated_at;
  uint8_t reach;     // enum scc_reach
  uint8_t allocator; // enum scc_allocator
  bool is_excused;   // it may leak, or be held only by pointers that lie outside it
};

struct scc_census {
  struct scc_counted_block *blocks; // in address order
  size_t count;
  size_t mapped_size;
};

// False if some thread could not be stopped, and then nothing is known.
bool scc_take_census(struct scc_census *census);
void scc_drop_census(const struct scc_census *census);

#endif
