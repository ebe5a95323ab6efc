#include "groups.h"

#include <string.h>

typedef bool ordering(const void *a, const void *b);

struct sorting {
  char *items;
  size_t size;
  ordering *goes_before;
};

static void swap_items(const struct sorting *s, size_t i, size_t j) {
  char saved[s->size];
  memcpy(saved, s->items + i * s->size, s->size);
  memcpy(s->items + i * s->size, s->items + j * s->size, s->size);
  memcpy(s->items + j * s->size, saved, s->size);
}

static void sift_down(const struct sorting *s, size_t parent, size_t count) {
  for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
    const char *left = s->items + child * s->size;
    child += child + 1 < count && s->goes_before(left, left + s->size);
    if (!s->goes_before(s->items + parent * s->size, s->items + child * s->size))
      return;
    swap_items(s, parent, child);
  }
}

// A heap sort, since qsort may allocate.
static void sort(void *items, size_t count, size_t size, ordering *goes_before) {
  const struct sorting s = {items, size, goes_before};
  for (size_t parent = count / 2; parent--;)
    sift_down(&s, parent, count);
  while (count-- > 1) {
    swap_items(&s, 0, count);
    sift_down(&s, 0, count);
  }
}

static bool block_goes_before(const void *one, const void *other) {
  const struct scc_counted_block *a = one, *b = other;
  return a->reach != b->reach                 ? a->reach < b->reach
         : a->allocated_at != b->allocated_at ? a->allocated_at < b->allocated_at
                                              : a->start < b->start;
}

static bool group_goes_before(const void *one, const void *other) {
  const struct scc_leak_group *a = one, *b = other;
  bool is_direct = a->blocks->reach == SCC_LEAKED;
  return is_direct != (b->blocks->reach == SCC_LEAKED) ? is_direct
         : a->bytes != b->bytes                        ? a->bytes > b->bytes
                                                       : a->blocks < b->blocks;
}

struct scc_leak_groups scc_group_leaks(struct scc_census *census) {
  _Static_assert(sizeof(struct scc_leak_group) <= SCC_SPARE_PER_BLOCK, "each block may be a group");
  size_t leaked = 0;
  for (size_t i = 0; i < census->count; i++)
    if (census->blocks[i].reach != SCC_REACHABLE)
      census->blocks[leaked++] = census->blocks[i];
  census->count = leaked;
  sort(census->blocks, leaked, sizeof *census->blocks, block_goes_before);

  struct scc_leak_groups groups = {census->spare, 0};
  for (const struct scc_counted_block *b = census->blocks; b < census->blocks + leaked; b++) {
    if (b == census->blocks || b->reach != b[-1].reach || b->allocated_at != b[-1].allocated_at)
      groups.all[groups.count++] = (struct scc_leak_group){.blocks = b};
    groups.all[groups.count - 1].count++;
    groups.all[groups.count - 1].bytes += b->size;
  }
  sort(groups.all, groups.count, sizeof *groups.all, group_goes_before);
  return groups;
}
