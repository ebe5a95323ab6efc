// The printf family: the format, the strings that it prints, `%n` and the output buffer.
#include "formats.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum passing { UNKNOWN, IN_WORD, AS_DOUBLE, AS_LONG_DOUBLE };

// Arguments count from 1, and 0 is none.
struct conversion {
  size_t argument, width_argument, precision_argument;
  size_t precision, length;
  uint32_t letter;
  enum passing passing;
};

static size_t read_star(struct scc_format *format, size_t *next_argument) {
  if (!scc_accept(format, '*'))
    return 0;
  size_t position = scc_read_position(format);
  return position ? position : (*next_argument)++;
}

static bool is_one_of(uint32_t letter, const char *letters) {
  return letter && letter < 128 && strchr(letters, (int)letter);
}

// False for a letter that the program may have registered, after which nothing can be told.
static bool read_conversion(struct scc_format *format, size_t *next_argument,
                            struct conversion *c) {
  *c = (struct conversion){.argument = scc_read_position(format), .precision = SCC_NO_LIMIT};
  while (is_one_of(scc_peek(format), "-+ #0'I"))
    format->at++;
  c->width_argument = read_star(format, next_argument);
  scc_read_number(format);
  if (scc_accept(format, '.') && !(c->precision_argument = read_star(format, next_argument))) {
    c->precision = scc_read_number(format);
    c->precision = c->precision == SCC_NO_LIMIT ? 0 : c->precision;
  }
  c->length = scc_read_length(format);
  c->letter = scc_peek(format);
  if (is_one_of(c->letter, "diouxXbBcCsSpn"))
    c->passing = IN_WORD;
  else if (is_one_of(c->letter, "eEfFgGaA"))
    c->passing = c->length == SCC_LONG_DOUBLE ? AS_LONG_DOUBLE : AS_DOUBLE;
  else if (!is_one_of(c->letter, "m%"))
    return false;
  format->at++;
  if (!c->argument && c->passing)
    c->argument = (*next_argument)++;
  return c->argument < SCC_MOST_ARGUMENTS && c->width_argument < SCC_MOST_ARGUMENTS &&
         c->precision_argument < SCC_MOST_ARGUMENTS;
}

// Arguments may be used in any order, so their types come first. Returns how many were fetched,
// plus one, or 0 if none is a pointer.
static size_t fetch_arguments(struct scc_format format, va_list arguments, uintptr_t *values) {
  uint8_t passing[SCC_MOST_ARGUMENTS] = {0};
  bool uses_memory = false;
  struct conversion c;
  for (size_t next = 1; scc_next_conversion(&format) && read_conversion(&format, &next, &c);) {
    passing[c.width_argument] = passing[c.precision_argument] = IN_WORD;
    passing[c.argument] = c.passing;
    uses_memory |= c.letter == 's' || c.letter == 'S' || c.letter == 'n';
  }
  size_t count = uses_memory;
  va_list rest;
  va_copy(rest, arguments);
  for (; count && count < SCC_MOST_ARGUMENTS && passing[count]; count++) {
    // NOLINTBEGIN(bugprone-branch-clone): the types differ.
    if (passing[count] == IN_WORD)
      values[count] = va_arg(rest, uintptr_t);
    else if (passing[count] == AS_DOUBLE)
      (void)va_arg(rest, double);
    else
      (void)va_arg(rest, long double);
    // NOLINTEND(bugprone-branch-clone)
  }
  va_end(rest);
  return count;
}

static void check_arguments(const struct scc_site *site, const void *const *bases,
                            struct scc_format format, va_list arguments) {
  uintptr_t values[SCC_MOST_ARGUMENTS] = {0};
  size_t count = fetch_arguments(format, arguments, values);
  struct conversion c;
  for (size_t next = 1;
       count && scc_next_conversion(&format) && read_conversion(&format, &next, &c);) {
    if (c.argument >= count || c.precision_argument >= count)
      continue;
    struct scc_pointer p = scc_with_base(bases, (const void *)values[c.argument]);
    if (c.precision_argument && (int)values[c.precision_argument] >= 0)
      c.precision = (size_t)(int)values[c.precision_argument];
    size_t style = c.letter == 'S' || c.length > sizeof(int) ? SCC_WIDE : 0;
    // A precision counts what is written, and a wide character may become several bytes.
    if (style && !format.style && c.precision != SCC_NO_LIMIT)
      c.precision = (c.precision + 3) / 4;
    if (c.letter == 's' || c.letter == 'S')
      scc_check_text(site, p, c.precision, style);
    else if (c.letter == 'n')
      scc_check_bytes(site, p, scc_min(c.length, sizeof(long)), SCC_WRITE);
  }
}

// Formatting twice is the price of stopping an overflow before it wrecks the stack.
static void check_output(const struct scc_site *site, struct scc_pointer out, size_t limit,
                         const char *format, va_list arguments) {
  if (scc_min(limit, INT32_MAX) <= scc_quick_room(out.base, out.address))
    return;
  int error_number = errno;
  va_list copy;
  va_copy(copy, arguments);
  int length = vsnprintf(0, 0, format, copy);
  va_end(copy);
  errno = error_number;
  if (length >= 0)
    scc_check_bytes(site, out, scc_min((size_t)length + 1, limit), SCC_WRITE);
}

static void check_printf(const struct scc_site *site, const void *const *bases, void *out,
                         size_t limit, size_t style, const void *format, va_list arguments) {
  if (!format)
    return;
  scc_check_text(site, scc_with_base(bases, format), SCC_NO_LIMIT, style);
  check_arguments(site, bases, (struct scc_format){format, style, 0}, arguments);
  if (out)
    check_output(site, scc_with_base(bases, out), limit, format, arguments);
}

void __scc_libc_vprintf(const char *f, const void *const *bases, void *out, size_t limit,
                        size_t style, const void *format, va_list arguments) {
  check_printf(SCC_SITE(f), bases, out, limit, style, format, arguments);
}

void __scc_libc_printf(const char *f, const void *const *bases, void *out, size_t limit,
                       size_t style, const void *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  check_printf(SCC_SITE(f), bases, out, limit, style, format, arguments);
  va_end(arguments);
}
