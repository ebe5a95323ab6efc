#include "joinable.h"

#include "objects/registry.h"

struct scc_node *scc_joinable_threads;

void scc_set_joinable(uintptr_t thread, bool is_joinable) {
  static void *spares;
  if (!scc_control.options.detect_leaks || !scc_lock_registry())
    return;
  struct scc_node *node = scc_tree_find(scc_joinable_threads, thread);
  if (is_joinable && !node) {
    node = scc_take_spare(&spares, sizeof *node);
    *node = (struct scc_node){.low = thread, .high = thread + 1};
    scc_tree_insert(&scc_joinable_threads, node);
  } else if (!is_joinable && node) {
    scc_tree_remove(&scc_joinable_threads, node);
    scc_give_spare(&spares, node);
  }
  scc_unlock_registry();
}
