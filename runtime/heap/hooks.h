// Functions that a program wants called for each allocation and each free, as libFuzzer does to
// count them.
#ifndef SCC_HOOKS_H
#define SCC_HOOKS_H

#include <stdbool.h>
#include <stddef.h>

struct scc_heap_hooks {
  void (*on_malloc)(const volatile void *p, size_t size);
  void (*on_free)(const volatile void *p);
  int (*ignores_free)(const volatile void *p); // nonzero leaves the block allocated
};

// Any of them may be null. Returns how many sets there are, or 0 if there is no room for this one.
int scc_add_heap_hooks(struct scc_heap_hooks hooks);

// While this is 0, the heap keeps to its fast paths.
extern __attribute__((visibility("hidden"))) int scc_heap_hook_count;

void scc_run_malloc_hooks(const void *p, size_t size);

// False if the block is to stay.
bool scc_run_free_hooks(const void *p);

#endif
