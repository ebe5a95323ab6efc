// The slow path's entry points. Their C halves are in entry.c.
#include "stubs.inc"

#include <scc/abi.h>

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

// The caller has skipped its red zone, if it has one, and pushed `pushed` more bytes: the base unless it is the anchor,
// the anchor and the site word. To an unwinder all of that belongs to this frame,
// since the caller's tables do not know of it.
.macro stub_over name, skipped, pushed, aside=0, returns_end=0, has_end=0
begin \name
  .set .Lpassed, \pushed + \skipped
  .set .Lsite_word, 40
  .cfi_def_cfa_offset 8 + .Lpassed
  .cfi_offset %rip, -(8 + .Lpassed)
  save %rdi, %rsi, %rdx, %r11
  mov .Lsite_word(%rsp), %rdx
  mov %rdx, %rsi
  sar $SCC_SITE_ACCESS_BITS, %rsi
  add (.Lsite_word + 8)(%rsp), %rsi
  and $((1 << SCC_SITE_ACCESS_BITS) - 1), %edx
  .if \has_end
  mov %edx, %edi
  shr $SCC_USE_BITS, %edi
  sub %rdi, %rsi
  .endif
  mov (32 + \pushed)(%rsp), %rdi
  .if \returns_end == 0
  save %rax
  call scc_is_known_to_pass
  test %al, %al
  restore %rax
  jz 2f
  .cfi_remember_state
  restore %r11, %rdx, %rsi, %rdi
  ret $.Lpassed
  .cfi_restore_state
  .cfi_def_cfa_offset 40 + .Lpassed
2:
  .endif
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

.macro pushed_stub name, rest:vararg
stub_over \name, SCC_RED_ZONE, \rest
stub_over \name\()_tight, 0, \rest
.endm

  .text
pushed_stub __scc_slow_at, 16
pushed_stub __scc_slow_from, 24
pushed_stub __scc_slow_at_aside, 16, aside=1
pushed_stub __scc_slow_from_aside, 24, aside=1
pushed_stub __scc_slow_until_aside, 24, aside=1, has_end=1
pushed_stub __scc_slow_reload, 24, returns_end=1

plain_stub __scc_check_range, scc_enter_range
plain_stub __scc_check_bounded, scc_enter_bounded
plain_stub __scc_bad_index, scc_enter_bad_index
plain_stub __scc_rebase, scc_enter_rebase
plain_stub __scc_overlap, scc_enter_overlap

  .section .note.GNU-stack, "", @progbits
