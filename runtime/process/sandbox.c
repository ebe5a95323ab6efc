// Notices that the program is about to filter its system calls. A filter that is written for glibc's
// malloc may end the process on any other call, so the runtime then leaves out those it can spare.
#include "forwarding.h"
#include "shared/control.h"

#include <stdarg.h>

SCC_REPLACES int prctl(int option, ...) {
  unsigned long arguments[4];
  va_list rest;
  va_start(rest, option);
  for (size_t i = 0; i < 4; i++)
    arguments[i] = va_arg(rest, unsigned long);
  va_end(rest);
  // The seccomp system call has no function to replace, but PR_SET_NO_NEW_PRIVS has to come first.
  if (option == PR_SET_SECCOMP || option == PR_SET_NO_NEW_PRIVS)
    scc_control.is_sandboxed = true;
  return (int)SCC_FORWARD(prctl, option, arguments[0], arguments[1], arguments[2], arguments[3]);
}
