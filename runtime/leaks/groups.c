#include "groups.h"

// The block's group, or the unused one where it would go.
static struct scc_leak_group *place_for(struct scc_leak_groups *groups,
                                        const struct scc_counted_block *block) {
  const size_t places = sizeof groups->by_hash / sizeof *groups->by_hash;
  for (size_t index = block->allocated_at * 0x9e3779b97f4a7c15 >> 32;; index++) {
    struct scc_leak_group *group = &groups->by_hash[index % places];
    if (!group->count ||
        (group->stack == block->allocated_at && group->is_direct == (block->reach == SCC_LEAKED)))
      return group;
  }
}

const struct scc_leak_group *scc_group_of(struct scc_leak_groups *groups,
                                          const struct scc_counted_block *block) {
  const struct scc_leak_group *group = block->reach == SCC_REACHABLE ? 0 : place_for(groups, block);
  return group && group->count ? group : 0;
}

static bool goes_before(const struct scc_leak_group *a, const struct scc_leak_group *b) {
  return a->is_direct != b->is_direct ? a->is_direct : a->bytes > b->bytes;
}

// qsort may allocate.
static void sort(struct scc_leak_group **groups, size_t count) {
  for (size_t i = 1; i < count; i++) {
    struct scc_leak_group *group = groups[i];
    size_t j = i;
    for (; j && goes_before(group, groups[j - 1]); j--)
      groups[j] = groups[j - 1];
    groups[j] = group;
  }
}

void scc_group_leaks(const struct scc_census *census, struct scc_leak_groups *groups) {
  while (groups->count)
    groups->sorted[--groups->count]->count = 0;
  for (const struct scc_counted_block *block = census->blocks;
       block < census->blocks + census->count; block++) {
    struct scc_leak_group *group = block->reach == SCC_REACHABLE ? 0 : place_for(groups, block);
    if (!group || (!group->count && groups->count == SCC_MOST_GROUPS))
      continue;
    if (!group->count) {
      *group = (struct scc_leak_group){
          block->allocated_at, block->allocator, block->reach == SCC_LEAKED, false, 0, 0};
      groups->sorted[groups->count++] = group;
    }
    group->bytes += block->size;
    group->count++;
  }
  sort(groups->sorted, groups->count);
}
