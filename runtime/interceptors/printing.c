// The printf family. Each function comes in four forms: with `...` or a va_list, and plain or _chk.
#include "calls/formats.h"
#include "checking.h"

#include <stdio.h>

// What a function writes to, if that is the caller's memory.
struct output {
  void *buffer;
  size_t limit;
};

#define NOWHERE ((struct output){0, 0})
#define INTO(buffer, limit) ((struct output){buffer, limit})

// The length of wide output is known only afterwards. A failure may have filled the buffer or not.
#define PRINT(function, style, output, CALL)                                                       \
  if (!(style) && (output).buffer)                                                                 \
    scc_measurable((output).buffer);                                                               \
  scc_check_printf(SCC_LIBRARY_SITE(function), 0, (style) ? 0 : (output).buffer, (output).limit,   \
                   style, scc_measurable(format).address, list);                                   \
  int result = CALL;                                                                               \
  if ((style) && result >= 0)                                                                      \
  scc_touches(function, (output).buffer, scc_bytes_in((size_t)result + 1, style), SCC_WRITE)

// `parameters` and `arguments` end with the format.
#define PAIR(name, vname, function, style, output, parameters, arguments)                          \
  int scc_intercept_##vname(SCC_UNPACK parameters, va_list list) {                                 \
    PRINT("v" function, style, output, SCC_NEXT(vname)(SCC_UNPACK arguments, list));               \
    return result;                                                                                 \
  }                                                                                                \
  int scc_intercept_##name(SCC_UNPACK parameters, ...) {                                           \
    va_list list;                                                                                  \
    va_start(list, format);                                                                        \
    PRINT(function, style, output, SCC_NEXT(vname)(SCC_UNPACK arguments, list));                   \
    va_end(list);                                                                                  \
    return result;                                                                                 \
  }
#define PLAIN(name, ...) PAIR(name, v##name, #name, __VA_ARGS__)
#define FORTIFIED(name, ...) PAIR(__##name##_chk, __v##name##_chk, #name, __VA_ARGS__)

#define TO_STDOUT(name, style)                                                                     \
  PLAIN(name, style, NOWHERE, (const void *format), (format))                                      \
  FORTIFIED(name, style, NOWHERE, (int level, const void *format), (level, format))
#define TO_HANDLE(name, style, type)                                                               \
  PLAIN(name, style, NOWHERE, (type handle, const void *format), (handle, format))                 \
  FORTIFIED(name, style, NOWHERE, (type handle, int level, const void *format),                    \
            (handle, level, format))
#define TO_BUFFER(name, style)                                                                     \
  PLAIN(name, style, INTO(to, limit), (void *to, size_t limit, const void *format),                \
        (to, limit, format))                                                                       \
  FORTIFIED(name, style, INTO(to, limit),                                                          \
            (void *to, size_t limit, int level, size_t room, const void *format),                  \
            (to, limit, level, room, format))

TO_STDOUT(printf, 0)
TO_STDOUT(wprintf, SCC_WIDE)
TO_HANDLE(fprintf, 0, FILE *)
TO_HANDLE(fwprintf, SCC_WIDE, FILE *)
TO_HANDLE(dprintf, 0, int)
TO_HANDLE(asprintf, 0, char **)
TO_BUFFER(snprintf, 0)
TO_BUFFER(swprintf, SCC_WIDE)
PLAIN(sprintf, 0, INTO(to, SCC_NO_LIMIT), (void *to, const void *format), (to, format))
FORTIFIED(sprintf, 0, INTO(to, SCC_NO_LIMIT),
          (void *to, int level, size_t room, const void *format), (to, level, room, format))
