// The printf family: the format, the strings that it prints, `%n` and the output buffer.
//
// An overflow of the buffer has to be found before the call, which could wreck the stack. Reading the
// format gives an upper bound on the output. Only if that does not fit is the output measured, by
// formatting it.
#include "formats.h"

#include "shared/give_ups.h"

#include <errno.h>
#include <limits.h>
#include <printf.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

enum passing { UNKNOWN, IN_WORD, AS_DOUBLE, AS_LONG_DOUBLE };

// More than any call can print.
static const size_t unbounded = INT32_MAX;

// Arguments count from 1, and 0 is none.
struct conversion {
  size_t precision;
  uint32_t argument, width_argument, precision_argument;
  uint32_t width, letter;
  uint32_t spelled_in; // this many characters of the format
  uint8_t length;
  uint8_t passing;
  bool has_prefix; // a sign, a space or 0x
  bool uses_locale;
};

struct call {
  const struct scc_site *site;
  const void *const *bases;
  struct scc_format format;
  bool needs_bound;
};

static inline size_t read_star(struct scc_format *format, size_t *next_argument) {
  if (!scc_accept(format, '*'))
    return 0;
  size_t position = scc_read_position(format);
  return position ? position : (*next_argument)++;
}

// False for a letter that the program may have registered, after which nothing can be told.
static inline bool read_modifiers_and_letter(struct scc_format *format, size_t *next_argument,
                                             struct conversion *c) {
  c->argument = scc_read_position(format);
  for (; scc_is_one_of(scc_peek(format), "-+ #0'I"); format->at++) {
    c->has_prefix |= scc_is_one_of(scc_peek(format), "+ #");
    c->uses_locale |= scc_is_one_of(scc_peek(format), "'I");
  }
  c->width_argument = read_star(format, next_argument);
  size_t width = scc_read_number(format);
  c->width = width == SCC_NO_LIMIT ? 0 : width;
  if (scc_accept(format, '.') && !(c->precision_argument = read_star(format, next_argument))) {
    c->precision = scc_read_number(format);
    c->precision = c->precision == SCC_NO_LIMIT ? 0 : c->precision;
  }
  c->length = scc_read_length(format);
  c->letter = scc_peek(format);
  if (scc_is_one_of(c->letter, "sduxciopXnbBCS"))
    c->passing = IN_WORD;
  else if (scc_is_one_of(c->letter, "fgeEFGaA"))
    c->passing = c->length == SCC_LONG_DOUBLE ? AS_LONG_DOUBLE : AS_DOUBLE;
  else if (!scc_is_one_of(c->letter, "m%"))
    return false;
  format->at++;
  if (!c->argument && c->passing)
    c->argument = (*next_argument)++;
  return true;
}

static inline bool read_conversion(struct scc_format *format, size_t *next_argument,
                                   struct conversion *c) {
  const size_t start = format->at - 1;
  *c = (struct conversion){
      .precision = SCC_NO_LIMIT, .length = sizeof(int), .letter = scc_peek(format)};
  // Most conversions are a letter alone.
  if (scc_is_one_of(c->letter, "sduxc")) {
    c->passing = IN_WORD;
    c->argument = (*next_argument)++;
    format->at++;
  } else if (!read_modifiers_and_letter(format, next_argument, c)) {
    return false;
  }
  c->spelled_in = format->at - start;
  return true;
}

// register_printf_specifier can give any letter other arguments. Asking is slow, so this comes only
// before a pointer is used that the shadow does not vouch for.
static bool has_redefined_letter(struct scc_format format) {
  struct conversion c;
  for (size_t next = 1; scc_next_conversion(&format) && read_conversion(&format, &next, &c);) {
    int type = PA_INT;
    size_t count = parse_printf_format((char[]){'%', (char)c.letter, 0}, 1, &type);
    int expected = c.letter == 's'       ? PA_STRING
                   : c.letter == 'S'     ? PA_WSTRING
                   : c.letter == 'p'     ? PA_POINTER
                   : c.letter == 'c'     ? PA_CHAR
                   : c.letter == 'C'     ? PA_WCHAR
                   : c.passing > IN_WORD ? PA_DOUBLE
                                         : PA_INT;
    if (count != (c.passing != UNKNOWN) || (type & ~PA_FLAG_MASK) != expected) {
      scc_give_up(SCC_GIVE_UP_UNKNOWN_FORMAT);
      return true;
    }
  }
  return false;
}

enum { BATCH_SIZE = 16 };

// A format's conversions, a batch at a time. Most formats have one batch, and so are read only once.
struct conversions {
  struct scc_format rest;
  size_t next_argument, batches, count;
  bool is_broken; // by a conversion that cannot be read, after these
  struct conversion list[BATCH_SIZE];
};

// False if there are no more.
static bool read_batch(struct conversions *read) {
  if (read->count < BATCH_SIZE)
    return false;
  struct scc_format rest = read->rest;
  size_t count = 0;
  while (count < BATCH_SIZE && !read->is_broken && scc_next_conversion(&rest)) {
    read->is_broken = !read_conversion(&rest, &read->next_argument, &read->list[count]);
    count += !read->is_broken;
  }
  read->count = count;
  read->rest = rest;
  read->batches++;
  return true;
}

