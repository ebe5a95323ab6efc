// The scanf family, after the call: only then is it known which conversions stored anything.
#include "formats.h"

#include <string.h>

static void skip_set(struct scc_format *format) {
  scc_accept(format, '^');
  scc_accept(format, ']');
  while (scc_peek(format) && !scc_accept(format, ']'))
    format->at++;
}

static const void *argument_at(va_list arguments, size_t position) {
  va_list rest;
  va_copy(rest, arguments);
  const void *p = 0;
  while (position--)
    p = va_arg(rest, const void *);
  va_end(rest);
  return p;
}

static void check_store(const struct scc_site *site, struct scc_pointer p, uint32_t letter,
                        size_t width, size_t length, bool allocates) {
  size_t style = length > sizeof(int) || letter == 'S' || letter == 'C' ? SCC_WIDE : 0;
  size_t size = scc_min(length, sizeof(long));
  if (allocates || letter == 'p') {
    size = sizeof(void *);
  } else if (letter == 's' || letter == 'S' || letter == '[') {
    scc_check_written_string(site, p, style);
    return;
  } else if (letter == 'c' || letter == 'C') {
    size = scc_bytes_in(width == SCC_NO_LIMIT ? 1 : width, style);
  } else if (strchr("eEfFgGaA", (int)letter)) {
    const size_t extended_precision = 10;
    size = length == SCC_LONG_DOUBLE ? extended_precision : scc_max(length, sizeof(float));
  }
  scc_check_bytes(site, p, size, SCC_WRITE);
}

static void check_scanf(const struct scc_site *site, const void *const *bases, int64_t assigned,
                        struct scc_format format, va_list arguments) {
  for (size_t next = 1; assigned >= 0 && scc_next_conversion(&format);) {
    size_t position = scc_read_position(&format);
    bool discards = false;
    for (; scc_peek(&format) == '*' || scc_peek(&format) == '\'' || scc_peek(&format) == 'I';
         format.at++)
      discards |= scc_peek(&format) == '*';
    size_t width = scc_read_number(&format);
    bool allocates = scc_accept(&format, 'm');
    size_t length = scc_read_length(&format);
    uint32_t letter = scc_peek(&format);
    if (!letter || letter >= 128 || !strchr("diouxXneEfFgGaAsScC[p", (int)letter))
      return;
    format.at++;
    if (letter == '[')
      skip_set(&format);
    if (discards)
      continue;
    // A `%n` after the last store may or may not have been reached; its pointer must be good anyway.
    if (letter != 'n' && !assigned--)
      return;
    const void *p = argument_at(arguments, position ? position : next++);
    check_store(site, scc_with_base(bases, p), letter, width, length, allocates);
  }
}

void __scc_libc_vscanf(const char *f, const void *const *bases, int64_t assigned, size_t style,
                       const void *format, va_list arguments) {
  check_scanf(SCC_SITE(f), bases, assigned, (struct scc_format){format, style, 0}, arguments);
}

void __scc_libc_scanf(const char *f, const void *const *bases, int64_t assigned, size_t style,
                      const void *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  check_scanf(SCC_SITE(f), bases, assigned, (struct scc_format){format, style, 0}, arguments);
  va_end(arguments);
}
