// Follows which threads can still be joined, and reports a join of one that cannot.
#include "libc_function.h"
#include "report/report.h"
#include "shared/control.h"
#include "threads/joinable.h"

#include <errno.h>
#include <pthread.h>
#include <threads.h>

SCC_DECLARE_LIBC_FUNCTION(pthread_join);
SCC_DECLARE_LIBC_FUNCTION(pthread_detach);
// In the static libc, these call them.
__attribute__((used)) static const void *const pull_in_joins[] = {(const void *)thrd_join,
                                                                  (const void *)thrd_detach};

// Its stack has been unmapped, and libc would fault.
static bool is_gone(pthread_t thread) {
  char byte;
  return scc_control.options.detect_invalid_join && !scc_read_safely(&byte, thread, 1);
}

// libc's verdict is the only sure one: a thread that we did not see created may have an old id.
SCC_REPLACES int pthread_join(pthread_t thread, void **result) {
  int error = is_gone(thread) ? ESRCH : SCC_LIBC_FUNCTION(pthread_join)(thread, result);
  if (!error)
    scc_set_joinable(thread, false);
  if ((error == ESRCH || error == EINVAL) && thread && scc_control.options.detect_invalid_join)
    scc_report(&(struct scc_report){.error = SCC_INVALID_JOIN,
                                    .action = SCC_CALLING,
                                    .site = SCC_CALLER(),
                                    .function = "pthread_join",
                                    .address = thread});
  return error;
}

SCC_REPLACES int pthread_detach(pthread_t thread) {
  int error = SCC_LIBC_FUNCTION(pthread_detach)(thread);
  if (!error)
    scc_set_joinable(thread, false);
  return error;
}
