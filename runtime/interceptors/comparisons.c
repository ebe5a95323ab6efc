// The functions that compare. A fuzzing engine learns magic strings from what they are given, so they
// also call its hooks, for checked callers too.
#include "checking.h"

#include <strings.h>

#define HOOK(name, ...)                                                                            \
  SCC_EXPORT __attribute__((weak)) void __sanitizer_weak_hook_##name(void *caller, __VA_ARGS__)
HOOK(memcmp, const void *a, const void *b, size_t size, int result);
HOOK(strcmp, const char *a, const char *b, int result);
HOOK(strncmp, const char *a, const char *b, size_t limit, int result);
HOOK(strcasecmp, const char *a, const char *b, int result);
HOOK(strncasecmp, const char *a, const char *b, size_t limit, int result);
HOOK(strstr, const char *text, const char *part, char *result);
HOOK(strcasestr, const char *text, const char *part, char *result);
HOOK(memmem, const void *p, size_t size, const void *part, size_t part_size, void *result);

SCC_PART void compares_bytes(const char *function, const void *a, const void *b, size_t size) {
  scc_check_compare_bytes(SCC_LIBRARY_SITE(function), scc_measurable(a), scc_measurable(b), size);
}

SCC_PART void compares(const char *function, const void *a, const void *b, size_t limit,
                       size_t style) {
  scc_check_compare(SCC_LIBRARY_SITE(function), scc_measurable(a), scc_measurable(b), limit, style);
}

// Two strings nearly always differ or end within what the shadow vouches for, and then a comparison
// that is held to that much has the answer.
SCC_PART int compare_text(const char *function, const char *a, const char *b, size_t limit,
                          size_t style) {
  int (*compare)(const char *, const char *, size_t) =
      style ? SCC_LIBC(strncasecmp) : SCC_LIBC(strncmp);
  size_t room = scc_min(scc_room_from(a), scc_room_from(b));
  if (SCC_LIKELY(!scc_control.options.strict_string_checks)) {
    int result = compare(a, b, scc_min(limit, room));
    if (SCC_LIKELY(result || room >= scc_min(limit, SCC_ADDRESS_LIMIT) ||
                   SCC_LIBC(strnlen)(a, room) < room))
      return result;
  }
  compares(function, a, b, limit, style);
  return compare(a, b, limit);
}

SCC_PART char *found_text(const char *function, const char *text, const char *part, char *found) {
  size_t length = SCC_LIBC(strlen)(part);
  scc_reads(function, part, length + 1, 0);
  scc_searched(function, text, found, length, 0);
  return found;
}

SCC_PART void *find_bytes(const char *p, size_t size, const void *part, size_t part_size) {
  char *found = SCC_LIBC(memmem)(p, size, part, part_size);
  scc_reads("memmem", part, part_size, 0);
  scc_reads("memmem", p, found ? (size_t)(found - p) + part_size : size, 0);
  return found;
}

#define TELL(hook, arguments)                                                                      \
  __sanitizer_weak_hook_##hook(__builtin_return_address(0), SCC_UNPACK arguments, result)

// The body of an interceptor, which gets its result from CHECKED_CALL. Then tell_NAME, which is what
// a call that needs no check runs in a process that has the hook.
#define BODY_AND_TELLER(type, name, hook, parameters, arguments, CHECKED_CALL)                     \
  {                                                                                                \
    type result = CHECKED_CALL;                                                                    \
    if (__sanitizer_weak_hook_##hook)                                                              \
      TELL(hook, arguments);                                                                       \
    return result;                                                                                 \
  }                                                                                                \
  static type tell_##name parameters {                                                             \
    type result = SCC_NEXT(name) arguments;                                                        \
    TELL(hook, arguments);                                                                         \
    return result;                                                                                 \
  }
#define TELLING(type, name, parameters, arguments, CHECKED_CALL)                                   \
  type scc_intercept_##name parameters BODY_AND_TELLER(type, name, name, parameters, arguments,    \
                                                       CHECKED_CALL)

