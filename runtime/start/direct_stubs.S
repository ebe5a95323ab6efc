// What base/direct_calls.h turns the runtime's calls into: a jump through a slot like those that the
// pass skip-interceptors makes.
#include "base/direct_calls.h"

#include <scc/abi.h>

.macro direct name
  .section SCC_DIRECT_CALLS_SECTION, "aw", @progbits
  .p2align 3
1:.quad \name
  .text
  .globl scc_direct_\name
  .hidden scc_direct_\name
  .type scc_direct_\name, @function
scc_direct_\name:
  .cfi_startproc
  jmp *1b(%rip)
  .cfi_endproc
  .size scc_direct_\name, . - scc_direct_\name
.endm

#define DIRECT(name) direct name;
SCC_CALLED_DIRECTLY(DIRECT)

  .section .note.GNU-stack, "", @progbits
