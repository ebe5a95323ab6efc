// What the parsers of printf's and scanf's formats share.
#ifndef SCC_FORMATS_H
#define SCC_FORMATS_H

#include "measure.h"

// A narrow or wide format that is known to be terminated.
struct scc_format {
  const void *text;
  size_t style, at;
};

static inline uint32_t scc_peek(const struct scc_format *format) {
  return scc_character_at(format->text, format->at, format->style);
}

static inline bool scc_accept(struct scc_format *format, char wanted) {
  bool found = scc_peek(format) == (uint32_t)wanted;
  format->at += found;
  return found;
}

// Unrolled, this becomes a test of one bit.
__attribute__((always_inline)) static inline bool
scc_is_listed_letter(uint32_t letter, const char *letters, size_t count) {
#pragma clang loop unroll(full)
  for (size_t i = 0; i < count; i++)
    if ((uint32_t)letters[i] == letter)
      return true;
  return false;
}

#define scc_is_one_of(letter, literal) scc_is_listed_letter(letter, "" literal, sizeof(literal) - 1)

// Moves past the `%` of the next conversion. False at the end.
static inline bool scc_next_conversion(struct scc_format *format) {
  for (size_t at = format->at;; at++) {
    uint32_t letter = scc_character_at(format->text, at, format->style);
    if (letter && letter != '%')
      continue;
    if (!letter || scc_character_at(format->text, ++at, format->style) != '%') {
      format->at = at;
      return letter;
    }
  }
}

// SCC_NO_LIMIT if there are no digits.
static inline size_t scc_read_number(struct scc_format *format) {
  size_t number = 0, start = format->at;
  for (; scc_peek(format) - '0' < 10; format->at++)
    number = scc_min(number * 10 + (scc_peek(format) - '0'), INT32_MAX);
  return format->at == start ? SCC_NO_LIMIT : number;
}

// Reads `N$` and returns N, or else reads nothing and returns 0.
static inline size_t scc_read_position(struct scc_format *format) {
  size_t start = format->at, position = scc_read_number(format);
  if (position != SCC_NO_LIMIT && scc_accept(format, '$'))
    return position;
  format->at = start;
  return 0;
}

// Reads `w32` or `wf32`, and returns its size. Reads nothing if this glibc does not know them.
size_t scc_read_width_in_bits(struct scc_format *format);

// The size of the integer that a length modifier stands for; SCC_LONG_DOUBLE for `L` and `ll`.
enum { SCC_LONG_DOUBLE = 16 };
// The rest of one is padding.
enum { SCC_LONG_DOUBLE_BYTES = 10 };
static inline size_t scc_read_length(struct scc_format *format) {
  uint32_t letter = scc_peek(format);
  if (!scc_is_one_of(letter, "hlLqjzZtw"))
    return sizeof(int);
  if (letter == 'w')
    return scc_read_width_in_bits(format);
  format->at++;
  if (letter == 'h')
    return scc_accept(format, 'h') ? sizeof(char) : sizeof(short);
  bool is_longest = letter == 'l' ? scc_accept(format, 'l') : scc_is_one_of(letter, "Lq");
  return is_longest ? SCC_LONG_DOUBLE : sizeof(long);
}

// How many arguments follow the format, going by the call's style. SIZE_MAX if that is not known.
static inline size_t scc_passed_count(size_t style) { return (style >> SCC_PASSED_SHIFT) - 1; }

void scc_report_missing_argument(const struct scc_site *site, const void *format, size_t wanted,
                                 size_t passed);

// `p` with its base, from the pairs that compiled code passed.
struct scc_pointer scc_with_base(const void *const *bases, const void *p);

// Before a printf. `out` is null unless it prints into a buffer of narrow characters.
void scc_check_printf(const struct scc_site *site, const void *const *bases, void *out,
                      size_t limit, size_t style, const void *format, va_list arguments);

#endif
