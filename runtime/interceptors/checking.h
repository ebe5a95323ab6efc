// The words that the interceptors are written with. tools/interceptors writes them from the table.
#ifndef SCC_CHECKING_H
#define SCC_CHECKING_H

#include "calls/comparing.h"
#include "lookup/library.h"
#include "route.h"
#include "uninitialized/values.h"

#include <string.h>

#define SCC_NEXT(name) __scc_route_##name.next
#define SCC_LIBC(name) scc_libc_behind(&__scc_route_##name)
#define SCC_TAIL __attribute__((musttail))
#define SCC_SMALL __attribute__((minsize, noinline))

// The table's operators.
static inline long scc_lesser(long a, long b) { return a < b ? a : b; }
static inline long scc_greater(long a, long b) { return a > b ? a : b; }
static inline long scc_quotient(size_t a, size_t b) { return (long)(a / (b ? b : 1)); }
static inline long scc_product(size_t a, size_t b) {
  return __builtin_mul_overflow(a, b, &a) ? INT64_MAX : (long)a;
}

// scc_shadow_room in fewer instructions, for a pointer that is its own base.
static inline size_t scc_room_from(uintptr_t p) {
  int64_t room = (int64_t)((uintptr_t)scc_entry(p) - p);
  return room > 0 ? (size_t)room : 0;
}

// Comes before a check that measures, which would otherwise stop short at a local that has returned.
#define SCC_REFRESH(p) scc_refresh(p, __builtin_frame_address(0))
static inline void scc_refresh(uintptr_t p, const uintptr_t *interceptor_frame) {
  if (SCC_UNLIKELY(!scc_room_from(p)) && p) {
    const struct scc_frame caller = scc_frame_above(interceptor_frame);
    scc_forget_returned_local(p, &caller);
  }
}

// __scc_libc_move, but for a library that was promised a memcpy which allows overlap.
void scc_library_move(const char *f, SCC_POINTER(to), SCC_POINTER(from), size_t count,
                      size_t style);

// Each of these has the operands of a checker, and says from the shadow alone that it would find nothing.

static inline bool scc_passes_bytes(uintptr_t p, size_t size, size_t use) {
  (void)use;
  return size <= scc_room_from(p);
}

static inline bool scc_passes_string(uintptr_t p, size_t limit, size_t style) {
  size_t room = scc_room_from(p);
  return room >= SCC_ADDRESS_LIMIT ||
         (!style && strnlen((const char *)p, scc_min(limit, room)) < room);
}

static inline bool scc_are_apart(uintptr_t a, uintptr_t b, size_t size) {
  return a - b >= size && b - a >= size;
}

static inline bool scc_passes_move(uintptr_t to, uintptr_t from, size_t count, size_t style) {
  size_t size = scc_bytes_in(count, style);
  return size <= scc_room_from(to) && size <= scc_room_from(from) &&
         (style & SCC_MAY_OVERLAP || scc_are_apart(to, from, size));
}

static inline bool scc_passes_compare(uintptr_t a, uintptr_t b, size_t limit, size_t style) {
  return scc_compares_within((const void *)a, (const void *)b,
                             scc_min(scc_room_from(a), scc_room_from(b)), limit, style);
}

static inline bool scc_passes_compare_bytes(uintptr_t a, uintptr_t b, size_t size) {
  return size <= scc_room_from(a) && size <= scc_room_from(b);
}

static inline bool scc_passes_searched(uintptr_t p, uintptr_t found, size_t limit, size_t style) {
  return (found ? found - p + scc_character_size(style) : scc_bytes_in(limit, style)) <=
         scc_room_from(p);
}

static inline bool scc_passes_searched_string(uintptr_t p, uintptr_t found, size_t matched,
                                              size_t style) {
  return found && !scc_control.options.strict_string_checks
             ? found - p + scc_bytes_in(matched, style) <= scc_room_from(p)
             : scc_passes_string(p, SCC_NO_LIMIT, style);
}

// A buffer that fits beforehand is not looked at again: by then another thread may have received the
// data and freed it.
static inline bool scc_passes_watch(uintptr_t p, size_t limit, size_t element_size, size_t use) {
  size_t size = (size_t)scc_product(limit, element_size);
  return scc_passes_bytes(p, size, use) || scc_fits_without_shadow(p, size);
}

#endif
