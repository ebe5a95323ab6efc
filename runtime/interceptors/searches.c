// The functions that read until they find something. Their result says how far that was, so they are
// checked after the call, and nothing is read twice.
#include "checking.h"

#define LENGTH(name, style)                                                                        \
  SCC_AFTER(size_t, name, (const void *text), (text), scc_reads(function, text, result + 1, style))
#define LIMITED_LENGTH(name, style)                                                                \
  SCC_AFTER(size_t, name, (const void *text, size_t limit), (text, limit),                         \
            scc_reads(function, text, scc_min(result + 1, limit), style))

LENGTH(strlen, 0)
LENGTH(wcslen, SCC_WIDE)
LIMITED_LENGTH(strnlen, 0)
LIMITED_LENGTH(wcsnlen, SCC_WIDE)

#define FIND_IN_ARRAY(name, type, style)                                                           \
  SCC_AFTER(const type *, name, (const type *p, int wanted, size_t limit), (p, wanted, limit),     \
            scc_reads(function, p, result ? (size_t)(result - p) + 1 : limit, style))

FIND_IN_ARRAY(memchr, char, 0)
FIND_IN_ARRAY(wmemchr, wchar_t, SCC_WIDE)
SCC_AFTER(const char *, rawmemchr, (const char *p, int wanted), (p, wanted),
          scc_reads(function, p, (size_t)(result - p) + 1, 0))
SCC_AFTER(const char *, memrchr, (const char *p, int wanted, size_t size), (p, wanted, size),
          scc_reads(function, result ? result : p, size - (size_t)(result ? result - p : 0), 0))

#define FIND_FIRST(name, style)                                                                    \
  SCC_AFTER(void *, name, (const void *text, int wanted), (text, wanted),                          \
            scc_searched(function, text, result, 1, style))
#define FIND_LAST(name, style)                                                                     \
  SCC_BEFORE(void *, name, (const void *text, int wanted), (text, wanted),                         \
             scc_reads_text(function, text, SCC_NO_LIMIT, style))

FIND_FIRST(strchrnul, 0)
FIND_FIRST(wcschr, SCC_WIDE)
FIND_LAST(strrchr, 0)
FIND_LAST(wcsrchr, SCC_WIDE)

const char *scc_intercept_strchr(const char *text, int wanted) {
  const char *stop = SCC_LIBC(strchrnul)(text, wanted);
  scc_reads_start("strchr", text, (size_t)(stop - text) + 1, 0);
  return *stop == (char)wanted ? stop : 0;
}

#define SPAN(name, style)                                                                          \
  SCC_AFTER(size_t, name, (const void *text, const void *set), (text, set),                        \
            scc_reads_text(function, set, SCC_NO_LIMIT, style);                                    \
            scc_reads_start(function, text, result + 1, style))
#define BREAK(name, style)                                                                         \
  SCC_AFTER(void *, name, (const void *text, const void *set), (text, set),                        \
            scc_reads_text(function, set, SCC_NO_LIMIT, style);                                    \
            scc_searched(function, text, result, 1, style))

SPAN(strspn, 0)
SPAN(strcspn, 0)
SPAN(wcsspn, SCC_WIDE)
SPAN(wcscspn, SCC_WIDE)
BREAK(strpbrk, 0)
BREAK(wcspbrk, SCC_WIDE)

// A program may take a long text token by token, so this does not look beyond the token.
SCC_PART void took_token(const char *function, const void *text, const void *set, const void *token,
                         size_t style) {
  if (!token)
    return;
  size_t length = style & SCC_WIDE ? SCC_LIBC(wcslen)(token) : SCC_LIBC(strlen)(token);
  scc_reads_text(function, set, SCC_NO_LIMIT, style);
  scc_searched(function, text ? text : token, token, length + 1, style);
}

SCC_AFTER(char *, strtok, (char *text, const char *set), (text, set),
          took_token(function, text, set, result, 0))
SCC_AFTER(char *, strtok_r, (char *text, const char *set, char **rest), (text, set, rest),
          took_token(function, text, set, result, 0))
SCC_AFTER(wchar_t *, wcstok, (wchar_t * text, const wchar_t *set, wchar_t **rest),
          (text, set, rest), took_token(function, text, set, result, SCC_WIDE))
SCC_AFTER(char *, strsep, (char **rest, const char *set), (rest, set),
          took_token(function, result, set, result, 0))

// libc leaves `stop` alone if the radix is invalid.
#define NUMBER(type, name, parameters, arguments)                                                  \
  type scc_intercept_##name parameters {                                                           \
    const char *stop = 0;                                                                          \
    type result = SCC_NEXT(name) arguments;                                                        \
    if (stop)                                                                                      \
      scc_reads_start(#name, text, (size_t)(stop - text) + 1, 0);                                  \
    if (stop && end)                                                                               \
      *end = stop;                                                                                 \
    return result;                                                                                 \
  }
#define INTEGER(name)                                                                              \
  NUMBER(long, name, (const char *text, const char **end, int radix), (text, &stop, radix))

INTEGER(strtol)
INTEGER(strtoul)
INTEGER(strtoll)
INTEGER(strtoull)
NUMBER(double, strtod, (const char *text, const char **end), (text, &stop))
