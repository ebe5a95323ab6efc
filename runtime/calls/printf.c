// The printf family: the format, the strings that it prints, `%n` and the output buffer.
//
// An overflow of the buffer has to be found before the call, which could wreck the stack. Reading the
// format gives an upper bound on the output. Only if that does not fit is the output measured, by
// formatting it.
#include "printf_format.h"

#include "shared/give_ups.h"

#include <errno.h>
#include <stdio.h>

// More than any call can print.
static const size_t unbounded = INT32_MAX;

struct call {
  const struct scc_site *site;
  const void *const *bases;
  struct scc_format format;
  bool needs_bound;
};

static size_t integer_bound(const struct scc_conversion *c, uintptr_t value) {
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

static size_t real_bound(const struct scc_conversion *c, uintptr_t bits) {
  const size_t default_precision = 6, hexadecimal_digits = 13, exponent_bias = 1023;
  const size_t sign_and_point = 3, exponent_and_first_digit = 9;
  size_t precision = c->precision == SCC_NO_LIMIT ? default_precision : c->precision;
  size_t exponent = scc_max(bits << 1 >> 53, exponent_bias) - exponent_bias;
  if (c->passing == SCC_AS_LONG_DOUBLE)
    return unbounded;
  if (c->letter == 'f' || c->letter == 'F') // Each bit is worth less than a third of a digit.
    return sign_and_point + exponent / 3 + 2 + precision;
  return sign_and_point + exponent_and_first_digit +
         (scc_is_one_of(c->letter, "aA") ? scc_max(precision, hexadecimal_digits) : precision);
}

static size_t check_string(const struct call *call, const struct scc_conversion *c,
                           struct scc_pointer p) {
  size_t style = c->letter == 'S' || c->length > sizeof(int) ? SCC_WIDE : 0;
  if (!p.address)
    return sizeof "(null)";
  size_t length = scc_quick_length(p, c->precision, style);
  if (length != SIZE_MAX)
    return style ? unbounded : length;
  if ((!call->needs_bound && scc_surely_fits(p, SCC_ADDRESS_LIMIT)) ||
      !scc_control.options.check_printf || scc_has_redefined_letter(call->format))
    return unbounded;
  bool is_converted = style && !call->format.style && c->precision != SCC_NO_LIMIT;
  length = scc_check_string(
      call->site, p, is_converted ? scc_wide_characters_for(p.address, c->precision) : c->precision,
      style);
  return style ? unbounded : length;
}

// Returns the most that the conversion prints, leaving its width aside.
static size_t check_conversion(const struct call *call, const struct scc_conversion *c,
                               uintptr_t value) {
  if (c->letter == 's' || c->letter == 'S')
    return check_string(call, c, scc_with_base(call->bases, (const void *)value));
  if (c->letter == 'n') {
    struct scc_pointer p = scc_with_base(call->bases, (const void *)value);
    size_t size = scc_min(c->length, sizeof(long));
    if (!scc_surely_fits(p, size) && scc_control.options.check_printf &&
        !scc_has_redefined_letter(call->format))
      scc_judge_bytes(call->site, p, size, SCC_WRITE);
    return 0;
  }
  if (!call->needs_bound || c->uses_locale)
    return unbounded;
  if (c->passing > SCC_IN_WORD)
    return real_bound(c, value);
  if (c->letter == 'c' && c->length == sizeof(int))
    return 1;
  if (c->letter == 'p' && c->precision == SCC_NO_LIMIT)
    return sizeof "0x0123456789abcdef";
  return scc_is_one_of(c->letter, "duxioX") ? integer_bound(c, value) : unbounded;
}

// Checks the conversions against the first `size` arguments. Returns by how much they may be longer in
// the output than in the format.
static size_t check_conversions(const struct call *call, struct scc_conversions *read, size_t size,
                                va_list arguments) {
  const uintptr_t *places[size];
  size_t count = scc_find_arguments(read, call->format, arguments, places, size);
  size_t growth = read->is_broken ? unbounded : 0;
  SCC_FOR_EACH_CONVERSION(c, read, call->format) {
    if (scc_last_argument_of(c) >=
        count) { // The format skips an argument, whose type we then lack.
      scc_give_up(SCC_GIVE_UP_UNKNOWN_FORMAT);
      return unbounded;
    }
    int64_t precision = (int)*places[c->precision_argument],
            width = (int)*places[c->width_argument];
    if (c->precision_argument && precision >= 0)
      c->precision = (size_t)precision;
    size_t least = scc_max(c->width, (size_t)(width < 0 ? -width : width));
    growth += scc_max(check_conversion(call, c, *places[c->argument]), least) - c->spelled_in;
  }
  return growth;
}

// Returns the most that the call prints, with the terminator, or 0 if an argument is missing.
static size_t check_arguments(const struct call *call, size_t format_length, size_t passed,
                              va_list arguments) {
  struct scc_conversions read;
  read.batches = 0;
  size_t last = 0;
  bool has_pointers = false;
  SCC_FOR_EACH_CONVERSION(c, &read, call->format) {
    last = scc_max(last, scc_last_argument_of(c));
    has_pointers |= scc_is_one_of(c->letter, "sSn");
  }
  if (read.is_broken && scc_peek(&read.rest))
    scc_give_up(SCC_GIVE_UP_UNKNOWN_FORMAT);
  if (last > passed && !scc_has_redefined_letter(call->format)) {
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
