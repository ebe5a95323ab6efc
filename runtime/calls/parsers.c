// strtol, strptime and their kin. They stop where the syntax ends, so their text needs no terminator
// unless they get to the end of its object.
#include "measure.h"

#include "shared/control.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static size_t digit_value(uint32_t c) {
  return c - '0' < 10 ? c - '0' : (c | ' ') - 'a' < 26 ? (c | ' ') - 'a' + 10 : SIZE_MAX;
}

static bool may_be_in_number(uint32_t c) {
  return digit_value(c) != SIZE_MAX || c == '+' || c == '-' || c == '.';
}

// The radix of the next digits, going by the `length` characters that a number has so far.
static size_t radix_after(const char *number, size_t length, size_t radix) {
  const char *prefix = number + (*number == '+' || *number == '-');
  if (radix && radix != SIZE_MAX)
    return radix;
  if (*prefix == '0' && (prefix[1] | ' ') == 'x')
    return memchr(number, 'p', length) || memchr(number, 'P', length) ? 10 : 16;
  return radix || *prefix != '0' ? 10 : 8;
}

// Whether libc would take all that is left of the object for a number, and so look beyond it. Only a run
// of digits can make a number long, so a copy with shorter runs has the same answer.
static bool number_runs_out(const void *text, size_t at, size_t room, size_t radix, size_t style) {
  enum { LONGEST_RUN = 24 };
  char copy[4 * LONGEST_RUN], *end = copy;
  size_t length = 0;
  for (size_t run = 0, run_radix = 0; at < room; at++) {
    uint32_t c = scc_character_at(text, at, style);
    if (!may_be_in_number(c) || length + 1 == sizeof copy)
      return false;
    if (run == LONGEST_RUN && !run_radix)
      run_radix = radix_after(copy, length, radix);
    if (digit_value(c) < run_radix)
      continue;
    copy[length++] = (char)c;
    run = run == LONGEST_RUN ? 0 : run + 1;
    run_radix = 0;
  }
  copy[length] = 0;
  int error_number = errno;
  if (radix == SIZE_MAX)
    strtod(copy, &end);
  else
    strtoul(copy, &end, (int)radix);
  errno = error_number;
  return end == copy + length;
}

__attribute__((noinline)) static void
check_number(const struct scc_site *site, struct scc_pointer text, size_t radix, size_t style) {
  scc_check_strictly(site, text, SCC_NO_LIMIT, style);
  size_t room = scc_quick_characters(text, style), first = 0;
  room = room ? room : scc_characters(text.address, style);
  while (first < room && scc_is_space(scc_character_at(text.address, first, style)))
    first++;
  bool runs_out = number_runs_out(text.address, first, room, radix, style);
  scc_check_bytes(site, text, scc_bytes_in(runs_out ? room + 1 : 1, style), SCC_READ);
}

// A parser may walk a long text number by number, so this must not look for the terminator.
void __scc_libc_number(const char *f, SCC_POINTER(p), size_t radix, size_t style) {
  // Nearly always a few digits are followed by something that no number has.
  size_t room = style || scc_control.options.strict_string_checks ? 0 : scc_quick_room(p_base, p);
  const char *text = p;
  size_t at = 0;
  while (p && at < scc_min(room, 32) && (uint8_t)(text[at] - '0') < 10)
    at++;
  if (p && (!at || at == room || may_be_in_number((uint8_t)text[at])))
    check_number(SCC_SITE(f), SCC_PAIR(p), radix, style);
}

enum { USUAL_DATE = 256 };

// Whether strptime looks beyond the first `length` characters. Tries ever longer parts of the format on
// a copy of those, to which a digit has been added.
static bool date_runs_out(const char *text, size_t length, const char *format) {
  char small[2 * USUAL_DATE];
  struct scc_scratch scratch;
  char *copy = scc_take_scratch(&scratch, small, sizeof small, length + strlen(format) + 3);
  if (!copy)
    return false;
  memcpy(copy, text, length);
  copy[length] = '0';
  copy[length + 1] = 0;
  char *part = copy + length + 2;
  bool runs_out = false;
  for (size_t i = 0; format[i] && !runs_out; i++) {
    part[i] = format[i];
    part[i + 1] = 0;
    const char *end = strptime(copy, part, &(struct tm){0});
    runs_out = end && (end > copy + length || (end == copy + length && format[i + 1]));
  }
  scc_drop_scratch(&scratch);
  return runs_out;
}

// The text may go on for megabytes after the date, so this looks further only while the date does.
static bool date_leaves_object(const char *text, size_t room, const char *format) {
  for (size_t length = scc_min(room, USUAL_DATE);; length = scc_min(room, 2 * length)) {
    if (memchr(text, 0, length) || !date_runs_out(text, length, format))
      return false;
    if (length == room)
      return true;
  }
}

void __scc_libc_date(const char *f, SCC_POINTER(p), size_t end, size_t format) {
  if (!p)
    return;
  const struct scc_site *site = SCC_SITE(f);
  scc_check_strictly(site, SCC_PAIR(p), SCC_NO_LIMIT, 0);
  size_t room = scc_quick_characters(SCC_PAIR(p), 0);
  room = room ? room : scc_room(p);
  int error_number = errno;
  bool runs_out = end - (uintptr_t)p >= room && room < SCC_ADDRESS_LIMIT &&
                  date_leaves_object(p, room, (const char *)format);
  errno = error_number;
  scc_check_bytes(site, SCC_PAIR(p), runs_out ? room + 1 : 1, SCC_READ);
}
