// The slow path's entry points. They preserve every register but r11 and their result. The C behind
// them is built without vector registers, so only the general ones need saving.
//
// Most calls come from pointers that are out of bounds on purpose, in hot loops. __scc_check
// answers those from the shadow and the cache of marks before it saves anything.
#include "marks.h"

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

// Calls `function` with a struct scc_stub_call (entry.c), and returns its result in r11.
.macro call_c function
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  push %rax
  push %r9
  push %r10
  push (%rbp)
  lea 16(%rbp), %rax
  push %rax
  push 8(%rbp)
  push %r8
  push %rcx
  push %rdx
  push %rsi
  push %rdi
  mov %rsp, %rdi
  and $-16, %rsp
  call \function
  mov %rax, %r11
  lea -88(%rbp), %rsp
  pop %rdi
  pop %rsi
  pop %rdx
  pop %rcx
  pop %r8
  mov -24(%rbp), %r10
  mov -16(%rbp), %r9
  mov -8(%rbp), %rax
  leave
  .cfi_def_cfa %rsp, 8
  .cfi_restore %rbp
.endm

.macro load_entry address, to
  mov \address, \to
  shl $(64 - SCC_ADDRESS_BITS), \to
  shr $(64 - SCC_ADDRESS_BITS + SCC_GRANULE_SHIFT), \to
  mov SCC_SHADOW_OFFSET(, \to, 8), \to
.endm

// Leaves r11 zero if the end in rax is cached as marked, and only its top bit set if as fleeting.
.macro compare_with_cached_mark
  imul $SCC_MARK_HASH, %eax, %r11d
  shr $(32 - SCC_MARK_CACHE_BITS), %r11d
  shl $3, %r11d
  add mark_cache(%rip), %r11
  mov (%r11), %r11
  xor %rax, %r11
.endm

// Jumps to `allowed`, with the end in rax, if the access is good where it lands and its base may
// reach it. Otherwise falls through.
.macro try_access allowed
  load_entry %rsi, %rax
  mov %rdx, %r11
  shr $SCC_USE_BITS, %r11
  add %rsi, %r11
  cmp %rax, %r11
  ja 2f
  test %rax, %rax
  js 2f
  load_entry %rdi, %r11
  cmp %rax, %r11
  je \allowed
  cmp $SCC_LAST_CODE, %r11
  jbe 1f
  cmp %r11, %rdi // The base is in a gap or in freed memory.
  jge \allowed
1:
  compare_with_cached_mark
  shl $(64 - SCC_MARK_FLEETING_BIT), %r11
  jz \allowed
2:
.endm

  .text
begin __scc_check_and_reload
  try_access .Lreloaded
  call_c scc_enter_check
  mov %r11, %rax
.Lreloaded:
  ret
end __scc_check_and_reload

  .globl __scc_check_plain
  .hidden __scc_check_plain
  .set __scc_check_plain, __scc_check
begin __scc_check
  push %rax
  .cfi_adjust_cfa_offset 8
  mov %edx, %eax
  and $((1 << SCC_USE_BITS) - 1), %eax
  cmp $SCC_ESCAPE, %eax
  jae .Lescape
  try_access .Lallowed
.Lask:
  .cfi_remember_state
  pop %rax
  .cfi_adjust_cfa_offset -8
  call_c scc_enter_check
  ret
  .cfi_restore_state
.Lescape:
  // Nothing is to be done if the pointer is still in its object,
  load_entry %rsi, %r11
  load_entry %rdi, %rax
  cmp $SCC_LAST_CODE, %rax
  jle .Lastray
  cmp %rax, %rdi
  jg .Lastray
  cmp %rax, %r11
  jne 1f
  cmp %rax, %rsi
  jbe .Lallowed
1:
  // or if that object is marked already,
  cmp $SCC_ESCAPE, %edx
  jne .Lask
  compare_with_cached_mark
  jz .Lallowed
  jmp .Lask
.Lastray:
  // or if a base from outside comes home to a marked object.
  cmp $SCC_LAST_CODE, %r11
  jle .Lask
  mov %r11, %rax
  compare_with_cached_mark
  jnz .Lask
.Lallowed:
  pop %rax
  .cfi_adjust_cfa_offset -8
  ret
end __scc_check

.macro plain_stub name, function
begin \name
  call_c \function
  ret
end \name
.endm

plain_stub __scc_check_range, scc_enter_range
plain_stub __scc_check_strided, scc_enter_strided
plain_stub __scc_check_bounded, scc_enter_bounded
plain_stub __scc_rebase, scc_enter_rebase
plain_stub __scc_overlap, scc_enter_overlap

  .section .rodata
  .p2align 3
mark_cache:
  .quad SCC_MARK_CACHE_ADDRESS

  .section .note.GNU-stack, "", @progbits
