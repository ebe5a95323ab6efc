// The scanf family. Only its result tells which conversions stored anything, but by then the call may
// have overwritten the format and the arguments. So the stores that might not fit are noted before
// the call, and judged after it.
#include "formats.h"
#include "tracking.h"
#include "watch.h"

#include "objects/locals.h"

#include <string.h>

struct store {
  struct scc_watch watch;
  int32_t count;    // of the elements that it surely writes, or SCC_UP_TO_TERMINATOR
  uint32_t ordinal; // it has happened if the call's result is at least this
};

struct scan {
  const char *format;
  struct store *stores;
  size_t count;
  // The format, up to `copied`, with widths put in. See safer_width.
  char *safer_format;
  size_t copied, length;
  bool counts_input;          // with `%n`, which tells of characters that follow a NUL in a string
  struct scc_scratch scratch; // holds both, for a long format
  char room[];                // for any other
};

enum { LONGEST_WIDTH = 20 };

_Static_assert(sizeof(struct scan) <= SCC_SCAN_STATE_SIZE, "compiled code makes room for it");

struct conversion {
  size_t position, width, length;
  size_t width_start, width_end; // in the format
  uint32_t letter;
  bool discards, allocates;
};

static void skip_set(struct scc_format *format) {
  scc_accept(format, '^');
  scc_accept(format, ']');
  while (scc_peek(format) && !scc_accept(format, ']'))
    format->at++;
}

// A va_list that can also go back.
struct arguments {
  va_list all, rest;
  size_t taken;
  const void *last;
};

static const void *argument_at(struct arguments *arguments, size_t position) {
  if (position < arguments->taken) {
    va_end(arguments->rest);
    va_copy(arguments->rest, arguments->all);
    arguments->taken = 0;
  }
  for (; arguments->taken < position; arguments->taken++)
    arguments->last = va_arg(arguments->rest, const void *);
  return arguments->last;
}

static bool read_conversion(struct scc_format *format, struct conversion *c) {
  *c = (struct conversion){.position = scc_read_position(format)};
  for (; scc_is_one_of(scc_peek(format), "*'I"); format->at++)
    c->discards |= scc_peek(format) == '*';
  c->width_start = format->at;
  c->width = scc_read_number(format);
  c->width = c->width ? c->width : SCC_NO_LIMIT;
  c->width_end = format->at;
  c->allocates = scc_accept(format, 'm');
  c->length = scc_read_length(format);
  c->letter = scc_peek(format);
  if (!scc_is_one_of(c->letter, "sdfu[cxngeioXEFGaASCpb")) // The call stops here too.
    return false;
  format->at++;
  if (c->letter == '[')
    skip_set(format);
  return true;
}

static void watch_store(const struct scc_site *site, struct store *store, struct scc_pointer p,
                        const struct conversion *c) {
  bool is_wide = c->length > sizeof(int) || c->letter == 'S' || c->letter == 'C';
  size_t size = scc_min(c->length, sizeof(long)), limit = 1;
  store->count = 1;
  if (c->allocates || c->letter == 'p') {
    size = sizeof(void *);
  } else if (scc_is_one_of(c->letter, "sS[")) {
    size = is_wide ? sizeof(wchar_t) : 1;
    limit = c->width == SCC_NO_LIMIT ? SCC_NO_LIMIT : c->width + 1;
    store->count = SCC_UP_TO_TERMINATOR;
  } else if (scc_is_one_of(c->letter, "cC")) {
    size = is_wide ? sizeof(wchar_t) : 1;
    limit = c->width == SCC_NO_LIMIT ? 1 : c->width;
  } else if (scc_is_one_of(c->letter, "eEfFgGaA")) {
    size = c->length == SCC_LONG_DOUBLE ? SCC_LONG_DOUBLE_BYTES : scc_max(c->length, sizeof(float));
  }
  store->watch = scc_plain_watch(p, limit, size, SCC_WRITE);
  // `%8c` stores fewer characters if the input ends, but only a tripwire can tell.
  if (store->count == 1 && limit > 1) {
    scc_begin_watch(site, &store->watch, p, limit, size, SCC_WRITE);
    store->count = store->watch.room == SIZE_MAX ? (int32_t)limit : 1;
  }
}

// A width for a string that goes into a local, or else 0. It changes nothing for a string that fits,
// and ends an overflow before that wipes the thread's own data, after which scanf might never return.
static size_t safer_width(const struct scc_site *site, const struct store *store) {
  // Confirming the local would take too long. The slack is for one that a longjmp has left behind.
  const size_t slack = 512, farthest_local = (size_t)1 << 26;
  uintptr_t address = (uintptr_t)store->watch.buffer.address;
  struct scc_object local;
  if (store->count != SCC_UP_TO_TERMINATOR || address - site->frame.sp > farthest_local ||
      !scc_find_local(address, &local) || !scc_is_live(&local) || !scc_contains(&local, address) ||
      local.start < site->frame.sp ||
      scc_header_of(local.start)->cookie != (int64_t)~local.tag_site)
    return 0;
  size_t width = scc_end_of(&local) - address + slack;
  return width < store->watch.limit - 1 ? width / store->watch.element_size : 0;
}

