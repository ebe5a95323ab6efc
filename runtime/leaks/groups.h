// Leaked blocks, grouped by the stack that allocated them.
#ifndef SCC_GROUPS_H
#define SCC_GROUPS_H

#include "census.h"

struct scc_leak_group {
  const struct scc_counted_block *blocks; // which have one stack and one reach
  size_t count, bytes;
};

struct scc_leak_groups {
  struct scc_leak_group *all; // direct leaks first, and then the largest
  size_t count;
};

// Reorders the census's blocks, and uses its spare room.
struct scc_leak_groups scc_group_leaks(struct scc_census *census);

#endif
