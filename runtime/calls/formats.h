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

static inline bool scc_is_one_of(uint32_t letter, const char *letters) {
  while (*letters && (uint32_t)*letters != letter)
    letters++;
  return *letters;
}

// Moves past the `%` of the next conversion. False at the end.
bool scc_next_conversion(struct scc_format *format);

// SCC_NO_LIMIT if there are no digits.
size_t scc_read_number(struct scc_format *format);

// Reads `N$` and returns N, or else reads nothing and returns 0.
size_t scc_read_position(struct scc_format *format);

// The size of the integer that a length modifier stands for; SCC_LONG_DOUBLE for `L` and `ll`.
enum { SCC_LONG_DOUBLE = 16 };
size_t scc_read_length(struct scc_format *format);

// `p` with its base, from the pairs that compiled code passed.
struct scc_pointer scc_with_base(const void *const *bases, const void *p);

// Before a printf. `out` is null unless it prints into a buffer of narrow characters.
void scc_check_printf(const struct scc_site *site, const void *const *bases, void *out,
                      size_t limit, size_t style, const void *format, va_list arguments);

// Checks a scanf that has already returned `assigned`.
void scc_check_scanned(const struct scc_site *site, const void *const *bases, int64_t assigned,
                       struct scc_format format, va_list arguments);

// No real format has more, and one that does is checked up to here.
enum { SCC_MOST_ARGUMENTS = 128 };

#endif
