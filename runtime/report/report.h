// The line between finding an error and explaining it.
#ifndef SCC_REPORT_H
#define SCC_REPORT_H

#include "base/frame.h"
#include "shared/object.h"

enum scc_error {
#define SCC_KIND(value, ...) value,
#include "kinds.def"
};

enum scc_action { SCC_NO_ACTION, SCC_READING, SCC_WRITING, SCC_FREEING, SCC_ESCAPING, SCC_CALLING };

struct scc_unwritten;

struct scc_report {
  enum scc_error error;
  enum scc_action action;
  struct scc_frame site; // for a signal, pc is the faulting instruction itself
  const char *function;  // the library function or deallocator that the site calls, or null
  uintptr_t address;     // where the access starts; it may begin inside the object
  size_t size;
  uintptr_t other;
  size_t other_size;
  int signal;
  struct scc_object object;    // where the pointer came from, else the nearest; may be no object
  struct scc_object neighbour; // another object that the access landed in; may be no object
  bool jumped;                 // only the rule that detect_jumps=0 turns off objects to it
  bool may_dangle;             // the pointer may be to a returned local, whose place `object` took
  bool by_library;             // the site is in unchecked code, which called an interceptor
  scc_stack_id bound_at;       // where a C++ reference was bound to the bad address
  const struct scc_unwritten *unwritten;
};

static inline bool scc_lands_in_freed_neighbour(const struct scc_report *report) {
  const struct scc_object *neighbour = &report->neighbour;
  return report->error == SCC_OVERFLOW && neighbour->kind == SCC_HEAP &&
         neighbour->state == SCC_FREED && scc_contains(neighbour, report->address);
}

// Prints the report and ends the process. Returns only if the report is suppressed, or the
// program is to go on, and then leaves errno as it was. The caller holds no lock of the runtime, and
// has saved the vector registers if it needs them.
void scc_report(const struct scc_report *report);

#endif
