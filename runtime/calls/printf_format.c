#include "printf_format.h"

#include "shared/give_ups.h"

#include <errno.h>
#include <limits.h>
#include <printf.h>
#include <wchar.h>

static inline size_t read_star(struct scc_format *format, size_t *next_argument) {
  if (!scc_accept(format, '*'))
    return 0;
  size_t position = scc_read_position(format);
  return position ? position : (*next_argument)++;
}

// False for a letter that the program may have registered, after which nothing can be told.
static inline bool read_modifiers_and_letter(struct scc_format *format, size_t *next_argument,
                                             struct scc_conversion *c) {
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
    c->passing = SCC_IN_WORD;
  else if (scc_is_one_of(c->letter, "fgeEFGaA"))
    c->passing = c->length == SCC_LONG_DOUBLE ? SCC_AS_LONG_DOUBLE : SCC_AS_DOUBLE;
  else if (!scc_is_one_of(c->letter, "m%"))
    return false;
  format->at++;
  if (!c->argument && c->passing)
    c->argument = (*next_argument)++;
  return true;
}

static inline bool read_conversion(struct scc_format *format, size_t *next_argument,
                                   struct scc_conversion *c) {
  const size_t start = format->at - 1;
  *c = (struct scc_conversion){
      .precision = SCC_NO_LIMIT, .length = sizeof(int), .letter = scc_peek(format)};
  // Most conversions are a letter alone.
  if (scc_is_one_of(c->letter, "sduxc")) {
    c->passing = SCC_IN_WORD;
    c->argument = (*next_argument)++;
    format->at++;
  } else if (!read_modifiers_and_letter(format, next_argument, c)) {
    return false;
  }
  c->spelled_in = format->at - start;
  return true;
}

bool scc_has_redefined_letter(struct scc_format format) {
  struct scc_conversion c;
  for (size_t next = 1; scc_next_conversion(&format) && read_conversion(&format, &next, &c);) {
    int type = PA_INT;
    size_t count = parse_printf_format((char[]){'%', (char)c.letter, 0}, 1, &type);
    int expected = c.letter == 's'           ? PA_STRING
                   : c.letter == 'S'         ? PA_WSTRING
                   : c.letter == 'p'         ? PA_POINTER
                   : c.letter == 'c'         ? PA_CHAR
                   : c.letter == 'C'         ? PA_WCHAR
                   : c.passing > SCC_IN_WORD ? PA_DOUBLE
                                             : PA_INT;
    if (count != (c.passing != SCC_NOT_PASSED) || (type & ~PA_FLAG_MASK) != expected) {
      scc_give_up(SCC_GIVE_UP_UNKNOWN_FORMAT);
      return true;
    }
  }
  return false;
}

bool scc_read_batch(struct scc_conversions *read) {
  if (read->count < SCC_BATCH_SIZE)
    return false;
  struct scc_format rest = read->rest;
  size_t count = 0;
  while (count < SCC_BATCH_SIZE && !read->is_broken && scc_next_conversion(&rest)) {
    read->is_broken = !read_conversion(&rest, &read->next_argument, &read->list[count]);
    count += !read->is_broken;
  }
  read->count = count;
  read->rest = rest;
  read->batches++;
  return true;
}

void scc_read_first_batch(struct scc_conversions *read, struct scc_format format) {
  if (read->batches == 1 && read->count < SCC_BATCH_SIZE)
    return;
  read->rest = format;
  read->next_argument = 1;
  read->batches = 0;
  read->count = SCC_BATCH_SIZE;
  read->is_broken = false;
  scc_read_batch(read);
}

// As the x86-64 ABI has it: the registers were saved to one area, and the rest is on the stack.
static const void *next_place(va_list list, uintptr_t passing) {
  const unsigned words_end = 48, reals_end = 176, real_size = 16;
  if (passing == SCC_IN_WORD && list->gp_offset < words_end)
    return (char *)list->reg_save_area + (list->gp_offset += sizeof(long)) - sizeof(long);
  if (passing == SCC_AS_DOUBLE && list->fp_offset < reals_end)
    return (char *)list->reg_save_area + (list->fp_offset += real_size) - real_size;
  size_t size = passing == SCC_AS_LONG_DOUBLE ? sizeof(long double) : sizeof(long);
  char *place = (char *)scc_round_up((uintptr_t)list->overflow_arg_area, size);
  list->overflow_arg_area = place + size;
  return place;
}

size_t scc_find_arguments(struct scc_conversions *read, struct scc_format format, va_list arguments,
                          const uintptr_t **places, size_t size) {
  // Arguments may be used in any order, so their types come first.
  uint8_t passing[size];
  for (size_t i = 0; i < size; i++)
    passing[i] = SCC_NOT_PASSED;
  SCC_FOR_EACH_CONVERSION(c, read, format) {
    if (scc_last_argument_of(c) < size) {
      passing[c->width_argument] = passing[c->precision_argument] = SCC_IN_WORD;
      passing[c->argument] = c->passing;
    }
  }
  static const uintptr_t zero = 0;
  places[0] = &zero;
  size_t count = 1;
  va_list rest;
  va_copy(rest, arguments);
  for (; count < size && passing[count] != SCC_NOT_PASSED; count++)
    places[count] = next_place(rest, passing[count]);
  va_end(rest);
  return count;
}

// A precision counts the bytes that are written, and a wide character may become several.
size_t scc_wide_characters_for(const wchar_t *text, size_t precision) {
  size_t room = scc_characters(text, SCC_WIDE), count = 0;
  int error_number = errno;
  char bytes[MB_LEN_MAX];
  mbstate_t state = {0};
  for (size_t written = 0; written < precision; count++)
    written += count < room && text[count] ? scc_min(wcrtomb(bytes, text[count], &state), INT32_MAX)
                                           : precision;
  errno = error_number;
  return count;
}
