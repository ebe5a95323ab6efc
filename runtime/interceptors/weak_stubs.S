// All the stubs in one piece, for a link that cannot take them one by one.
#include "stub.h"

#define SCC_INTERCEPTED(name) stub name, .weak
#include <intercepted.def>

// For the driver's --defsym, which would pass on the visibility of a hidden name.
#ifndef SCC_PRELOADED
.irp name, bcmp, memcmp, memmem, strcasecmp, strcasestr, strcmp, strncasecmp, strncmp, strstr
  .globl __scc_interceptor_\name
  .set __scc_interceptor_\name, __scc_stub_\name
.endr
#endif