// Adds the format up to `end` to its safer copy, and then `width` unless that is 0.
static void copy_format(struct scan *scan, size_t end, size_t width) {
  char digits[LONGEST_WIDTH], *first = digits + sizeof digits;
  for (; width; width /= 10)
    *--first = (char)('0' + width % 10);
  for (size_t i = scan->copied; i < end; i++)
    scan->safer_format[scan->length++] = scan->format[i];
  while (first < digits + sizeof digits)
    scan->safer_format[scan->length++] = *first++;
}

static size_t last_argument(struct scc_format format) {
  size_t last = 0, next = 1;
  for (struct conversion c; scc_next_conversion(&format) && read_conversion(&format, &c);)
    if (!c.discards)
      last = scc_max(last, c.position ? c.position : next++);
  return last;
}

static bool make_room(struct scan *scan, struct scc_format format) {
  size_t length = 0, conversions = 0;
  for (; scc_peek(&format); format.at++, length++)
    conversions += scc_peek(&format) == '%';
  scan->stores =
      scc_take_scratch(&scan->scratch, scan->room, SCC_SCAN_STATE_SIZE - sizeof *scan,
                       conversions * (sizeof(struct store) + LONGEST_WIDTH) + length + 1);
  scan->safer_format = (char *)(scan->stores + conversions);
  return scan->stores;
}

static void watch_stores(const struct scc_site *site, struct scan *scan, const void *const *bases,
                         struct scc_format format, struct arguments *arguments) {
  const struct scc_format whole = format;
  const size_t passed = scc_passed_count(format.style);
  struct conversion c;
  for (uint32_t next = 1, assigned = 0;
       scc_next_conversion(&format) && read_conversion(&format, &c);) {
    if (c.discards)
      continue;
    struct store *store = &scan->stores[scan->count];
    // A `%n` after the last store may or may not have been reached; its pointer must be good anyway.
    store->ordinal = assigned += c.letter != 'n';
    size_t position = c.position ? c.position : next++;
    if (position > passed) {
      scc_report_missing_argument(site, whole.text, last_argument(whole), passed);
      break;
    }
    watch_store(site, store, scc_with_base(bases, argument_at(arguments, position)), &c);
    scan->counts_input |= c.letter == 'n';
    scan->count += scc_tracks_values() || !scc_surely_fits(store->watch.buffer, store->watch.limit);
    size_t width = format.style & SCC_WIDE ? 0 : safer_width(site, store);
    if (width) {
      copy_format(scan, c.width_start, width);
      scan->copied = c.width_end;
    }
  }
  if (scan->copied)
    copy_format(scan, strlen(scan->format) + 1, 0);
}

static void watch_scan(const struct scc_site *site, struct scan *scan, const void *const *bases,
                       struct scc_format format, va_list list) {
  *scan = (struct scan){.format = format.text};
  if (!format.text || !make_room(scan, format))
    return;
  struct arguments arguments = {0};
  va_copy(arguments.all, list);
  va_copy(arguments.rest, list);
  watch_stores(site, scan, bases, format, &arguments);
  va_end(arguments.rest);
  va_end(arguments.all);
}

void __scc_libc_watch_vscan(const char *f, void *state, const void *const *bases, size_t style,
                            const void *format, va_list arguments) {
  watch_scan(SCC_SITE(f), state, bases, (struct scc_format){format, style, 0}, arguments);
}

void __scc_libc_watch_scan(const char *f, void *state, const void *const *bases, size_t style,
                           const void *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  watch_scan(SCC_SITE(f), state, bases, (struct scc_format){format, style, 0}, arguments);
  va_end(arguments);
}

size_t __scc_libc_scan_format(void *state) {
  const struct scan *scan = state;
  return (size_t)(scan->copied ? scan->safer_format : scan->format);
}

static void track_store(const struct scan *scan, const struct store *store) {
  const struct scc_watch *watch = &store->watch;
  const size_t limit = watch->limit / watch->element_size;
  const bool is_text = store->count == SCC_UP_TO_TERMINATOR && !scan->counts_input;
  scc_call_writes_array(watch->buffer.address, is_text ? (size_t)SCC_UP_TO_TERMINATOR : limit,
                        limit, watch->element_size);
  if (is_text && watch->buffer.address)
    scc_call_may_write_past_nul(watch->buffer.address, watch->element_size == 1 ? 0 : SCC_WIDE);
}

void __scc_libc_watched_scan(const char *f, int64_t assigned, void *state) {
  const struct scan *scan = state;
  for (size_t i = 0; i < scan->count; i++) {
    const struct store *store = &scan->stores[i];
    const size_t count = assigned >= store->ordinal ? (size_t)(int64_t)store->count : 0;
    scc_end_watch(SCC_SITE(f), &store->watch, count);
    if (scc_tracks_values() && (count || !store->ordinal))
      track_store(scan, store);
  }
  scc_drop_scratch(&scan->scratch);
}
