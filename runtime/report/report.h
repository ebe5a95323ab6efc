// The line between finding an error and explaining it.
#ifndef SCC_REPORT_H
#define SCC_REPORT_H

#include "base/frame.h"
#include "shared/object.h"

enum scc_error {
  SCC_OVERFLOW, // named after object.kind: heap-buffer-overflow, intra-object-overflow, ...
  SCC_DEAD_USE, // named after object.kind and .state: heap-use-after-free, use-after-poison, ...
  SCC_DOUBLE_FREE,
  SCC_BAD_FREE,
  SCC_ALLOC_DEALLOC_MISMATCH,
  SCC_DELETE_SIZE_MISMATCH, // new-delete-type-mismatch; delete was told `size`, aligned to `other_size`
  SCC_OVERLAP,              // FUNCTION-param-overlap, of [address, +size) and [other, +other_size)
  SCC_SIGNAL,               // SEGV, BUS, FPE or ILL
  SCC_STACK_OVERFLOW,
  SCC_BAD_USABLE_SIZE, // malloc_usable_size of what is no live block
  // Allocations that fail, under allocator_may_return_null=0.
  SCC_ALLOCATION_TOO_BIG,
  SCC_OUT_OF_MEMORY,
  SCC_SIZE_OVERFLOW, // FUNCTION-overflow, of `other_size` elements of `size` bytes
  SCC_BAD_ALIGNMENT, // which is `other_size`
  SCC_ODR_VIOLATION, // `object` is the definition in use, and `neighbour` the one that it overrides
  SCC_MISSING_ARGUMENT, // the format at `address` asks for `size` of them, and gets `other_size`
  // The value came from `address` in `object`. `other` is null or the name of the member there, and
  // `other_size` an enum scc_purpose.
  SCC_UNINITIALIZED,
  SCC_INVALID_POINTER_PAIR, // of `address` in `object`, and `other` in `neighbour`
};

enum scc_action { SCC_NO_ACTION, SCC_READING, SCC_WRITING, SCC_FREEING, SCC_ESCAPING, SCC_CALLING };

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
};

static inline bool scc_lands_in_freed_neighbour(const struct scc_report *report) {
  const struct scc_object *neighbour = &report->neighbour;
  return report->error == SCC_OVERFLOW && neighbour->kind == SCC_HEAP &&
         neighbour->state == SCC_FREED && scc_contains(neighbour, report->address);
}

// Prints the report and ends the process. Returns only if the report is suppressed or
// halt_on_error=0, and then leaves errno as it was. The caller holds no lock of the runtime, and
// has saved the vector registers if it needs them.
void scc_report(const struct scc_report *report);

#endif
