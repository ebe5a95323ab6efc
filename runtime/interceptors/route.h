// Where the calls of one intercepted function go.
#ifndef SCC_ROUTE_H
#define SCC_ROUTE_H

#include "base/sys.h"

struct scc_route {
  void *target; // where the stub jumps to; null until the function has been looked up
  void *libc;   // libc's definition
  void *next;   // where a call goes that needs no check
  void *plt;    // the address that stands for the function in a host that is no PIE, or null
  char name[24];
};

#define SCC_INTERCEPTED(name) SCC_HIDDEN extern struct scc_route scc_route_##name;
#define SCC_HIDDEN __attribute__((visibility("hidden")))
#include <scc/intercepted.def>

// The stub's target, when it has none yet. This may run before the module has been relocated.
void *scc_open_route(struct scc_route *route);

// Lets a fuzzing engine that is in the process hear of every comparison.
void scc_route_comparisons_to_engine(void);

#endif
