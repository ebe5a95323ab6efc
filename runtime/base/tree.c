#include "tree.h"

#include "assertions.h"

#include <stdbool.h>

static uint64_t priority(const struct scc_node *node) {
  uint64_t hash = node->low * 0x9e3779b97f4a7c15;
  return (hash ^ (hash >> 32)) * 0xd6e8feb86659fd93;
}

// No real tree is this deep, but a reader that has followed a recycled node may go round in circles.
enum { MOST_STEPS = 256 };

struct scc_node *scc_tree_from(struct scc_node *root, uintptr_t address) {
  struct scc_node *best = 0;
  for (int steps = 0; root && steps < MOST_STEPS; steps++) {
    if (root->high <= address) {
      root = __atomic_load_n(&root->right, __ATOMIC_RELAXED);
    } else if (root->low <= address) {
      return root;
    } else {
      best = root;
      root = __atomic_load_n(&root->left, __ATOMIC_RELAXED);
    }
  }
  return best;
}

struct scc_node *scc_tree_before(struct scc_node *root, uintptr_t address) {
  struct scc_node *best = 0;
  for (int steps = 0; root && steps < MOST_STEPS; steps++) {
    const bool is_before = root->high <= address;
    best = is_before ? root : best;
    root = __atomic_load_n(is_before ? &root->right : &root->left, __ATOMIC_RELAXED);
  }
  return best;
}

static struct scc_node **child_towards(struct scc_node *parent, const struct scc_node *node) {
  return node->low < parent->low ? &parent->left : &parent->right;
}

void scc_tree_insert(struct scc_node **root, struct scc_node *node) {
  SCC_ASSERT(node->low < node->high && !scc_tree_overlap(*root, node->low, node->high));
  while (*root && priority(*root) > priority(node))
    root = child_towards(*root, node);
  struct scc_node **below = &node->left, **above = &node->right;
  for (struct scc_node *rest = *root; rest;) {
    if (rest->low < node->low) {
      *below = rest;
      below = &rest->right;
      rest = *below;
    } else {
      *above = rest;
      above = &rest->left;
      rest = *above;
    }
  }
  *below = *above = 0;
  *root = node;
}

void scc_tree_remove(struct scc_node **root, const struct scc_node *node) {
  SCC_ASSERT(scc_tree_find(*root, node->low) == node);
  while (*root != node)
    root = child_towards(*root, node);
  struct scc_node *below = node->left, *above = node->right;
  while (below && above) {
    if (priority(below) > priority(above)) {
      *root = below;
      root = &below->right;
      below = *root;
    } else {
      *root = above;
      root = &above->left;
      above = *root;
    }
  }
  *root = below ? below : above;
}
