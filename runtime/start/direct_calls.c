// Checked code calls each intercepted function through a slot, which the linker points at the function
// like any other reference. Where that has led to an interceptor, the slot gets what lies behind it.
#include "start.h"

#include "shared/skip_interceptor.h"

SCC_OPTIONAL extern void *__start_scc_direct_calls[], *__stop_scc_direct_calls[];

void scc_skip_interceptors(void) {
  static bool done;
  if (done)
    return;
  done = true;
  for (void **slot = __start_scc_direct_calls; slot < __stop_scc_direct_calls; slot++)
    *slot = scc_skip_interceptor(*slot);
}
