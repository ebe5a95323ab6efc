// The functions that copy or fill. They are checked before the call, which could wreck the stack.
#include "checking.h"

static bool are_apart(const void *a, const void *b, size_t size) {
  return (uintptr_t)a - (uintptr_t)b >= size && (uintptr_t)b - (uintptr_t)a >= size;
}

static inline bool may_move(const void *to, const void *from, size_t count, size_t style) {
  size_t size = style & SCC_WIDE ? scc_bytes_in(count, style) : count;
  return scc_fits(to, size) && scc_fits(from, size) &&
         (style & SCC_MAY_OVERLAP || are_apart(to, from, size));
}

static void check_move(const struct scc_site *site, void *to, const void *from, size_t count,
                       size_t style) {
  if (!(style & SCC_MAY_OVERLAP) && to != from &&
      !are_apart(to, from, scc_bytes_in(count, style)) && scc_excuses_overlap(&site->frame))
    style |= SCC_MAY_OVERLAP;
  scc_check_move(site, scc_loaded(to), scc_loaded(from), count, style);
}

// Each of these defines a function and its _chk form, which takes one more argument. Reports give
// both the name that the source has.
#define MOVE_AS(name, function, style, parameters, arguments)                                      \
  SCC_UNLESS(may_move(to, from, count, style), void *, name, parameters, arguments) {              \
    check_move(SCC_LIBRARY_SITE(function), to, from, count, style);                                \
    return SCC_NEXT(name) arguments;                                                               \
  }
#define MOVE(name, style)                                                                          \
  MOVE_AS(name, #name, style, (void *to, const void *from, size_t count), (to, from, count))       \
  MOVE_AS(__##name##_chk, #name, style, (void *to, const void *from, size_t count, size_t room),   \
          (to, from, count, room))

MOVE(memcpy, 0)
MOVE(mempcpy, 0)
MOVE(memmove, SCC_MAY_OVERLAP)
MOVE(wmemcpy, SCC_WIDE)
MOVE(wmempcpy, SCC_WIDE)
MOVE(wmemmove, SCC_WIDE | SCC_MAY_OVERLAP)
MOVE_AS(bcopy, "bcopy", SCC_MAY_OVERLAP, (const void *from, void *to, size_t count),
        (from, to, count))

#define FILL_AS(name, function, size, parameters, arguments)                                       \
  SCC_UNLESS(scc_fits(to, size), void *, name, parameters, arguments) {                            \
    scc_touches(function, to, size, SCC_WRITE);                                                    \
    return SCC_NEXT(name) arguments;                                                               \
  }
#define FILL(name, size)                                                                           \
  FILL_AS(name, #name, size, (void *to, int value, size_t count), (to, value, count))              \
  FILL_AS(__##name##_chk, #name, size, (void *to, int value, size_t count, size_t room),           \
          (to, value, count, room))

FILL(memset, count)
FILL(wmemset, scc_bytes_in(count, SCC_WIDE))
FILL_AS(bzero, "bzero", size, (void *to, size_t size), (to, size))
FILL_AS(explicit_bzero, "explicit_bzero", size, (void *to, size_t size), (to, size))
FILL_AS(__explicit_bzero_chk, "explicit_bzero", size, (void *to, size_t size, size_t room),
        (to, size, room))

#define COPY_AS(name, function, limit, style, parameters, arguments)                               \
  void *scc_intercept_##name parameters {                                                          \
    scc_check_copy(SCC_LIBRARY_SITE(function), scc_measurable(to), scc_measurable(from), limit,    \
                   style);                                                                         \
    return SCC_NEXT(name) arguments;                                                               \
  }
#define COPY(name, style)                                                                          \
  COPY_AS(name, #name, SCC_NO_LIMIT, style, (void *to, const void *from), (to, from))              \
  COPY_AS(__##name##_chk, #name, SCC_NO_LIMIT, style, (void *to, const void *from, size_t room),   \
          (to, from, room))
#define LIMITED_COPY(name, style)                                                                  \
  COPY_AS(name, #name, limit, style, (void *to, const void *from, size_t limit),                   \
          (to, from, limit))                                                                       \
  COPY_AS(__##name##_chk, #name, limit, style,                                                     \
          (void *to, const void *from, size_t limit, size_t room), (to, from, limit, room))

COPY(strcpy, 0)
COPY(stpcpy, 0)
COPY(strcat, SCC_APPENDS)
COPY(wcscpy, SCC_WIDE)
COPY(wcpcpy, SCC_WIDE)
COPY(wcscat, SCC_WIDE | SCC_APPENDS)
LIMITED_COPY(strncpy, SCC_PADS)
LIMITED_COPY(stpncpy, SCC_PADS)
LIMITED_COPY(strncat, SCC_APPENDS)
LIMITED_COPY(wcsncpy, SCC_WIDE | SCC_PADS)
LIMITED_COPY(wcpncpy, SCC_WIDE | SCC_PADS)
LIMITED_COPY(wcsncat, SCC_WIDE | SCC_APPENDS)

void *scc_intercept_memccpy(void *to, const void *from, int last, size_t limit) {
  size_t size = scc_check_search(SCC_LIBRARY_SITE("memccpy"), scc_measurable(from), last, limit);
  scc_touches("memccpy", to, size, SCC_WRITE);
  return SCC_NEXT(memccpy)(to, from, last, limit);
}

#define DUPLICATE(name, style)                                                                     \
  SCC_BEFORE(void *, name, (const void *text), (text),                                             \
             scc_reads_text(function, text, SCC_NO_LIMIT, style))
#define LIMITED_DUPLICATE(name)                                                                    \
  SCC_BEFORE(void *, name, (const void *text, size_t limit), (text, limit),                        \
             scc_reads_text(function, text, limit, 0))

DUPLICATE(strdup, 0)
DUPLICATE(__strdup, 0)
DUPLICATE(wcsdup, SCC_WIDE)
LIMITED_DUPLICATE(strndup)
LIMITED_DUPLICATE(__strndup)

// Only the call can tell how much it writes.
#define TRANSFORM(name, style)                                                                     \
  SCC_AFTER(                                                                                       \
      size_t, name, (void *to, const void *from, size_t limit), (to, from, limit),                 \
      scc_reads_text(function, from, SCC_NO_LIMIT, style);                                         \
      scc_touches(function, to, result < limit ? scc_bytes_in(result + 1, style) : 0, SCC_WRITE))

TRANSFORM(strxfrm, 0)
TRANSFORM(wcsxfrm, SCC_WIDE)