static void read_first_batch(struct conversions *read, struct scc_format format) {
  if (read->batches == 1 && read->count < BATCH_SIZE)
    return;
  read->rest = format;
  read->next_argument = 1;
  read->batches = 0;
  read->count = BATCH_SIZE;
  read->is_broken = false;
  read_batch(read);
}

#define FOR_EACH_CONVERSION(c, read, format)                                                       \
  for (bool more = (read_first_batch(read, format), true); more; more = read_batch(read))          \
    for (struct conversion *c = (read)->list; (c) < (read)->list + (read)->count; (c)++)

static size_t last_argument_of(const struct conversion *c) {
  return scc_max(c->argument, scc_max(c->width_argument, c->precision_argument));
}

// Turns each of `values`, which says how that argument is passed, into the argument. Returns the
// number of the first that it could not fetch.
static size_t fetch_arguments(uintptr_t *values, size_t size, va_list arguments) {
  size_t count = 1;
  va_list rest;
  va_copy(rest, arguments);
  for (values[0] = 0; count < size && values[count] != UNKNOWN; count++) {
    if (values[count] == IN_WORD) {
      values[count] = va_arg(rest, uintptr_t);
    } else {
      // NOLINTNEXTLINE(bugprone-branch-clone): the types differ.
      double real = values[count] == AS_DOUBLE ? va_arg(rest, double)
                                               : (va_arg(rest, long double), __builtin_inf());
      __builtin_memcpy(&values[count], &real, sizeof real);
    }
  }
  va_end(rest);
  return count;
}

static size_t integer_bound(const struct conversion *c, uintptr_t value) {
  bool is_signed = c->letter == 'd' || c->letter == 'i';
  if (c->length <= sizeof(int))
    value = is_signed ? (uintptr_t)(intptr_t)(int)value : (uint32_t)value;
  // A char or a short may turn negative as it is cut down.
  bool has_sign = is_signed && ((intptr_t)value < 0 || c->length < sizeof(int));
  if (is_signed && (intptr_t)value < 0)
    value = -value;
  size_t digits = 1, radix = c->letter == 'o' ? 8 : scc_is_one_of(c->letter, "xX") ? 16 : 10;
  for (size_t power = 1; !__builtin_mul_overflow(power, radix, &power) && value >= power;)
    digits++;
  return scc_max(digits, c->precision == SCC_NO_LIMIT ? 0 : c->precision) +
         (c->has_prefix ? 2 : has_sign);
}

static size_t real_bound(const struct conversion *c, uintptr_t bits) {
  const size_t default_precision = 6, hexadecimal_digits = 13, exponent_bias = 1023;
  const size_t sign_and_point = 3, exponent_and_first_digit = 9;
  size_t precision = c->precision == SCC_NO_LIMIT ? default_precision : c->precision;
  size_t exponent = scc_max(bits << 1 >> 53, exponent_bias) - exponent_bias;
  if (c->passing == AS_LONG_DOUBLE)
    return unbounded;
  if (c->letter == 'f' || c->letter == 'F') // Each bit is worth less than a third of a digit.
    return sign_and_point + exponent / 3 + 2 + precision;
  return sign_and_point + exponent_and_first_digit +
         (scc_is_one_of(c->letter, "aA") ? scc_max(precision, hexadecimal_digits) : precision);
}

// A precision counts the bytes that are written, and a wide character may become several.
static size_t wide_characters_for(const wchar_t *text, size_t precision) {
  size_t room = scc_characters(text, SCC_WIDE), count = 0;
  int error_number = errno;
  char bytes[MB_LEN_MAX];
  mbstate_t state = {0};
  for (size_t written = 0; written < precision; count++)
    written += count < room && text[count] ? scc_min(wcrtomb(bytes, text[count], &state), unbounded)
                                           : precision;
  errno = error_number;
  return count;
}

static size_t check_string(const struct call *call, const struct conversion *c,
                           struct scc_pointer p) {
  size_t style = c->letter == 'S' || c->length > sizeof(int) ? SCC_WIDE : 0;
  if (!p.address)
    return sizeof "(null)";
  size_t length = scc_quick_length(p, c->precision, style);
  if (length != SIZE_MAX)
    return style ? unbounded : length;
  if ((!call->needs_bound && scc_surely_fits(p, SCC_ADDRESS_LIMIT)) ||
      !scc_control.options.check_printf || has_redefined_letter(call->format))
    return unbounded;
  bool is_converted = style && !call->format.style && c->precision != SCC_NO_LIMIT;
  length = scc_check_string(
      call->site, p, is_converted ? wide_characters_for(p.address, c->precision) : c->precision,
      style);
  return style ? unbounded : length;
}

