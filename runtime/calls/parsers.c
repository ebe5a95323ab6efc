// strtol, strptime and their kin. They stop where the syntax ends, so their text needs no terminator
// unless they get to the end of its object.
#include "measure.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static bool may_be_in_number(uint32_t c) {
  return c < 128 && (isalnum((int)c) || c == '+' || c == '-' || c == '.');
}

// Whether libc would take all these characters for a number, and so look at the next.
static bool is_whole_number(const void *text, size_t first, size_t last, size_t radix,
                            size_t style) {
  char copy[128], *end = copy;
  size_t length = last - first;
  if (length >= sizeof copy)
    return false;
  for (size_t i = 0; i < length; i++)
    copy[i] = (char)scc_character_at(text, first + i, style);
  copy[length] = 0;
  int error_number = errno;
  if (radix == SIZE_MAX)
    strtod(copy, &end);
  else
    strtoul(copy, &end, (int)radix);
  errno = error_number;
  return end == copy + length;
}

// A parser may walk a long text number by number, so this must not look for the terminator.
void __scc_libc_number(const char *f, SCC_POINTER(p), size_t radix, size_t style) {
  if (!p)
    return;
  scc_check_strictly(SCC_SITE(f), SCC_PAIR(p), SCC_NO_LIMIT, style);
  size_t room = scc_quick_characters(SCC_PAIR(p), style), first = 0;
  room = room ? room : scc_characters(p, style);
  while (first < room && scc_character_at(p, first, style) < 128 &&
         isspace((int)scc_character_at(p, first, style)))
    first++;
  size_t last = first;
  while (last < room && last - first < 128 && may_be_in_number(scc_character_at(p, last, style)))
    last++;
  bool runs_out = last == room && is_whole_number(p, first, last, radix, style);
  scc_check_bytes(SCC_SITE(f), SCC_PAIR(p), scc_bytes_in(runs_out ? room + 1 : 1, style), SCC_READ);
}

enum { LONGEST_DATE = 256 };

// Tries ever longer parts of the format on a copy of the text, to which a digit has been added.
static bool date_runs_out(const char *text, size_t length, const char *format) {
  char copy[LONGEST_DATE + 2] = {0}, part[LONGEST_DATE] = {0};
  memcpy(copy, text, length);
  copy[length] = '0';
  for (size_t i = 0; format[i] && i + 1 < sizeof part; i++) {
    part[i] = format[i];
    const char *end = strptime(copy, part, &(struct tm){0});
    if (end && (end > copy + length || (end == copy + length && format[i + 1])))
      return true;
  }
  return false;
}

void __scc_libc_date(const char *f, SCC_POINTER(p), size_t format) {
  if (!p)
    return;
  const struct scc_site *site = SCC_SITE(f);
  scc_check_strictly(site, SCC_PAIR(p), SCC_NO_LIMIT, 0);
  size_t room = scc_quick_characters(SCC_PAIR(p), 0);
  room = room ? room : scc_room(p);
  int error_number = errno;
  bool runs_out =
      room <= LONGEST_DATE && !memchr(p, 0, room) && date_runs_out(p, room, (const char *)format);
  errno = error_number;
  scc_check_bytes(site, SCC_PAIR(p), runs_out ? room + 1 : 1, SCC_READ);
}
