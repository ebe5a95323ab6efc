// The mem, str and wcs families.
#include "comparing.h"

#include "shared/control.h"

#include <ctype.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

// More characters than any object has.
static const size_t endless = SCC_ADDRESS_LIMIT / sizeof(wchar_t);

size_t scc_quick_length(struct scc_pointer string, size_t limit, size_t style) {
  size_t room = scc_quick_characters(string, style);
  if (room >= endless)
    return SIZE_MAX;
  size_t length = scc_length_within(string.address, scc_min(limit, room), style);
  return length < room || limit <= room ? length : SIZE_MAX;
}

size_t scc_check_string(const struct scc_site *site, struct scc_pointer string, size_t limit,
                        size_t style) {
  if (!string.address)
    return 0;
  size_t room = scc_quick_characters(string, style);
  size_t length = scc_length_within(string.address, scc_min(limit, room), style);
  if (SCC_LIKELY(length < room || limit <= room))
    return length;
  room = scc_characters(string.address, style);
  length = scc_length_within(string.address, scc_min(limit, room), style);
  scc_check_bytes(site, string, scc_bytes_in(scc_min(length + 1, limit), style), SCC_READ);
  return length;
}

void scc_check_text(const struct scc_site *site, struct scc_pointer string, size_t limit,
                    size_t style) {
  size_t room = scc_quick_characters(string, style);
  if (room >= scc_min(limit, endless))
    return;
  // That is how a test makes a pointer for which a system call must fail.
  if ((uintptr_t)string.address % SCC_PAGE == 0 && !scc_may_read(string.address, 1) &&
      scc_room(string.address))
    return;
  // Unknown memory is not measured: it may be unmapped, in a call that is meant to fail with EFAULT.
  if (!room && scc_characters(string.address, style) >= endless)
    scc_check_bytes(site, string, 1, SCC_READ);
  else
    scc_check_string(site, string, limit, style);
}

void scc_check_strictly(const struct scc_site *site, struct scc_pointer string, size_t limit,
                        size_t style) {
  if (SCC_UNLIKELY(scc_control.options.strict_string_checks))
    scc_check_text(site, string, limit, style);
}

static void check_overlap(const struct scc_site *site, const void *to, size_t to_size,
                          const void *from, size_t from_size) {
  uintptr_t distance = (uintptr_t)to - (uintptr_t)from;
  if ((distance < from_size || -distance < to_size) && !scc_is_switched_off(site->function))
    scc_judge_overlap(site, (uintptr_t)to, to_size, (uintptr_t)from, from_size);
}

void scc_check_move(const struct scc_site *site, struct scc_pointer to, struct scc_pointer from,
                    size_t size, size_t style) {
  size = scc_bytes_in(size, style);
  scc_check_bytes(site, from, size, SCC_READ);
  scc_check_bytes(site, to, size, SCC_WRITE);
  // Compilers themselves copy an object onto itself.
  if (!(style & SCC_MAY_OVERLAP) && to.address != from.address)
    check_overlap(site, to.address, size, from.address, size);
}

static void check_copy(const struct scc_site *site, struct scc_pointer to, struct scc_pointer from,
                       size_t limit, size_t style) {
  size_t length = scc_check_string(site, from, limit, style);
  size_t kept = style & SCC_APPENDS ? scc_check_string(site, to, SCC_NO_LIMIT, style) : 0;
  size_t written = scc_bytes_in(style & SCC_PADS ? limit : kept + length + 1, style);
  scc_check_bytes(site, to, written, SCC_WRITE);
  size_t read = scc_bytes_in(scc_min(length + 1, limit), style);
  check_overlap(site, to.address, style & SCC_PADS ? read : written, from.address, read);
}

static uint32_t fold(uint32_t character, size_t style) {
  return style & SCC_WIDE ? towlower(character) : (uint32_t)tolower((int)character);
}

size_t scc_decided_at(const void *a, const void *b, size_t limit, size_t style) {
  for (size_t i = 0; i < limit; i++) {
    uint32_t x = scc_character_at(a, i, style), y = scc_character_at(b, i, style);
    if (!x || (x != y && !((style & SCC_FOLDS_CASE) && fold(x, style) == fold(y, style))))
      return i;
  }
  return limit;
}

__attribute__((noinline)) static void check_compare(const struct scc_site *site,
                                                    struct scc_pointer a, struct scc_pointer b,
                                                    size_t limit, size_t style) {
  scc_check_strictly(site, a, limit, style);
  scc_check_strictly(site, b, limit, style);
  size_t room = scc_min(scc_quick_characters(a, style), scc_quick_characters(b, style));
  if (limit <= room || !a.address || !b.address ||
      scc_compares_within(a.address, b.address, room, limit, style) ||
      scc_decided_at(a.address, b.address, room, style) < room)
    return;
  room = scc_min(scc_characters(a.address, style), scc_characters(b.address, style));
  size_t count =
      scc_min(scc_decided_at(a.address, b.address, scc_min(room, limit), style) + 1, limit);
  scc_check_bytes(site, a, scc_bytes_in(count, style), SCC_READ);
  scc_check_bytes(site, b, scc_bytes_in(count, style), SCC_READ);
}

