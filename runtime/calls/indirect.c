// Library functions that are called through a pointer. See passes/libcalls/IndirectCalls.h.
#include "measure.h"

#include <string.h>

SCC_OPTIONAL extern const struct scc_taken_function __start_scc_taken_functions[],
    __stop_scc_taken_functions[];

#define FOR_EACH_TAKEN(each)                                                                       \
  for (const struct scc_taken_function *(each) = __start_scc_taken_functions;                      \
       (each) < __stop_scc_taken_functions; (each)++)

bool __scc_libc_may_be_taken[SCC_TAKEN_SLOTS];

__attribute__((constructor(101))) static void note_taken_functions(void) {
  FOR_EACH_TAKEN(each)
  __scc_libc_may_be_taken[((uintptr_t)each->function >> SCC_TAKEN_SHIFT) % SCC_TAKEN_SLOTS] = true;
}

const void *__scc_libc_wrapper_for(const void *callee, size_t type) {
  // glibc's memcpy and memmove may be one function, which then allows overlap.
  const void *volatile move = (const void *)memmove;
  FOR_EACH_TAKEN(each)
  if (each->function == callee && each->type == type &&
      (callee != move || scc_is_same_text(each->name, "memmove")))
    return each->wrapper;
  return 0;
}
