// Where the calls of one intercepted function go. A program calls few of them, so each is looked up at its
// first call.
#ifndef SCC_ROUTE_H
#define SCC_ROUTE_H

#include "base/sys.h"

struct scc_route {
  void *target;       // where the stub jumps to, or null to have that decided
  void *next;         // where a call goes that needs no check; null until it has been looked up
  void *libc;         // libc's definition
  void *plt;          // the address that stands for the function in a host that is no PIE, or null
  bool leads_to_libc; // and not to another library's function of this name
  char name[];
};

#define SCC_HIDDEN __attribute__((visibility("hidden")))
#define SCC_INTERCEPTED(name) SCC_HIDDEN extern struct scc_route __scc_route_##name;
#include <intercepted.def>

// These may run before the module has been relocated.
void scc_look_up_route(struct scc_route *route);
// Decides the stub's target, and returns it.
void *scc_open_route(struct scc_route *route);

static inline void *scc_libc_behind(struct scc_route *route) {
  if (SCC_UNLIKELY(!__atomic_load_n(&route->next, __ATOMIC_ACQUIRE)))
    scc_look_up_route(route);
  return route->libc;
}

// Lets a fuzzing engine that is in the process hear of every comparison.
void scc_route_comparisons_to_engine(void);

#endif
