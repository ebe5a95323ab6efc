// The mem, str and wcs families, and number parsing.
#include "measure.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

static size_t length_within(const void *string, size_t limit, size_t style) {
  return style & SCC_WIDE ? wcsnlen(string, limit) : strnlen(string, limit);
}

static size_t quick_characters(struct scc_pointer p, size_t style) {
  size_t room = scc_min(scc_quick_room(p.base, p.address), SCC_ADDRESS_LIMIT);
  return style & SCC_WIDE ? room / sizeof(wchar_t) : room;
}

// Never reads beyond the object, so a report shows the first character that is out of it.
static size_t characters(const void *address, size_t style) {
  return scc_room(address) / scc_character_size(style);
}

size_t scc_check_string(const struct scc_site *site, struct scc_pointer string, size_t limit,
                        size_t style) {
  if (!string.address)
    return 0;
  size_t room = quick_characters(string, style);
  size_t length = length_within(string.address, scc_min(limit, room), style);
  if (SCC_LIKELY(length < room || limit <= room))
    return length;
  length = length_within(string.address, scc_min(limit, characters(string.address, style)), style);
  scc_check_bytes(site, string, scc_bytes_in(scc_min(length + 1, limit), style), SCC_READ);
  return length;
}

void scc_check_text(const struct scc_site *site, struct scc_pointer string, size_t limit,
                    size_t style) {
  const size_t endless = SCC_ADDRESS_LIMIT / sizeof(wchar_t);
  size_t room = quick_characters(string, style);
  if (room >= scc_min(limit, endless))
    return;
  // Unknown memory is not measured: it may be unmapped, in a call that is meant to fail with EFAULT.
  if (!room && characters(string.address, style) >= endless)
    scc_check_bytes(site, string, 1, SCC_READ);
  else
    scc_check_string(site, string, limit, style);
}

void scc_check_written_string(const struct scc_site *site, struct scc_pointer string,
                              size_t style) {
  if (string.address) {
    size_t length = style & SCC_WIDE ? wcslen(string.address) : strlen(string.address);
    scc_check_bytes(site, string, scc_bytes_in(length + 1, style), SCC_WRITE);
  }
}

void scc_check_move(const struct scc_site *site, struct scc_pointer to, struct scc_pointer from,
                    size_t size, size_t style) {
  size = scc_bytes_in(size, style);
  scc_check_bytes(site, from, size, SCC_READ);
  scc_check_bytes(site, to, size, SCC_WRITE);
  // Compilers themselves copy an object onto itself.
  if (!(style & SCC_MAY_OVERLAP) && to.address != from.address)
    scc_judge_overlap(site, (uintptr_t)to.address, size, (uintptr_t)from.address, size);
}

void scc_check_copy(const struct scc_site *site, struct scc_pointer to, struct scc_pointer from,
                    size_t limit, size_t style) {
  size_t length = scc_check_string(site, from, limit, style);
  size_t kept = style & SCC_APPENDS ? scc_check_string(site, to, SCC_NO_LIMIT, style) : 0;
  size_t written = scc_bytes_in(style & SCC_PADS ? limit : kept + length + 1, style);
  scc_check_bytes(site, to, written, SCC_WRITE);
  size_t read = scc_bytes_in(scc_min(length + 1, limit), style);
  scc_judge_overlap(site, (uintptr_t)to.address, style & SCC_PADS ? read : written,
                    (uintptr_t)from.address, read);
}

static uint32_t fold(uint32_t character, size_t style) {
  return style & SCC_WIDE ? towlower(character) : (uint32_t)tolower((int)character);
}

// The index at which a comparison is decided, or `limit`.
static size_t decided_at(const void *a, const void *b, size_t limit, size_t style) {
  for (size_t i = 0; i < limit; i++) {
    uint32_t x = scc_character_at(a, i, style), y = scc_character_at(b, i, style);
    if (!x || (x != y && !((style & SCC_FOLDS_CASE) && fold(x, style) == fold(y, style))))
      return i;
  }
  return limit;
}

