// mem and str functions that are called through a pointer. The pointer keeps its value, since
// programs compare it, so call sites test whether it lies near these functions and then ask here.
#include "measure.h"

#include "shared/skip_interceptor.h"

#include <string.h>
#include <strings.h>

enum shape {
  MOVE,
  SET,
  COMPARE_BYTES,
  SEARCH,
  COPY,
  COMPARE,
  READ,
  READ_TWO,
  FIND,
  FIND_PART,
  SPAN,
  BREAK
};

// X(function, shape, whether it takes a limit, style)
#define FUNCTIONS(X)                                                                               \
  X(memcpy, MOVE, true, 0)                                                                         \
  X(memmove, MOVE, true, SCC_MAY_OVERLAP)                                                          \
  X(mempcpy, MOVE, true, 0)                                                                        \
  X(memset, SET, true, 0)                                                                          \
  X(memcmp, COMPARE_BYTES, true, 0)                                                                \
  X(memchr, SEARCH, true, 0)                                                                       \
  X(strcpy, COPY, false, 0)                                                                        \
  X(stpcpy, COPY, false, 0)                                                                        \
  X(strncpy, COPY, true, SCC_PADS)                                                                 \
  X(strcat, COPY, false, SCC_APPENDS)                                                              \
  X(strncat, COPY, true, SCC_APPENDS)                                                              \
  X(strcmp, COMPARE, false, 0)                                                                     \
  X(strncmp, COMPARE, true, 0)                                                                     \
  X(strcasecmp, COMPARE, false, SCC_FOLDS_CASE)                                                    \
  X(strncasecmp, COMPARE, true, SCC_FOLDS_CASE)                                                    \
  X(strcoll, READ_TWO, false, 0)                                                                   \
  X(strstr, FIND_PART, false, 0)                                                                   \
  X(strspn, SPAN, false, 0)                                                                        \
  X(strcspn, BREAK, false, 0)                                                                      \
  X(strpbrk, BREAK, false, 0)                                                                      \
  X(strlen, READ, false, 0)                                                                        \
  X(strnlen, READ, true, 0)                                                                        \
  X(strdup, READ, false, 0)                                                                        \
  X(strndup, READ, true, 0)                                                                        \
  X(strrchr, READ, false, 0)                                                                       \
  X(strchr, FIND, false, 0)

struct scc_span __scc_libc_span;

#define DECLARE(function, ...) static const void *direct_##function;
FUNCTIONS(DECLARE)

__attribute__((constructor)) static void find_span(void) {
  uintptr_t low = UINTPTR_MAX, high = 0;
#define WIDEN(function, ...)                                                                       \
  low = scc_min(low, (uintptr_t)(function)), high = scc_max(high, (uintptr_t)(function));
  FUNCTIONS(WIDEN)
#define SKIP(function, ...) direct_##function = scc_skip_interceptor((void *)(function));
  FUNCTIONS(SKIP)
  __scc_libc_span = (struct scc_span){low, high - low + 1};
}

// These stop at what they look for, which in a long text may be well before the terminator.
static void check_scan(const struct scc_site *site, enum shape shape, struct scc_pointer string,
                       const char *wanted) {
  const char *text = string.address;
  size_t room = text && wanted ? scc_room(text) : SCC_ADDRESS_LIMIT, i = 0;
  if (room >= SCC_ADDRESS_LIMIT)
    return;
  size_t length = strlen(wanted);
  for (; i < room && text[i]; i++)
    if (shape == FIND_PART ? length <= room - i && !strncmp(text + i, wanted, length)
                           : !strchr(wanted, text[i]) == (shape == SPAN))
      break;
  scc_check_bytes(site, string, i + 1, SCC_READ);
}

static void check(const struct scc_site *site, enum shape shape, bool is_limited, size_t style,
                  struct scc_pointer a, struct scc_pointer b, size_t c) {
  size_t limit = is_limited ? c : SCC_NO_LIMIT, second = (size_t)b.address;
  switch (shape) {
  case MOVE:
    scc_check_move(site, a, b, c, style);
    break;
  case SET:
    scc_check_bytes(site, a, c, SCC_WRITE);
    break;
  case COMPARE_BYTES:
    scc_check_compare_bytes(site, a, b, c);
    break;
  case SEARCH:
    scc_check_search(site, a, (int)second, c);
    break;
  case COPY:
    scc_check_copy(site, a, b, limit, style);
    break;
  case COMPARE:
    scc_check_compare(site, a, b, limit, style);
    break;
  case READ_TWO:
    scc_check_text(site, a, limit, 0);
    scc_check_text(site, b, limit, 0);
    break;
  case READ:
    scc_check_text(site, a, is_limited ? second : SCC_NO_LIMIT, 0);
    break;
  case FIND:
    check_scan(site, BREAK, a, (const char[]){(char)second, 0});
    break;
  case FIND_PART:
  case SPAN:
  case BREAK:
    scc_check_text(site, b, limit, 0);
    check_scan(site, shape, a, b.address);
    break;
  }
}

const void *__scc_libc_indirect(const void *callee, SCC_POINTER(a), SCC_POINTER(b), size_t c) {
  // glibc's memcpy and memmove may be one function, though the compiler assumes otherwise.
  const void *volatile move = (const void *)memmove;
  size_t leniency = callee == move ? SCC_MAY_OVERLAP : 0;
#define TRY(function, shape, is_limited, style)                                                    \
  if (callee == (const void *)(function)) {                                                        \
    check(SCC_SITE(#function), shape, is_limited, (style) | leniency, SCC_PAIR(a), SCC_PAIR(b),    \
          c);                                                                                      \
    return direct_##function;                                                                      \
  }
  FUNCTIONS(TRY)
  return callee;
}