// Returns the most that the conversion prints, leaving its width aside.
static size_t check_conversion(const struct call *call, const struct conversion *c,
                               uintptr_t value) {
  if (c->letter == 's' || c->letter == 'S')
    return check_string(call, c, scc_with_base(call->bases, (const void *)value));
  if (c->letter == 'n') {
    struct scc_pointer p = scc_with_base(call->bases, (const void *)value);
    size_t size = scc_min(c->length, sizeof(long));
    if (!scc_surely_fits(p, size) && scc_control.options.check_printf &&
        !has_redefined_letter(call->format))
      scc_judge_bytes(call->site, p, size, SCC_WRITE);
    return 0;
  }
  if (!call->needs_bound || c->uses_locale)
    return unbounded;
  if (c->passing > IN_WORD)
    return real_bound(c, value);
  if (c->letter == 'c' && c->length == sizeof(int))
    return 1;
  if (c->letter == 'p' && c->precision == SCC_NO_LIMIT)
    return sizeof "0x0123456789abcdef";
  return scc_is_one_of(c->letter, "duxioX") ? integer_bound(c, value) : unbounded;
}

// Checks the conversions against the first `size` arguments. Returns by how much they may be longer in
// the output than in the format.
static size_t check_conversions(const struct call *call, struct conversions *read, size_t size,
                                va_list arguments) {
  // Arguments may be used in any order, so their types come first.
  uintptr_t values[size];
  for (size_t i = 0; i < size; i++)
    values[i] = UNKNOWN;
  FOR_EACH_CONVERSION(c, read, call->format) {
    if (last_argument_of(c) < size) {
      values[c->width_argument] = values[c->precision_argument] = IN_WORD;
      values[c->argument] = c->passing;
    }
  }
  size_t count = fetch_arguments(values, size, arguments), growth = read->is_broken ? unbounded : 0;
  FOR_EACH_CONVERSION(c, read, call->format) {
    if (last_argument_of(c) >= count) { // The format skips an argument, whose type we then lack.
      scc_give_up(SCC_GIVE_UP_UNKNOWN_FORMAT);
      return unbounded;
    }
    int64_t precision = (int)values[c->precision_argument], width = (int)values[c->width_argument];
    if (c->precision_argument && precision >= 0)
      c->precision = (size_t)precision;
    size_t least = scc_max(c->width, (size_t)(width < 0 ? -width : width));
    growth += scc_max(check_conversion(call, c, values[c->argument]), least) - c->spelled_in;
  }
  return growth;
}

// Returns the most that the call prints, with the terminator, or 0 if an argument is missing.
static size_t check_arguments(const struct call *call, size_t format_length, size_t passed,
                              va_list arguments) {
  struct conversions read;
  read.batches = 0;
  size_t last = 0;
  bool has_pointers = false;
  FOR_EACH_CONVERSION(c, &read, call->format) {
    last = scc_max(last, last_argument_of(c));
    has_pointers |= scc_is_one_of(c->letter, "sSn");
  }
  if (read.is_broken && scc_peek(&read.rest))
    scc_give_up(SCC_GIVE_UP_UNKNOWN_FORMAT);
  if (last > passed && !has_redefined_letter(call->format)) {
    scc_report_missing_argument(call->site, call->format.text, last, passed);
    return 0;
  }
  if (!has_pointers && !call->needs_bound)
    return unbounded;
  // Whatever numbers a format names, it gives fewer arguments a type than it has characters.
  return format_length + 1 +
         check_conversions(call, &read, scc_min(last, format_length) + 1, arguments);
}

static void measure_output(const struct scc_site *site, struct scc_pointer out, size_t limit,
                           const char *format, va_list arguments) {
  int error_number = errno;
  va_list copy;
  va_copy(copy, arguments);
  int length = vsnprintf(0, 0, format, copy);
  va_end(copy);
  errno = error_number;
  if (length >= 0)
    scc_check_bytes(site, out, scc_min((size_t)length + 1, limit), SCC_WRITE);
  else
    scc_give_up(SCC_GIVE_UP_UNMEASURED_CALL);
}

void scc_check_printf(const struct scc_site *site, const void *const *bases, void *out,
                      size_t limit, size_t style, const void *format, va_list arguments) {
  if (!format)
    return;
  struct scc_pointer output = scc_with_base(bases, out);
  const struct call call = {site,
                            bases,
                            {format, style & SCC_WIDE, 0},
                            !scc_surely_fits(output, scc_min(limit, unbounded))};
  size_t length = scc_check_string(site, scc_with_base(bases, format), SCC_NO_LIMIT, style);
  size_t bound = check_arguments(&call, length, scc_passed_count(style), arguments);
  if (call.needs_bound && !scc_surely_fits(output, bound))
    measure_output(site, output, limit, format, arguments);
}

void __scc_libc_vprintf(const char *f, const void *const *bases, void *out, size_t limit,
                        size_t style, const void *format, va_list arguments) {
  scc_check_printf(SCC_SITE(f), bases, out, limit, style, format, arguments);
}

void __scc_libc_printf(const char *f, const void *const *bases, void *out, size_t limit,
                       size_t style, const void *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  scc_check_printf(SCC_SITE(f), bases, out, limit, style, format, arguments);
  va_end(arguments);
}