static void check_compare_bytes(const struct scc_site *site, struct scc_pointer a,
                                struct scc_pointer b, size_t size) {
  if (scc_surely_fits(a, size) && scc_surely_fits(b, size))
    return;
  if (!scc_control.options.strict_memcmp && a.address && b.address) {
    const uint8_t *x = a.address, *y = b.address;
    size_t same = 0, room = scc_min(size, scc_min(scc_room(x), scc_room(y)));
    while (same < room && x[same] == y[same])
      same++;
    size = scc_min(same + 1, size);
  }
  scc_check_bytes(site, a, size, SCC_READ);
  scc_check_bytes(site, b, size, SCC_READ);
}

static size_t check_search(const struct scc_site *site, struct scc_pointer bytes, int byte,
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

void __scc_libc_string(const char *f, SCC_POINTER(p), size_t limit, size_t style) {
  scc_check_text(SCC_SITE(f), SCC_PAIR(p), limit, style);
}

void __scc_libc_wrote_string(const char *f, SCC_POINTER(p), size_t style) {
  if (p)
    scc_check_bytes(SCC_SITE(f), SCC_PAIR(p),
                    scc_bytes_in(__scc_libc_length((size_t)p, style) + 1, style), SCC_WRITE);
}

void __scc_libc_move(const char *f, SCC_POINTER(to), SCC_POINTER(from), size_t size, size_t style) {
  scc_check_move(SCC_SITE(f), SCC_PAIR(to), SCC_PAIR(from), size, style);
}

void __scc_libc_copy(const char *f, SCC_POINTER(to), SCC_POINTER(from), size_t limit,
                     size_t style) {
  check_copy(SCC_SITE(f), SCC_PAIR(to), SCC_PAIR(from), limit, style);
}

void __scc_libc_copy_until(const char *f, SCC_POINTER(to), SCC_POINTER(from), size_t last,
                           size_t limit) {
  const struct scc_site *site = SCC_SITE(f);
  scc_check_bytes(site, SCC_PAIR(to), check_search(site, SCC_PAIR(from), (int)last, limit),
                  SCC_WRITE);
}

void __scc_libc_compare(const char *f, SCC_POINTER(a), SCC_POINTER(b), size_t limit, size_t style) {
  size_t room = scc_min(scc_shadow_room(a_base, a), scc_shadow_room(b_base, b));
  if (SCC_UNLIKELY(!a || !b || !scc_compares_within(a, b, room, limit, style)))
    check_compare(SCC_SITE(f), SCC_PAIR(a), SCC_PAIR(b), limit, style);
}

void __scc_libc_compare_bytes(const char *f, SCC_POINTER(a), SCC_POINTER(b), size_t size) {
  check_compare_bytes(SCC_SITE(f), SCC_PAIR(a), SCC_PAIR(b), size);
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

void __scc_libc_searched_string(const char *f, SCC_POINTER(p), size_t found, size_t matched,
                                size_t style) {
  const struct scc_site *site = SCC_SITE(f);
  if (!found || scc_control.options.strict_string_checks)
    scc_check_text(site, SCC_PAIR(p), SCC_NO_LIMIT, style);
  else
    scc_check_bytes(site, SCC_PAIR(p), found - (uintptr_t)p + scc_bytes_in(matched, style),
                    SCC_READ);
}

// A program may take a long text token by token, so this must not look beyond the token.
void __scc_libc_token(const char *f, SCC_POINTER(p), size_t token, size_t style) {
  struct scc_pointer start = p ? SCC_PAIR(p) : scc_loaded((const void *)token);
  if (token)
    scc_check_bytes(SCC_SITE(f), start,
                    token - (uintptr_t)start.address +
                        scc_bytes_in(__scc_libc_length(token, style) + 1, style),
                    SCC_READ);
  else
    scc_check_text(SCC_SITE(f), start, SCC_NO_LIMIT, style);
}

size_t __scc_libc_length(size_t string, size_t style) {
  return string ? scc_length_within((const void *)string, SCC_ADDRESS_LIMIT, style) : 0;
}

void __scc_libc_string_list(const char *f, SCC_POINTER(list)) {
  const struct scc_site *site = SCC_SITE(f);
  for (const char *const *next = (const char *const *)list; next; next++) {
    scc_check_bytes(site, (struct scc_pointer){list_base, (const void *)next}, sizeof *next,
                    SCC_READ);
    if (!scc_may_read((const void *)next, sizeof *next) || !*next)
      break;
    scc_check_text(site, scc_loaded(*next), SCC_NO_LIMIT, 0);
  }
}