#define COMPARE_BYTES(name)                                                                        \
  SCC_UNLESS(scc_fits(a, size) && scc_fits(b, size) && !__sanitizer_weak_hook_memcmp, int, name,   \
             (const void *a, const void *b, size_t size), (a, b, size))                            \
  BODY_AND_TELLER(int, name, memcmp, (const void *a, const void *b, size_t size), (a, b, size),    \
                  (compares_bytes(#name, a, b, size), SCC_NEXT(name)(a, b, size)))
#define COMPARE(name, style)                                                                       \
  TELLING(int, name, (const char *a, const char *b), (a, b),                                       \
          compare_text(#name, a, b, SCC_NO_LIMIT, style))
#define LIMITED_COMPARE(name, style)                                                               \
  TELLING(int, name, (const char *a, const char *b, size_t limit), (a, b, limit),                  \
          compare_text(#name, a, b, limit, style))
#define FIND_TEXT(name)                                                                            \
  TELLING(char *, name, (const char *text, const char *part), (text, part),                        \
          found_text(#name, text, part, SCC_NEXT(name)(text, part)))

COMPARE_BYTES(memcmp)
COMPARE_BYTES(bcmp)
COMPARE_BYTES(__memcmpeq)
COMPARE(strcmp, 0)
COMPARE(strcasecmp, SCC_FOLDS_CASE)
LIMITED_COMPARE(strncmp, 0)
LIMITED_COMPARE(strncasecmp, SCC_FOLDS_CASE)
FIND_TEXT(strstr)
FIND_TEXT(strcasestr)
TELLING(void *, memmem, (const void *p, size_t size, const void *part, size_t part_size),
        (p, size, part, part_size), find_bytes(p, size, part, part_size))

void scc_route_comparisons_to_engine(void) {
#define ROUTE(name, hook)                                                                          \
  if (__sanitizer_weak_hook_##hook && scc_route_##name.next == scc_route_##name.libc)              \
  scc_route_##name.next = tell_##name
  ROUTE(memcmp, memcmp);
  ROUTE(bcmp, memcmp);
  ROUTE(__memcmpeq, memcmp);
  ROUTE(strcmp, strcmp);
  ROUTE(strncmp, strncmp);
  ROUTE(strcasecmp, strcasecmp);
  ROUTE(strncasecmp, strncasecmp);
  ROUTE(strstr, strstr);
  ROUTE(strcasestr, strcasestr);
  ROUTE(memmem, memmem);
}

// Engines have no hooks for the rest.
#define COMPARE_WIDE(name, style)                                                                  \
  SCC_BEFORE(int, name, (const void *a, const void *b), (a, b),                                    \
             compares(function, a, b, SCC_NO_LIMIT, SCC_WIDE | (style)))
#define LIMITED_COMPARE_WIDE(name, style)                                                          \
  SCC_BEFORE(int, name, (const void *a, const void *b, size_t limit), (a, b, limit),               \
             compares(function, a, b, limit, SCC_WIDE | (style)))
#define COLLATE(name, style)                                                                       \
  SCC_BEFORE(int, name, (const void *a, const void *b), (a, b),                                    \
             scc_reads_text(function, a, SCC_NO_LIMIT, style);                                     \
             scc_reads_text(function, b, SCC_NO_LIMIT, style))

COMPARE_WIDE(wcscmp, 0)
COMPARE_WIDE(wcscasecmp, SCC_FOLDS_CASE)
LIMITED_COMPARE_WIDE(wcsncmp, 0)
LIMITED_COMPARE_WIDE(wcsncasecmp, SCC_FOLDS_CASE)
COLLATE(strcoll, 0)
COLLATE(wcscoll, SCC_WIDE)
SCC_BEFORE(int, wmemcmp, (const void *a, const void *b, size_t count), (a, b, count),
           compares_bytes(function, a, b, scc_bytes_in(count, SCC_WIDE)))
SCC_AFTER(wchar_t *, wcsstr, (const wchar_t *text, const wchar_t *part), (text, part),
          scc_reads_text(function, part, SCC_NO_LIMIT, SCC_WIDE);
          scc_searched(function, text, result, SCC_LIBC(wcslen)(part), SCC_WIDE))
