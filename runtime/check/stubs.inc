// Macros for entry points that keep the registers. Each calls a C half, which is built without vector
// registers, so only the general ones need saving.

#include <scc/abi.h>

.macro begin name
  .globl \name
  .hidden \name
  .type \name, @function
  .p2align 4
\name:
  .cfi_startproc
.endm

.macro end name
  .cfi_endproc
  .size \name, . - \name
.endm

.macro save registers:vararg
  .irp register, \registers
  push \register
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset \register, 0
  .endr
.endm

.macro restore registers:vararg
  .irp register, \registers
  pop \register
  .cfi_adjust_cfa_offset -8
  .cfi_restore \register
  .endr
.endm

// Calls `function` with a struct scc_stub_call (entry.h), and returns its result in r11. Since its
// call the stub has pushed `saved` bytes, and its caller took `passed` bytes of stack before that.
// A call from `aside` has no line and no unwind table, so the check that it belongs to stands in. The
// jump that follows the call leads there.
.macro call_c function, saved=0, passed=0, aside=0
  .cfi_remember_state
  push %rbp
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset %rbp, 0
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  push %rax
  push %r9
  push %r10
  .cfi_rel_offset %rax, -8
  .cfi_rel_offset %r9, -16
  .cfi_rel_offset %r10, -24
  push (%rbp)
  lea (16 + \saved + \passed)(%rbp), %rax
  push %rax
  mov (8 + \saved)(%rbp), %rax
  .if \aside
  cmpb $0xe9, (%rax) // A debugger's breakpoint may hide it, and a binary optimiser shorten it.
  jne 1f
  movslq 1(%rax), %r9
  lea 5(%rax, %r9), %rax
1:
  .endif
  push %rax
  .cfi_offset %rip, -(16 + \saved + \passed + 48)
  push %r8
  push %rcx
  push %rdx
  push %rsi
  push %rdi
  .if \saved <= 32 // Otherwise the stub has saved these, and changed them since.
  .cfi_rel_offset %r8, -56
  .cfi_rel_offset %rcx, -64
  .endif
  .if \saved == 0
  .cfi_rel_offset %rdx, -72
  .cfi_rel_offset %rsi, -80
  .cfi_rel_offset %rdi, -88
  .endif
  // A debugger would take the C code's vector registers for the caller's.
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  .cfi_undefined %xmm\number
  .endr
  mov %rsp, %rdi
  // A debugger looks variables up one byte before this. Inside the check, it would take a register
  // that the check has used as scratch for the variable that was last in it.
  .if \aside
  inc %rax
  push %rax
  .cfi_offset %rip, -(16 + \saved + \passed + 96)
  .endif
  and $-16, %rsp
  call \function
  mov %rax, %r11
  .if \saved == 0
  mov -88(%rbp), %rdi
  mov -80(%rbp), %rsi
  mov -72(%rbp), %rdx
  .endif
  mov -64(%rbp), %rcx
  mov -56(%rbp), %r8
  mov -24(%rbp), %r10
  mov -16(%rbp), %r9
  mov -8(%rbp), %rax
  leave
  .cfi_restore_state
  .cfi_def_cfa %rsp, 8 + \saved + \passed // For the assembler, which has not remembered it.
.endm

// This preserves every register but r11.
.macro plain_stub name, function, has_result=0
begin \name
  call_c \function
  .if \has_result
  mov %r11, %rax
  .endif
  ret
end \name
.endm

.macro popping_stub_over name, skipped, function, count, has_result
begin \name
  .set .Lpassed, 8 * \count + \skipped
  .cfi_def_cfa_offset 8 + .Lpassed
  .cfi_offset %rip, -(8 + .Lpassed)
  save %rdi, %rsi, %rdx, %r11
  .set .Lsaved, 32
  .if \count > 3
  save %rcx, %r8
  .set .Lsaved, 48
  .endif
  .set .Lleft, \count
  .irp register, %rdi, %rsi, %rdx, %rcx, %r8
  .if .Lleft > 0
  mov (.Lsaved + 8 * .Lleft)(%rsp), \register
  .endif
  .set .Lleft, .Lleft - 1
  .endr
  call_c \function, .Lsaved, .Lpassed
  .if \has_result
  mov %r11, (.Lsaved + 8 * \count)(%rsp)
  .endif
  .if \count > 3
  restore %r8, %rcx
  .endif
  restore %r11, %rdx, %rsi, %rdi
  .if \has_result
  ret $(8 * \count - 8)
  .else
  ret $.Lpassed
  .endif
end \name
.endm

// This takes `count` arguments from the stack, and preserves every register.
.macro popping_stub name, function, count, has_result=0
popping_stub_over \name, SCC_RED_ZONE, \function, \count, \has_result
popping_stub_over \name\()_tight, 0, \function, \count, \has_result
.endm
