// What the mem, str and wcs families use and copy. Each uses the bytes that decide its result or how far it
// goes.
#include "comparing.h"
#include "tracking.h"

#include <string.h>
#include <time.h>

void __scc_libc_track_string(const char *f, const void *p, size_t limit, size_t style) {
  scc_call_uses_text(SCC_SITE(f), p, limit, style);
}

void __scc_libc_track_string_list(const char *f, const void *list) {
  const struct scc_site *site = SCC_SITE(f);
  for (const char *const *next = (const char *const *)list;
       scc_may_read((const void *)next, sizeof *next); next++) {
    scc_call_uses(site, (const void *)next, sizeof *next);
    if (!*next)
      break;
    scc_call_uses_text(site, *next, SCC_NO_LIMIT, 0);
  }
}

void __scc_libc_track_move(const char *f, const void *to, const void *from, size_t count,
                           size_t style) {
  (void)f;
  const size_t size = scc_bytes_in(count, style);
  if (size && scc_part_in_object(from, size) == size && scc_part_in_object(to, size) == size)
    scc_copy_values((void *)to, from, size);
  else
    scc_call_writes(to, size);
}

void __scc_libc_track_copy(const char *f, const void *to, const void *from, size_t limit,
                           size_t style) {
  const struct scc_site *site = SCC_SITE(f);
  size_t length = scc_call_uses_string(site, from, limit, style);
  size_t kept = style & SCC_APPENDS ? scc_call_uses_string(site, to, SCC_NO_LIMIT, style) : 0;
  scc_call_writes(to, scc_bytes_in(style & SCC_PADS ? limit : kept + length + 1, style));
}

void __scc_libc_track_copy_until(const char *f, const void *to, const void *from, size_t last,
                                 size_t limit) {
  const char *found = from ? memchr(from, (int)last, limit) : 0;
  size_t size = found ? (size_t)(found - (const char *)from) + 1 : limit;
  scc_call_uses(SCC_SITE(f), from, size);
  scc_call_writes(to, size);
}

void __scc_libc_track_compare(const char *f, const void *a, const void *b, size_t limit,
                              size_t style) {
  if (!a || !b)
    return;
  size_t size = scc_bytes_in(scc_min(scc_decided_at(a, b, limit, style) + 1, limit), style);
  scc_call_uses(SCC_SITE(f), a, size);
  scc_call_uses(SCC_SITE(f), b, size);
}

void __scc_libc_track_compare_bytes(const char *f, const void *a, const void *b, size_t size) {
  // What follows a difference does not matter, but MemorySanitizer reports it.
  if (!(scc_control.options.strict_memcmp && scc_control.options.report_padding) && a && b) {
    size_t same = 0;
    while (same < size && ((const char *)a)[same] == ((const char *)b)[same])
      same++;
    size = scc_min(same + 1, size);
  }
  scc_call_uses(SCC_SITE(f), a, size);
  scc_call_uses(SCC_SITE(f), b, size);
}

void __scc_libc_track_searched(const char *f, const void *p, size_t found, size_t limit,
                               size_t style) {
  scc_call_uses(SCC_SITE(f), p,
                found ? found - (uintptr_t)p + scc_character_size(style)
                      : scc_bytes_in(limit, style));
}

void __scc_libc_track_searched_string(const char *f, const void *p, size_t found, size_t matched,
                                      size_t style) {
  if (found)
    scc_call_uses(SCC_SITE(f), p, found - (uintptr_t)p + scc_bytes_in(matched, style));
  else
    scc_call_uses_string(SCC_SITE(f), p, SCC_NO_LIMIT, style);
}

void __scc_libc_track_token(const char *f, const void *p, size_t token, size_t style) {
  if (p && token)
    scc_call_uses(SCC_SITE(f), p, token - (uintptr_t)p);
  scc_call_uses_string(SCC_SITE(f), token ? (const void *)token : p, SCC_NO_LIMIT, style);
}

// Only as far as the first run of digits goes, and the character that ends it.
void __scc_libc_track_number(const char *f, const void *p, size_t radix, size_t style) {
  if (!p)
    return;
  size_t at = 0, digits = radix - 2 < 8 ? radix : 10;
  while (scc_is_space(scc_character_at(p, at, style)))
    at++;
  at += scc_character_at(p, at, style) == '+' || scc_character_at(p, at, style) == '-';
  if (!radix && scc_character_at(p, at, style) == '0')
    digits = 8;
  while (scc_character_at(p, at, style) - '0' < digits)
    at++;
  scc_call_uses(SCC_SITE(f), p, scc_bytes_in(at + 1, style));
}

void __scc_libc_track_date(const char *f, const void *p, size_t end, size_t format) {
  scc_call_uses(SCC_SITE(f), p, end ? end - (uintptr_t)p : *(const char *)format != 0);
}

// strptime sets what its format names, and works out much of the rest. But only `%s` gives it a time zone.
void __scc_libc_track_parsed_time(const char *f, const void *time, size_t format) {
  (void)f;
  const size_t flag = offsetof(struct tm, tm_isdst), rest = flag + sizeof(int);
  if (!time)
    return;
  scc_call_writes(time, strchr((const char *)format, 's') ? rest : flag);
  scc_call_writes((const char *)time + rest, sizeof(struct tm) - rest);
}
