// The definition of an intercepted function, for assembly files. It leaves every argument alone, and
// needs no relocation: a library's ifunc resolver may call it before the executable has had any.
#ifndef SCC_STUB_H
#define SCC_STUB_H

#include <cet.h>

// clang-format off
.macro stub name, binding
  .text
  .p2align 5
  \binding \name
  .type \name, @function
  .globl __scc_stub_\name
  .hidden __scc_stub_\name, __scc_route_\name, __scc_first_call
\name:
__scc_stub_\name:
  .cfi_startproc
  endbr64
  mov __scc_route_\name(%rip), %r11
  test %r11, %r11
  jz 1f
  jmp *%r11
1:lea __scc_route_\name(%rip), %r11
  jmp __scc_first_call
  .cfi_endproc
  .size \name, . - \name
.endm

.section .note.GNU-stack, "", @progbits

#endif
