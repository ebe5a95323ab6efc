// An ordered set of address ranges that do not overlap. It is a treap whose priorities are hashes
// of the addresses, so a node needs no room for balancing.
#ifndef SCC_TREE_H
#define SCC_TREE_H

#include <stdint.h>

struct scc_node {
  struct scc_node *left, *right;
  uintptr_t low, high; // low < high; `high` may change in place
};

// The lowest node that ends above `address`, or null. While the tree is being changed the answer may
// be wrong, but it is a node.
struct scc_node *scc_tree_from(struct scc_node *root, uintptr_t address);

// The highest node that ends at or below `address`, or null.
struct scc_node *scc_tree_before(struct scc_node *root, uintptr_t address);

static inline struct scc_node *scc_tree_overlap(struct scc_node *root, uintptr_t low,
                                                uintptr_t high) {
  struct scc_node *node = scc_tree_from(root, low);
  return node && node->low < high ? node : 0;
}

static inline struct scc_node *scc_tree_find(struct scc_node *root, uintptr_t address) {
  return scc_tree_overlap(root, address, address + 1);
}

void scc_tree_insert(struct scc_node **root, struct scc_node *node);
void scc_tree_remove(struct scc_node **root, const struct scc_node *node);

#endif
