// Reads the conversions of a printf format, and finds their arguments.
#ifndef SCC_PRINTF_FORMAT_H
#define SCC_PRINTF_FORMAT_H

#include "formats.h"

enum scc_passing { SCC_NOT_PASSED, SCC_IN_WORD, SCC_AS_DOUBLE, SCC_AS_LONG_DOUBLE };

// Arguments count from 1, and 0 is none.
struct scc_conversion {
  size_t precision;
  uint32_t argument, width_argument, precision_argument;
  uint32_t width, letter;
  uint32_t spelled_in; // this many characters of the format
  uint8_t length;
  uint8_t passing;
  bool has_prefix; // a sign, a space or 0x
  bool uses_locale;
};

enum { SCC_BATCH_SIZE = 16 };

// A format's conversions, a batch at a time. Most formats have one batch, and so are read only once.
struct scc_conversions {
  struct scc_format rest;
  size_t next_argument, batches, count;
  bool is_broken; // by a conversion that cannot be read, after these
  struct scc_conversion list[SCC_BATCH_SIZE];
};

// The first needs `batches` to be 0, or `read` to have been used for this format. The second returns false
// if there are no more.
void scc_read_first_batch(struct scc_conversions *read, struct scc_format format);
bool scc_read_batch(struct scc_conversions *read);

// NOLINTBEGIN(bugprone-macro-parentheses): `c` is declared here.
#define SCC_FOR_EACH_CONVERSION(c, read, format)                                                   \
  for (bool more = (scc_read_first_batch(read, format), true); more; more = scc_read_batch(read))  \
    for (struct scc_conversion *c = (read)->list; (c) < (read)->list + (read)->count; (c)++)
// NOLINTEND(bugprone-macro-parentheses)

static inline size_t scc_last_argument_of(const struct scc_conversion *c) {
  return scc_max(c->argument, scc_max(c->width_argument, c->precision_argument));
}

// Sets places[1] to places[size - 1] to where each argument lies, and places[0] to a zero. Returns the number
// of the first that it could not find.
size_t scc_find_arguments(struct scc_conversions *read, struct scc_format format, va_list arguments,
                          const uintptr_t **places, size_t size);

// register_printf_specifier can give any letter other arguments. Asking is slow, so this comes only before
// a report.
bool scc_has_redefined_letter(struct scc_format format);

// How many characters `%.PRECISIONls` reads of `text`.
size_t scc_wide_characters_for(const wchar_t *text, size_t precision);

#endif
