// Sorts the live blocks into the reachable and the leaked, by a conservative scan.
#ifndef SCC_CENSUS_H
#define SCC_CENSUS_H

#include "base/frame.h"
#include "shared/object.h"

enum scc_reach {
  SCC_LEAKED,            // nothing points to it
  SCC_LEAKED_IN_CYCLE,   // only other leaked blocks do
  SCC_LEAKED_WITH_OWNER, // and one that nothing points to leads there
  SCC_REACHABLE,
};

struct scc_counted_block {
  uintptr_t start;
  size_t size;
  scc_stack_id allocated_at;
  uint8_t reach;     // enum scc_reach
  uint8_t allocator; // enum scc_allocator
  bool is_excused;   // it may leak, or be held by a pointer that lies far outside it
  bool is_biased;    // it may be held by a pointer that lies less than its size before it
};

enum { SCC_SPARE_PER_BLOCK = 24 };

struct scc_census {
  struct scc_counted_block *blocks; // in address order
  size_t count;
  void *spare;
  size_t mapped_size;
};

// The calling thread's stack counts from `site` up. False if some thread could not be stopped, and then
// nothing is known.
bool scc_take_census(struct scc_census *census, const struct scc_frame *site);
void scc_drop_census(const struct scc_census *census);

#endif
