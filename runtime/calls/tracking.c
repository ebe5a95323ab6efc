#include "tracking.h"

#include "lookup/library.h"
#include "uninitialized/examine.h"

// A library's code may run before its constructors, and its copy of the runtime then calls the interceptors.
static bool is_in_value_shadow(uintptr_t address) {
  static const struct scc_range areas[] = {SCC_VALUE_AREAS};
  bool is_inside = false;
  for (size_t i = 0; i < sizeof areas / sizeof *areas; i++)
    is_inside |= scc_in_range(areas[i], address);
  return is_inside;
}

// Checked code may be given the buffer of an unchecked frame.
__attribute__((noinline)) static size_t true_room(const void *p) {
  return scc_shows_returned_local((uintptr_t)p, &SCC_CALLER()) ? SCC_ADDRESS_LIMIT : scc_room(p);
}

size_t scc_part_in_object(const void *p, size_t size) {
  // Only a call that is about to fail is given more, or an address that cannot be.
  const size_t most = (size_t)1 << 40;
  if (!p || !size || (uintptr_t)p >= SCC_ADDRESS_LIMIT || is_in_value_shadow((uintptr_t)p))
    return 0;
  if (size > scc_quick_room(p, p))
    size = scc_min(size, true_room(p));
  return size < most ? size : 0;
}

void scc_call_uses_as(const struct scc_site *site, const void *p, size_t size,
                      enum scc_purpose purpose) {
  size = site->is_in_library ? 0 : scc_part_in_object(p, size);
  if (size && !scc_are_written(p, size))
    scc_use_bytes(site, p, size, purpose);
}

size_t scc_call_uses_string(const struct scc_site *site, const void *p, size_t limit,
                            size_t style) {
  size_t length = p ? scc_length_within(p, scc_min(limit, SCC_ADDRESS_LIMIT), style) : 0;
  scc_call_uses(site, p, scc_bytes_in(scc_min(length + 1, limit), style));
  return length;
}

void scc_call_uses_text(const struct scc_site *site, const void *p, size_t limit, size_t style) {
  if (!p || site->is_in_library)
    return;
  size_t room = scc_quick_room(p, p);
  room = room ? room : true_room(p);
  if (room && room < SCC_ADDRESS_LIMIT && ((uintptr_t)p % SCC_PAGE || scc_may_read(p, 1)))
    scc_call_uses_string(site, p, limit, style);
}

void scc_call_writes(const void *p, size_t size) {
  if ((size = scc_part_in_object(p, size)))
    scc_note_written(p, size);
}

// A count that is made from a result is negative after a failure.
static size_t size_of_array(size_t count, size_t limit, size_t size) {
  return (int64_t)count < 0 ? 0 : scc_min(scc_min(count, limit), SCC_ADDRESS_LIMIT) * size;
}

void scc_call_writes_array(const void *p, size_t count, size_t limit, size_t size) {
  if (p && count == (size_t)SCC_UP_TO_TERMINATOR)
    count = 1 + scc_length_within(p, scc_min(limit, SCC_ADDRESS_LIMIT), size == 1 ? 0 : SCC_WIDE);
  scc_call_writes(p, size_of_array(count, limit, size));
}

// If any of the next bytes has changed, that is a write which went unseen, and casts doubt on the rest.
void scc_call_may_write_past_nul(const void *text, size_t style) {
  enum { LOOKED_AT = 16 };
  const char *rest = (const char *)text +
                     scc_bytes_in(scc_length_within(text, SCC_ADDRESS_LIMIT, style) + 1, style);
  const size_t size = scc_part_in_object(rest, LOOKED_AT);
  if (size && !scc_are_written(rest, size))
    scc_examine((uintptr_t)rest, size, SCC_IS_COPIED, 0, 0);
}

void __scc_libc_track_touched(const char *f, const void *p) {
  (void)f;
  scc_expose(p);
}

void __scc_libc_track_set(const char *f, const void *p, size_t count, size_t limit, size_t size) {
  (void)f;
  scc_call_writes_array(p, count, limit, size);
}

void __scc_libc_track_use(const char *f, const void *p, size_t count, size_t limit, size_t size,
                          size_t used) {
  const size_t whole = scc_part_in_object(p, size_of_array(count, limit, size));
  const size_t step = used == size ? whole : size;
  for (size_t at = 0; at < whole; at += step)
    scc_call_uses(SCC_SITE(f), (const char *)p + at, used == size ? whole : used);
}

void __scc_libc_track_output(const char *f, const void *p, size_t count, size_t limit,
                             size_t purpose, const uint32_t *layout) {
  const struct scc_site *site = SCC_SITE(f);
  const size_t size = scc_part_in_object(p, size_of_array(count, limit, 1));
  // A header's type says nothing of the bytes that follow it.
  if (layout && size > layout[0] && size % layout[0])
    layout = 0;
  if (!layout || !layout[2] || scc_control.options.report_padding) {
    scc_call_uses_as(site, p, size, layout ? SCC_IS_SENT : (enum scc_purpose)purpose);
    return;
  }
  if (!size || scc_are_written(p, size))
    return;
  size_t at = 0;
  for (size_t element = 0; at < size; element += layout[0]) {
    for (const uint32_t *run = layout + 1; run[1] && at < size; run += 2) {
      scc_call_uses_as(site, (const char *)p + at, scc_min(element + run[0], size) - at,
                       SCC_IS_SENT);
      at = element + run[0] + run[1];
    }
  }
}
