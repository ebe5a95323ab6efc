// Leaked blocks, grouped by the stack that allocated them.
#ifndef SCC_GROUPS_H
#define SCC_GROUPS_H

#include "census.h"

enum { SCC_MOST_GROUPS = 4096 };

struct scc_leak_group {
  scc_stack_id stack;
  uint8_t allocator; // enum scc_allocator
  bool is_direct;    // no other leaked block points to its blocks
  bool is_suppressed;
  size_t bytes, count;
};

struct scc_leak_groups {
  size_t count;
  struct scc_leak_group *sorted[SCC_MOST_GROUPS]; // direct leaks first, and then the largest
  struct scc_leak_group by_hash[2 * SCC_MOST_GROUPS];
};

// Blocks from any further stacks are left out.
void scc_group_leaks(const struct scc_census *census, struct scc_leak_groups *groups);

// Null for a block that is reachable, or was left out.
const struct scc_leak_group *scc_group_of(struct scc_leak_groups *groups,
                                          const struct scc_counted_block *block);

#endif
