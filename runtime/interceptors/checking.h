// What the interceptors are written with. Each goes by the bytes that the call really touches, and
// has only the address for a base. Parameters and arguments are given in parentheses.
#ifndef SCC_CHECKING_H
#define SCC_CHECKING_H

#include "calls/measure.h"
#include "leniency.h"
#include "route.h"
#include "shared/control.h"

#include <string.h>
#include <wchar.h>

#define SCC_UNPACK(...) __VA_ARGS__

#define SCC_LIBC(name) ((__typeof__(name) *)scc_route_##name.libc)
// The same for a function's own interceptor. Headers do not declare the _chk forms.
#define SCC_NEXT(name) ((__typeof__(scc_intercept_##name) *)scc_route_##name.libc)

// For the helpers that look at the interceptor's caller, and so must become part of it.
#define SCC_PART static inline __attribute__((always_inline))
#define SCC_LIBRARY_SITE(function)                                                                 \
  (&(const struct scc_site){SCC_CALLER(), function, scc_excuses_library})

// Runs CHECK before the call. It can use `function`, the name.
#define SCC_BEFORE(type, name, parameters, arguments, CHECK)                                       \
  type scc_intercept_##name parameters {                                                           \
    const char *const function = #name;                                                            \
    CHECK;                                                                                         \
    return SCC_NEXT(name) arguments;                                                               \
  }

// Runs CHECK after the call. It can also use `result`.
#define SCC_AFTER(type, name, parameters, arguments, CHECK)                                        \
  type scc_intercept_##name parameters {                                                           \
    const char *const function = #name;                                                            \
    type result = SCC_NEXT(name) arguments;                                                        \
    CHECK;                                                                                         \
    return result;                                                                                 \
  }

// Only jumps on if `passes` holds. The braces that follow are the function for when it does not.
#define SCC_UNLESS(passes, type, name, parameters, arguments)                                      \
  static type check_##name parameters;                                                             \
  type scc_intercept_##name parameters {                                                           \
    if (SCC_LIKELY(passes))                                                                        \
      return SCC_NEXT(name) arguments;                                                             \
    __attribute__((musttail)) return check_##name arguments;                                       \
  }                                                                                                \
  __attribute__((noinline)) static type check_##name parameters

// scc_quick_room in fewer instructions, for a pointer that is its own base.
static inline size_t scc_room_from(const void *p) {
  int64_t room = (int64_t)((uintptr_t)scc_entry((uintptr_t)p) - (uintptr_t)p);
  return room > 0 ? (size_t)room : 0;
}

static inline bool scc_fits(const void *p, size_t size) { return size <= scc_room_from(p); }

// `p` for a check that measures, which would otherwise stop short at a local that has returned.
SCC_PART struct scc_pointer scc_measurable(const void *p) {
  if (SCC_UNLIKELY(!scc_room_from(p)))
    scc_forget_returned_local((uintptr_t)p, &SCC_CALLER());
  return scc_loaded(p);
}

SCC_PART void scc_touches(const char *function, const void *p, size_t size, unsigned use) {
  if (SCC_UNLIKELY(!scc_fits(p, size)) && p)
    scc_judge_bytes(SCC_LIBRARY_SITE(function), scc_loaded(p), size, use);
}

SCC_PART void scc_reads(const char *function, const void *p, size_t count, size_t style) {
  scc_touches(function, p, scc_bytes_in(count, style), SCC_READ);
}

// A string, up to its terminator or `limit`.
SCC_PART void scc_reads_text(const char *function, const void *p, size_t limit, size_t style) {
  size_t room = scc_room_from(p);
  if (room < SCC_ADDRESS_LIMIT && (style || SCC_LIBC(strnlen)(p, scc_min(limit, room)) >= room))
    scc_check_string(SCC_LIBRARY_SITE(function), scc_measurable(p), limit, style);
}

// A string of which the call has read only the first `count` characters.
SCC_PART void scc_reads_start(const char *function, const void *p, size_t count, size_t style) {
  if (SCC_UNLIKELY(scc_control.options.strict_string_checks))
    scc_reads_text(function, p, SCC_NO_LIMIT, style);
  else
    scc_reads(function, p, count, style);
}

// A string that was searched, up to `matched` characters from `found` on, or else to its end.
SCC_PART void scc_searched(const char *function, const void *p, const void *found, size_t matched,
                           size_t style) {
  size_t skipped = ((uintptr_t)found - (uintptr_t)p) / scc_character_size(style);
  if (found)
    scc_reads_start(function, p, skipped + matched, style);
  else
    scc_reads_text(function, p, SCC_NO_LIMIT, style);
}

#endif
