// How any copy of the core finds its way past the interceptors, which only the executable or the
// preloaded library holds. runtime/interceptors/interceptors.h says what they are.
#ifndef SCC_SKIP_INTERCEPTOR_H
#define SCC_SKIP_INTERCEPTOR_H

#include "base/sys.h"

SCC_EXPORT __attribute__((weak)) void *__scc_skip_interceptor(void *function);

// What a call of `function` should run if it needs no check. That is `function` itself, unless it is
// an interceptor. Too slow to be asked for each call.
static inline void *scc_skip_interceptor(void *function) {
  return __scc_skip_interceptor ? __scc_skip_interceptor(function) : function;
}

#endif
