// The definition of an intercepted function, for assembly files. It leaves every argument alone, and
// needs no relocation: a library's ifunc resolver may call it before the executable has had any.
#ifndef SCC_STUB_H
#define SCC_STUB_H

// clang-format off
.macro stub name, binding
  .text
  .p2align 5
  \binding \name
  .type \name, @function
  .globl scc_stub_\name
  .hidden scc_stub_\name, scc_route_\name, scc_first_call
\name:
scc_stub_\name:
  .cfi_startproc
  endbr64
  mov scc_route_\name(%rip), %r11
  test %r11, %r11
  jz 1f
  jmp *%r11
1:lea scc_route_\name(%rip), %r11
  jmp scc_first_call
  .cfi_endproc
  .size \name, . - \name
.endm

.section .note.GNU-stack, "", @progbits

#endif
