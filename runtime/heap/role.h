// Whether our heap serves the process, or forwards each call to another allocator.
//
// Blocks cross between a program and its libraries: the program frees what strdup made, and getline
// grows what the program allocated. So our malloc can serve only if it is everyone's malloc.
#ifndef SCC_ROLE_H
#define SCC_ROLE_H

#include "base/sys.h"

struct scc_next_allocator {
  void *(*malloc)(size_t);
  void *(*calloc)(size_t, size_t);
  void *(*realloc)(void *, size_t);
  void *(*memalign)(size_t, size_t);
  void (*free)(void *);
  size_t (*malloc_usable_size)(void *);
};

// The allocator that the process would use without us: glibc's, as a rule.
const struct scc_next_allocator *scc_next_allocator(void);

// Whether `p` is none of ours, and may well be that allocator's.
bool scc_is_next_allocators(const void *p);

enum scc_heap_role { SCC_UNDECIDED, SCC_SERVING, SCC_FORWARDING };
extern enum scc_heap_role scc_heap_role;
bool scc_decide_heap_role(void);

// False if the program has a malloc of its own, or hides ours from its libraries.
static inline bool scc_heap_serves(void) {
  return SCC_LIKELY(scc_heap_role == SCC_SERVING) || scc_decide_heap_role();
}

// Whether the loader binds the libraries' references to `name` to this definition.
bool scc_libraries_see(const char *name, const void *definition);

// Defined beside malloc: whether the linker chose our definitions.
bool scc_malloc_is_ours(void);

// Defined beside operator new: whether it and delete are ours in all their forms.
bool scc_new_is_ours(void);

// Says if heap blocks go unchecked, and under verbosity=1 whose malloc the process has.
void scc_announce_heap(void);

// Offers the heap's services to the core.
void scc_attach_heap(void);

#endif
