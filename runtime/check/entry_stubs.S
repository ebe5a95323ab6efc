// The slow path's entry points. They preserve every register but r11, some even that. The C behind
// them is built without vector registers, so only the general ones need saving.
//
// Most calls come from pointers that are out of bounds on purpose, in hot loops. Those are
// answered here, from the shadow and the cache of marks. So are most accesses to shared granules and
// poisoned objects, from the records that have been remembered.
#include "lookup/recall.h"
#include "objects/marks.h"
#include "objects/poison.h"

#include <scc/abi.h>

// How a call from aside says where its check is: by a pushed distance, or, in code from the first
// release, by the jump that follows it.
#define BY_DISTANCE 1
#define BY_JUMP 2
#define SHORT_JUMP 0xeb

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
// A call from `aside` has no line and no unwind table, so the check that it belongs to stands in.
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
  .if \saved == 0
  .cfi_rel_offset %rax, -8
  .endif
  .cfi_rel_offset %r9, -16
  .cfi_rel_offset %r10, -24
  push (%rbp)
  lea (16 + \saved + \passed)(%rbp), %rax
  push %rax
  mov (8 + \saved)(%rbp), %rax
  .if \aside == BY_DISTANCE
  add (16 + \saved)(%rbp), %rax
  .elseif \aside == BY_JUMP
  movsbq 1(%rax), %r11
  cmpb $SHORT_JUMP, (%rax)
  je 5f
  movslq 1(%rax), %r11
  add $3, %r11
5:
  lea 2(%rax, %r11), %rax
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
  .if \saved <= 8 // Otherwise the stub has saved these, and changed them since.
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
  .cfi_restore_state
  .cfi_def_cfa %rsp, 8 + \saved + \passed // For the assembler, which has not remembered it.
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
  cmp %rax, %rdi // The base is just past the object, where the next one may start.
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

// Jumps to `allowed` if an escape needs no marking. Otherwise falls through.
.macro try_escape allowed
  // The pointer may still be in its object,
  load_entry %rsi, %r11
  load_entry %rdi, %rax
  cmp $SCC_LAST_CODE, %rax
  jle 2f
  cmp %rax, %rdi
  jg 2f
  cmp %rax, %r11
  jne 1f
  cmp %rax, %rsi
  jbe \allowed
1:
  // or that object may be marked already,
  cmp $SCC_ESCAPE, %edx
  jne 4f
  jmp 3f
2:
  // or a base from outside may come home to a marked object.
  cmp $SCC_LAST_CODE, %r11
  jle 4f
  mov %r11, %rax
3:
  compare_with_cached_mark
  jz \allowed
4:
.endm

// The common cases of scc_recall. Jumps to `allowed` with an end in rax, or falls through.
.macro try_recall allowed, returns_end
  mov %edi, %eax
  shr $4, %eax
  add %edi, %eax
  and $SCC_REMEMBERED_MASK, %eax
  add record_cache(%rip), %rax
  mov (%rax), %rax
  test %rax, %rax
  jz 14f
  test $SCC_REMEMBERS_MAP, %al
  jnz 11f
  movzbl SCC_RECORD_STATE(%rax), %r11d
  or SCC_RECORD_CHILDREN(%rax), %r11
  jnz 14f
  mov %rdi, %r11
  sub SCC_RECORD_START(%rax), %r11
  cmp SCC_RECORD_SIZE(%rax), %r11
  jae 14f
  load_entry %rdi, %r11
  test %r11, %r11
  jz 14f
  mov %rdx, %r11
  shr $SCC_USE_BITS, %r11
  add %rsi, %r11
  jc 14f
  sub SCC_RECORD_START(%rax), %r11
  cmp SCC_RECORD_SIZE(%rax), %r11
  ja 14f
  cmp SCC_RECORD_START(%rax), %rsi
  jb 14f
  // The outermost record must be this one or its parent, and have nothing special about it.
  mov SCC_RECORD_PARENT(%rax), %r11
  test %r11, %r11
  cmovz %rax, %r11
  cmpb $0, SCC_RECORD_UNCONFIRMED(%r11)
  jne 14f
  cmpq $0, SCC_RECORD_PARENT(%r11)
  jne 14f
  cmpq $0, SCC_RECORD_POISON(%r11)
  jne 14f
  mov SCC_RECORD_SIZE(%rax), %r11
  mov SCC_RECORD_START(%rax), %rax
  add %r11, %rax
  jmp \allowed
