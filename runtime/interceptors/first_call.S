// Where a stub goes while its route, in r11, has no target. Keeps all that may hold an argument.
  .text
  .globl __scc_first_call
  .hidden __scc_first_call, scc_open_route
  .type __scc_first_call, @function
__scc_first_call:
  .cfi_startproc
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  .irp register, rax, rdi, rsi, rdx, rcx, r8, r9
  push %\register
  .endr
  sub $8 * 16, %rsp
  and $-16, %rsp
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movaps %xmm\number, \number * 16(%rsp)
  .endr
  mov %r11, %rdi
  call scc_open_route
  mov %rax, %r11
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movaps \number * 16(%rsp), %xmm\number
  .endr
  lea -7 * 8(%rbp), %rsp
  .irp register, r9, r8, rcx, rdx, rsi, rdi, rax
  pop %\register
  .endr
  pop %rbp
  .cfi_def_cfa %rsp, 8
  jmp *%r11
  .cfi_endproc
  .size __scc_first_call, . - __scc_first_call

  .section .note.GNU-stack, "", @progbits
