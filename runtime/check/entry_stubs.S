// The slow path's entry points. Their C halves are in entry.c.
#include "base/addresses.h"
#include "stubs.inc"

#define ACCESS_MASK ((1 << SCC_SITE_ACCESS_BITS) - 1)

// Puts the address in rsi, and the size in edi. Jumps if there is no size, as in an escape.
.macro unpack has_end, if_no_size
  mov .Lsite_word(%rsp), %rsi
  mov %esi, %edi
  sar $SCC_SITE_ACCESS_BITS, %rsi
  add .Lanchor(%rsp), %rsi
  and $ACCESS_MASK, %edi
  shr $SCC_USE_BITS, %edi
  .ifnb \if_no_size
  jz \if_no_size
  .endif
  .if \has_end
  sub %rdi, %rsi
  .endif
.endm

.macro load_entry register
  shl $(64 - SCC_ADDRESS_BITS), \register
  shr $(64 - SCC_ADDRESS_BITS + SCC_GRANULE_SHIFT), \register
  mov SCC_SHADOW_OFFSET(, \register, 8), \register
.endm

// Puts what the cache of marks has for the end in rsi into rdi. Wants SCC_TRIPS_ADDRESS in rdx.
.macro load_mark
  imul $SCC_MARK_CACHE_SCATTER, %esi, %edi
  shr $(32 - SCC_MARK_CACHE_BITS), %edi
  mov (SCC_MARK_CACHE_ADDRESS - SCC_TRIPS_ADDRESS)(%rdx, %rdi, 8), %rdi
.endm

// An end is returned from rsi.
.macro return_from_stub pushed, returns_end
  .cfi_remember_state
  .if \returns_end
  mov %rsi, .Lbase(%rsp)
  .endif
  restore %rdx, %rsi, %rdi
  .if \returns_end
  ret $(\pushed - 8)
  .else
  ret $.Lpassed
  .endif
  .cfi_restore_state
  .cfi_def_cfa_offset 32 + .Lpassed
.endm

// The caller has skipped its red zone, if it has one, and pushed `pushed` more bytes: the base unless it is the anchor,
// the anchor and the site word. To an unwinder all of that belongs to this frame,
// since the caller's tables do not know of it.
//
// A pointer that rests outside its object comes here at each use, so the commonest cases of cached.h are
// settled without a call.
.macro stub_over name, skipped, pushed, aside=0, returns_end=0, has_end=0
begin \name
  .set .Lpassed, \pushed + \skipped
  .set .Lsite_word, 32
  .set .Lanchor, 40
  .set .Lbase, 24 + \pushed
  .cfi_def_cfa_offset 8 + .Lpassed
  .cfi_offset %rip, -(8 + .Lpassed)
  save %rdi, %rsi, %rdx
  movabs $SCC_TRIPS_ADDRESS, %rdx
  cmpb $0, (%rdx)
  jne .Lask\@

  // The access fits the object that it lands in, and the base is in no object.
  unpack \has_end, .Lescape\@
  add %rsi, %rdi
  load_entry %rsi
  test %rsi, %rsi
  jle .Lask\@
  cmp %rsi, %rdi
  ja .Lask\@
  mov .Lbase(%rsp), %rdi
  load_entry %rdi
  cmp $SCC_LAST_CODE, %rdi
  jbe .Lmarked\@
  cmp .Lbase(%rsp), %rdi
  jg .Lmarked\@
  return_from_stub \pushed, \returns_end

  // Or that object is marked, if only fleetingly.
.Lmarked\@:
  load_mark
  btr $63, %rdi
  cmp %rsi, %rdi
  jne .Lask\@
  return_from_stub \pushed, \returns_end

  // The pointer leaves an object that is marked already.
.Lescape\@:
  .if \returns_end == 0
  cmpb $SCC_ESCAPE, .Lsite_word(%rsp)
  jne .Lask\@
  mov .Lbase(%rsp), %rsi
  load_entry %rsi
  cmp .Lbase(%rsp), %rsi
  jl .Lask\@
  load_mark
  cmp %rsi, %rdi
  jne .Lask\@
  return_from_stub \pushed, 0
  .endif

.Lask\@:
  unpack \has_end
  mov .Lbase(%rsp), %rdi
  movzwl .Lsite_word(%rsp), %edx
  and $ACCESS_MASK, %edx
  save %r11
  .if \returns_end
  call_c scc_enter_reload, 32, .Lpassed
  mov %r11, %rsi
  .else
  save %rax
  call scc_is_known_to_pass
  test %al, %al
  restore %rax
  jz .Lenter\@
  .cfi_remember_state
  restore %r11
  return_from_stub \pushed, 0
  .cfi_restore_state
  .cfi_def_cfa_offset 40 + .Lpassed
.Lenter\@:
  call_c scc_enter_check, 32, .Lpassed, \aside
  .endif
  restore %r11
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
