#include "hooks.h"

// The five that ASan lets a program install, and the one that it may define.
enum { MOST_HOOKS = 6 };

static struct scc_heap_hooks all[MOST_HOOKS];
int scc_heap_hook_count;

int scc_add_heap_hooks(struct scc_heap_hooks hooks) {
  if (scc_heap_hook_count == MOST_HOOKS)
    return 0;
  all[scc_heap_hook_count] = hooks;
  return __atomic_add_fetch(&scc_heap_hook_count, 1, __ATOMIC_RELEASE);
}

void scc_run_malloc_hooks(const void *p, size_t size) {
  for (int i = 0; i < scc_heap_hook_count; i++)
    if (all[i].on_malloc)
      all[i].on_malloc(p, size);
}

bool scc_run_free_hooks(const void *p) {
  for (int i = 0; i < scc_heap_hook_count; i++)
    if (all[i].ignores_free && all[i].ignores_free(p))
      return false;
  for (int i = 0; i < scc_heap_hook_count; i++)
    if (all[i].on_free)
      all[i].on_free(p);
  return true;
}
