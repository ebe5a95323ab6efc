// The slow path's entry points. Their C halves are in entry.c.
#include "base/addresses.h"
#include "stubs.inc"

// Puts the address in rsi, and the access word in edx.
.macro unpack has_end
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
.endm

.macro load_entry register
  shl $(64 - SCC_ADDRESS_BITS), \register
  shr $(64 - SCC_ADDRESS_BITS + SCC_GRANULE_SHIFT), \register
  mov SCC_SHADOW_OFFSET(, \register, 8), \register
.endm

// A pointer that rests outside its object comes here at each use. These are the first cases of cached.h,
// without a call. Each jumps to `otherwise`, or goes on with the object's end in r11. Both keep rsi and edx, and
// the second wants SCC_TRIPS_ADDRESS in rdi.
.macro pass_access base, otherwise
  mov \base, %rdi
  load_entry %rdi
  cmp $SCC_LAST_CODE, %rdi
  jbe \otherwise
  cmp \base, %rdi
  jg \otherwise
  mov %rsi, %r11
  load_entry %r11
  mov %edx, %edi
  shr $SCC_USE_BITS, %edi
  add %rsi, %rdi
  cmp %r11, %rdi
  jg \otherwise
.endm

.macro pass_escape base, otherwise
  mov \base, %r11
  load_entry %r11
  cmp \base, %r11
  jl \otherwise
  imul $SCC_MARK_CACHE_SCATTER, %r11d, %edx
  shr $(32 - SCC_MARK_CACHE_BITS), %edx
  cmp %r11, (SCC_MARK_CACHE_ADDRESS - SCC_TRIPS_ADDRESS)(%rdi, %rdx, 8)
  mov $SCC_ESCAPE, %edx
  jne \otherwise
.endm

.macro return_from_stub pushed, returns_end
  .cfi_remember_state
  .if \returns_end
  mov %r11, .Lbase(%rsp)
  .endif
  restore %r11, %rdx, %rsi, %rdi
  .if \returns_end
  ret $(\pushed - 8)
  .else
  ret $.Lpassed
  .endif
  .cfi_restore_state
  .cfi_def_cfa_offset 40 + .Lpassed
.endm

// The caller has skipped its red zone, if it has one, and pushed `pushed` more bytes: the base unless it is the anchor,
// the anchor and the site word. To an unwinder all of that belongs to this frame,
// since the caller's tables do not know of it.
.macro stub_over name, skipped, pushed, aside=0, returns_end=0, has_end=0
begin \name
  .set .Lpassed, \pushed + \skipped
  .set .Lsite_word, 40
  .set .Lbase, 32 + \pushed
  .cfi_def_cfa_offset 8 + .Lpassed
  .cfi_offset %rip, -(8 + .Lpassed)
  save %rdi, %rsi, %rdx, %r11
  unpack \has_end
  movabs $SCC_TRIPS_ADDRESS, %rdi
  cmpb $0, (%rdi)
  jne 5f
  cmp $SCC_ESCAPE, %edx
  je 3f
  cmp $(1 << SCC_USE_BITS), %edx // Other kinds of escape have no size either.
  jb 4f
  pass_access .Lbase(%rsp), 4f
  return_from_stub \pushed, \returns_end
3:
  .if \returns_end == 0
  pass_escape .Lbase(%rsp), 4f
  return_from_stub \pushed, 0
  .endif
4:
  .if \returns_end == 0
  mov .Lbase(%rsp), %rdi
  save %rax
  call scc_is_known_to_pass
  test %al, %al
  restore %rax
  jz 5f
  return_from_stub \pushed, 0
  .endif
5:
  mov .Lbase(%rsp), %rdi
  .if \returns_end
  call_c scc_enter_reload, 32, .Lpassed
  .else
  call_c scc_enter_check, 32, .Lpassed, \aside
  .endif
  return_from_stub \pushed, \returns_end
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
popping_stub __scc_slow_range, scc_enter_range, 4
popping_stub __scc_slow_bounded, scc_enter_bounded, 5
popping_stub __scc_bad_index, scc_enter_bad_index, 5
popping_stub __scc_rebase, scc_enter_rebase, 2
popping_stub __scc_overlap, scc_enter_overlap, 3

  .section .note.GNU-stack, "", @progbits