11:
  mov %rdi, %r11
  sub SCC_MAP_LOW(%rax), %r11
  cmp SCC_MAP_PLAIN_SIZE(%rax), %r11
  jae 14f
  save %rcx
  mov %rsi, %rcx
  sub SCC_MAP_LOW(%rax), %rcx
  mov %rdx, %r11
  shr $SCC_USE_BITS, %r11
  add %rcx, %r11
  jc 13f
  cmp SCC_MAP_PLAIN_SIZE(%rax), %r11
  ja 13f
  // Count the clean bytes from the address on, of which one word shows at least 56.
  mov %rcx, %r11
  shr $3, %r11
  mov SCC_MAP_BYTES(%rax, %r11), %r11
  and $7, %ecx
  shr %cl, %r11
  bts $56, %r11
  tzcnt %r11, %r11
  lea (1 << SCC_USE_BITS) - 1(, %r11, 1 << SCC_USE_BITS), %r11
  cmp %r11, %rdx
  ja 13f
  // The access is good. But if the entry has only run out of reach, the C code can do better: at once
  // for a loop, which carries on with the end that it finds, and now and then with a far entry.
  load_entry %rdi, %r11
  mov %rdi, %rcx
  and $-SCC_GRANULE, %rcx
  add $SCC_POISON_REACH, %rcx
  cmp %rcx, %r11
  .if \returns_end
  je 13f
  test %r11, %r11
  jz 13f
  cmp %rdi, %r11 // It may also say nothing, if there is poison in the granule before the base.
  jg 12f
  .else
  jne 12f
  .endif
  lea SCC_FAR_DISTANCE(%rdi), %rcx
  cmp %rcx, %rsi
  jb 12f
  decl SCC_MAP_TRIPS_LEFT(%rax)
  js 13f
12:
  mov %r11, %rax
  restore %rcx
  jmp \allowed
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset %rcx, 0
13:
  restore %rcx
14:
.endm

// Judges the base in rdi, the address in rsi and the access word in rdx. Leaves the end in rax.
.macro judge saved, passed, aside=0, returns_end=0
  mov trips(%rip), %r11
  cmpb $0, (%r11)
  jne 10f
6:
  try_recall 9f, \returns_end
  mov %edx, %eax
  and $((1 << SCC_USE_BITS) - 1), %eax
  sub $SCC_ESCAPE, %eax
  cmp $(SCC_IN_BULK - SCC_ESCAPE), %eax
  jb 7f
  try_access 9f
  jmp 8f
10:
  call_c scc_enter_count, \saved, \passed, \aside
  jmp 6b
7:
  try_escape 9f
8:
  call_c scc_enter_check, \saved, \passed, \aside
  mov %r11, %rax
9:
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

// The caller has skipped `skipped` bytes and pushed `pushed` more: the base unless it is the anchor,
// the anchor, the site word and perhaps a distance. To an unwinder all of that belongs to this frame,
// since the caller's tables do not know of it.
.macro pushed_stub name, pushed, skipped=0, aside=0, returns_end=0
begin \name
  .set .Lpassed, \pushed + \skipped
  .set .Lsite_word, 48
  .if \aside == BY_DISTANCE
  .set .Lsite_word, 56
  .endif
  .cfi_def_cfa_offset 8 + .Lpassed
  .cfi_offset %rip, -(8 + .Lpassed)
  save %rax, %rdi, %rsi, %rdx, %r11
  mov .Lsite_word(%rsp), %rdx
  mov %rdx, %rsi
  sar $SCC_SITE_ACCESS_BITS, %rsi
  add (.Lsite_word + 8)(%rsp), %rsi
  and $((1 << SCC_SITE_ACCESS_BITS) - 1), %edx
  mov (40 + \pushed)(%rsp), %rdi
  judge 40, .Lpassed, \aside, \returns_end
  .if \returns_end
  mov %rax, (40 + \pushed)(%rsp)
  restore %r11, %rdx, %rsi, %rdi, %rax
  ret $(\pushed - 8)
  .else
  restore %r11, %rdx, %rsi, %rdi, %rax
  ret $.Lpassed
  .endif
end \name
.endm

  .text
pushed_stub __scc_slow_at, 16, SCC_RED_ZONE
pushed_stub __scc_slow_from, 24, SCC_RED_ZONE
pushed_stub __scc_slow_at_aside, 24, SCC_RED_ZONE, BY_DISTANCE
pushed_stub __scc_slow_from_aside, 32, SCC_RED_ZONE, BY_DISTANCE
pushed_stub __scc_slow_reload, 24, SCC_RED_ZONE, returns_end=1

// For code from the first release.
pushed_stub __scc_check_at, 16
pushed_stub __scc_check_from, 24
pushed_stub __scc_check_at_aside, 16, aside=BY_JUMP
pushed_stub __scc_check_from_aside, 24, aside=BY_JUMP
pushed_stub __scc_check_from_and_reload, 24, returns_end=1

begin __scc_check
  save %rax
  judge 8, 0
  restore %rax
  ret
end __scc_check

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
plain_stub __scc_rebase, scc_enter_rebase
plain_stub __scc_overlap, scc_enter_overlap
plain_stub __scc_source_at, scc_enter_source_at, has_result=1
plain_stub __scc_note_store, scc_enter_store
plain_stub __scc_use_source, scc_enter_use
plain_stub __scc_pass_source, scc_enter_pass
plain_stub __scc_take_source, scc_enter_take, has_result=1
plain_stub __scc_drop_sources, scc_enter_drop

  .section .rodata
  .p2align 3
mark_cache:
  .quad SCC_MARK_CACHE_ADDRESS
record_cache:
  .quad SCC_RECORD_CACHE_ADDRESS
trips:
  .quad SCC_TRIPS_ADDRESS

  .section .note.GNU-stack, "", @progbits
