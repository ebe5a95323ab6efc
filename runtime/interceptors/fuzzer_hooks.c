// A fuzzing engine learns magic strings from what the comparing functions are given. If it is in the
// process, their calls go to libc by way of these, from checked and unchecked code alike.
#include "route.h"

#define UNPACK(...) __VA_ARGS__

#define HOOK(type, name, parameters)                                                               \
  SCC_EXPORT __attribute__((weak)) void __sanitizer_weak_hook_##name(                              \
      void *caller, UNPACK parameters, type result);

#define TELL(type, name, hook, parameters, arguments)                                              \
  HOOK(type, hook, parameters)                                                                     \
  static type tell_##name parameters {                                                             \
    type result = ((__typeof__(tell_##name) *)__scc_route_##name.libc)arguments;                   \
    __sanitizer_weak_hook_##hook(__builtin_return_address(0), UNPACK arguments, result);           \
    return result;                                                                                 \
  }

#define BYTES (const void *a, const void *b, size_t size), (a, b, size)
#define TEXTS (const char *a, const char *b), (a, b)
#define LIMITED_TEXTS (const char *a, const char *b, size_t limit), (a, b, limit)
#define WITH(X, ...) X(__VA_ARGS__)

#define COMPARISONS(X)                                                                             \
  WITH(X, int, memcmp, memcmp, BYTES)                                                              \
  WITH(X, int, bcmp, memcmp, BYTES)                                                                \
  WITH(X, int, __memcmpeq, memcmp, BYTES)                                                          \
  WITH(X, int, strcmp, strcmp, TEXTS)                                                              \
  WITH(X, int, strcasecmp, strcasecmp, TEXTS)                                                      \
  WITH(X, int, strncmp, strncmp, LIMITED_TEXTS)                                                    \
  WITH(X, int, strncasecmp, strncasecmp, LIMITED_TEXTS)                                            \
  WITH(X, char *, strstr, strstr, TEXTS)                                                           \
  WITH(X, char *, strcasestr, strcasestr, TEXTS)                                                   \
  X(void *, memmem, memmem, (const void *a, size_t size, const void *b, size_t b_size),            \
    (a, size, b, b_size))

COMPARISONS(TELL)

static void route_through(struct scc_route *route, void *teller) {
  if (scc_libc_behind(route) && route->leads_to_libc)
    route->next = teller;
}

void scc_route_comparisons_to_engine(void) {
#define ROUTE(type, name, hook, ...)                                                               \
  if (__sanitizer_weak_hook_##hook)                                                                \
    route_through(&__scc_route_##name, tell_##name);
  COMPARISONS(ROUTE)
}
