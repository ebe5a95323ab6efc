// The slow path's entry points. Each saves the registers that C may change, and calls its C half in
// entry.c. That is built without vector registers, so only the general ones need saving.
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

// Calls `function` with a struct scc_stub_call (entry.h), and returns its result in r11. Since its
// call the stub has pushed `saved` bytes, and its caller took `passed` bytes of stack before that.
// A call from `aside` has no line and no unwind table, so the check that it belongs to stands in. It has
// pushed the distance to that check.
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
  add (16 + \saved)(%rbp), %rax
  .endif
  push %rax
  .cfi_offset %rip, -(16 + \saved + \passed + 48)
  push %r8
  push %rcx
  push %rdx
  push %rsi
  push %rdi
  .cfi_rel_offset %r8, -56
  .cfi_rel_offset %rcx, -64
  .if \saved == 0 // Otherwise the stub has saved these, and changed them since.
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

// The caller has skipped its red zone and pushed `pushed` more bytes: the base unless it is the anchor,
// the anchor, the site word and perhaps a distance. To an unwinder all of that belongs to this frame,
// since the caller's tables do not know of it.
.macro pushed_stub name, pushed, aside=0, returns_end=0
begin \name
  .set .Lpassed, \pushed + SCC_RED_ZONE
  .set .Lsite_word, 40 + 8 * \aside
  .cfi_def_cfa_offset 8 + .Lpassed
  .cfi_offset %rip, -(8 + .Lpassed)
  save %rdi, %rsi, %rdx, %r11
  mov .Lsite_word(%rsp), %rdx
  mov %rdx, %rsi
  sar $SCC_SITE_ACCESS_BITS, %rsi
  add (.Lsite_word + 8)(%rsp), %rsi
  and $((1 << SCC_SITE_ACCESS_BITS) - 1), %edx
  mov (32 + \pushed)(%rsp), %rdi
  .if \returns_end
  call_c scc_enter_reload, 32, .Lpassed
  mov %r11, (32 + \pushed)(%rsp)
  restore %r11, %rdx, %rsi, %rdi
  ret $(\pushed - 8)
  .else
  call_c scc_enter_check, 32, .Lpassed, \aside
  restore %r11, %rdx, %rsi, %rdi
  ret $.Lpassed
  .endif
end \name
.endm

  .text
pushed_stub __scc_slow_at, 16
pushed_stub __scc_slow_from, 24
pushed_stub __scc_slow_at_aside, 24, aside=1
pushed_stub __scc_slow_from_aside, 32, aside=1
pushed_stub __scc_slow_reload, 24, returns_end=1

// These preserve every register but r11.
.macro plain_stub name, function, has_result=0
begin \name
  call_c \function
  .if \has_result
  mov %r11, %rax
  .endif
  ret
end \name
.endm

plain_stub __scc_check_range, scc_enter_range
plain_stub __scc_check_bounded, scc_enter_bounded
plain_stub __scc_bad_index, scc_enter_bad_index
plain_stub __scc_rebase, scc_enter_rebase
plain_stub __scc_overlap, scc_enter_overlap
plain_stub __scc_source_at, scc_enter_source_at, has_result=1
plain_stub __scc_note_store, scc_enter_store
plain_stub __scc_use_source, scc_enter_use
plain_stub __scc_pass_source, scc_enter_pass
plain_stub __scc_take_source, scc_enter_take, has_result=1
plain_stub __scc_drop_sources, scc_enter_drop

  .section .note.GNU-stack, "", @progbits