void scc_check_compare(const struct scc_site *site, struct scc_pointer a, struct scc_pointer b,
                       size_t limit, size_t style) {
  size_t room = scc_min(quick_characters(a, style), quick_characters(b, style));
  if (limit <= room || !a.address || !b.address ||
      SCC_LIKELY((style ? decided_at(a.address, b.address, room, style)
                        : decided_at(a.address, b.address, room, 0)) < room))
    return;
  room = scc_min(characters(a.address, style), characters(b.address, style));
  size_t count = scc_min(decided_at(a.address, b.address, scc_min(room, limit), style) + 1, limit);
  scc_check_bytes(site, a, scc_bytes_in(count, style), SCC_READ);
  scc_check_bytes(site, b, scc_bytes_in(count, style), SCC_READ);
}

size_t scc_check_search(const struct scc_site *site, struct scc_pointer bytes, int byte,
                        size_t limit) {
  if (!bytes.address)
    return 0;
  size_t room = scc_room(bytes.address);
  const char *found = memchr(bytes.address, byte, scc_min(room, limit));
  size_t size =
      found ? (size_t)(found - (const char *)bytes.address) + 1 : scc_min(room + 1, limit);
  scc_check_bytes(site, bytes, size, SCC_READ);
  return size;
}

void __scc_libc_bytes(const char *f, SCC_POINTER(p), size_t size, size_t use) {
  scc_check_bytes(SCC_SITE(f), SCC_PAIR(p), size, (unsigned)use);
}

void __scc_libc_string(const char *f, SCC_POINTER(p), size_t limit, size_t style) {
  scc_check_text(SCC_SITE(f), SCC_PAIR(p), limit, style);
}

void __scc_libc_wrote_string(const char *f, SCC_POINTER(p), size_t style) {
  scc_check_written_string(SCC_SITE(f), SCC_PAIR(p), style);
}

void __scc_libc_move(const char *f, SCC_POINTER(to), SCC_POINTER(from), size_t size, size_t style) {
  scc_check_move(SCC_SITE(f), SCC_PAIR(to), SCC_PAIR(from), size, style);
}

void __scc_libc_copy(const char *f, SCC_POINTER(to), SCC_POINTER(from), size_t limit,
                     size_t style) {
  scc_check_copy(SCC_SITE(f), SCC_PAIR(to), SCC_PAIR(from), limit, style);
}

void __scc_libc_copy_until(const char *f, SCC_POINTER(to), SCC_POINTER(from), size_t last,
                           size_t limit) {
  const struct scc_site *site = SCC_SITE(f);
  scc_check_bytes(site, SCC_PAIR(to), scc_check_search(site, SCC_PAIR(from), (int)last, limit),
                  SCC_WRITE);
}

void __scc_libc_compare(const char *f, SCC_POINTER(a), SCC_POINTER(b), size_t limit, size_t style) {
  scc_check_compare(SCC_SITE(f), SCC_PAIR(a), SCC_PAIR(b), limit, style);
}

void __scc_libc_searched(const char *f, SCC_POINTER(p), size_t found, size_t limit, size_t style) {
  if (found)
    scc_check_bytes(SCC_SITE(f), SCC_PAIR(p), found - (uintptr_t)p + scc_character_size(style),
                    SCC_READ);
  else if (limit != SCC_NO_LIMIT)
    scc_check_bytes(SCC_SITE(f), SCC_PAIR(p), scc_bytes_in(limit, style), SCC_READ);
  else
    scc_check_text(SCC_SITE(f), SCC_PAIR(p), limit, style);
}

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
  size_t room = quick_characters(SCC_PAIR(p), style), first = 0;
  room = room ? room : characters(p, style);
  while (first < room && scc_character_at(p, first, style) < 128 &&
         isspace((int)scc_character_at(p, first, style)))
    first++;
  size_t last = first;
  while (last < room && last - first < 128 && may_be_in_number(scc_character_at(p, last, style)))
    last++;
  bool runs_out = last == room && is_whole_number(p, first, last, radix, style);
  scc_check_bytes(SCC_SITE(f), SCC_PAIR(p), scc_bytes_in(runs_out ? room + 1 : 1, style), SCC_READ);
}

void __scc_libc_string_list(const char *f, SCC_POINTER(list)) {
  const struct scc_site *site = SCC_SITE(f);
  for (const char *const *next = (const char *const *)list; next; next++) {
    scc_check(site, list_base, (const void *)next, sizeof *next, SCC_READ);
    if (!*next)
      break;
    scc_check_text(site, (struct scc_pointer){*next, *next}, SCC_NO_LIMIT, 0);
  }
}
