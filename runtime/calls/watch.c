#include "watch.h"

#include "lookup/frames.h"
#include "lookup/library.h"
#include "lookup/lookup.h"

#include <signal.h>
#include <string.h>
#include <wchar.h>

_Static_assert(sizeof(struct scc_watch) <= SCC_WATCH_SIZE, "compiled code makes room for it");

// No terminator, and no part of any UTF-8 text.
enum { TRIPWIRE_BYTE = 0xf9, TRIPWIRE_SIZE = SCC_MIN_GAP };

// How far into the tripwire something has written.
static size_t damage_to(const uint8_t *tripwire) {
  size_t size = TRIPWIRE_SIZE;
  while (size && tripwire[size - 1] == TRIPWIRE_BYTE)
    size--;
  return size;
}

// The kernel stores the signal mask there, or says that it cannot.
static bool is_writable(uint8_t *gap) {
  return !scc_syscall(SYS_rt_sigprocmask, SIG_BLOCK, 0, gap, sizeof(uint64_t));
}

// It is never taken away, since another thread may be watching the same object.
static bool lay_tripwire(const struct scc_site *site, uintptr_t address, size_t room) {
  struct scc_object object;
  scc_describe(address, &object);
  bool has_gap = !object.gapless &&
                 (object.kind == SCC_HEAP || object.kind == SCC_STACK || object.kind == SCC_GLOBAL);
  if (!has_gap || !scc_is_live(&object) || scc_end_of(&object) != address + room)
    return false;
  // A library's buffer may lie where another thread has left a local behind.
  if (site->is_in_library && object.unconfirmed && address != object.start &&
      scc_is_on_other_stack(address, &site->frame))
    return false;
  uint8_t *gap = (uint8_t *)(address + room);
  if (!damage_to(gap))
    return true;
  if (object.unconfirmed &&
      !(scc_confirm_local(&object, address, &site->frame) && scc_is_live(&object)))
    return false;
  if (object.kind == SCC_GLOBAL && !is_writable(gap))
    return false;
  memset(gap, TRIPWIRE_BYTE, TRIPWIRE_SIZE);
  return true;
}

void scc_begin_watch(const struct scc_site *site, struct scc_watch *watch,
                     struct scc_pointer buffer, size_t limit, size_t element_size, unsigned use) {
  *watch = scc_plain_watch(buffer, limit, element_size, use);
  if (scc_surely_fits(buffer, watch->limit)) {
    // Whoever receives what the call sends may free the buffer before the call returns.
    if (use == SCC_READ)
      watch->buffer.address = 0;
    return;
  }
  size_t room = scc_room(buffer.address);
  if (use == SCC_WRITE && room < watch->limit &&
      lay_tripwire(site, (uintptr_t)buffer.address, room))
    watch->room = room;
}

void scc_end_watch(const struct scc_site *site, const struct scc_watch *watch, size_t count) {
  const uint8_t *start = watch->buffer.address;
  if (scc_surely_fits(watch->buffer, watch->limit))
    return;
  size_t limit = watch->limit / watch->element_size;
  if (count == (size_t)SCC_UP_TO_TERMINATOR)
    count = 1 + (watch->element_size == 1 ? strnlen((const char *)start, limit)
                                          : wcsnlen((const wchar_t *)start, limit));
  size_t size = scc_min(count, limit) * watch->element_size;
  // The object may have been freed while the call blocked.
  if (watch->room != SIZE_MAX && scc_room(start) == watch->room) {
    size_t damage = damage_to(start + watch->room);
    if (damage)
      size = scc_max(size, watch->room + damage);
  }
  scc_check_bytes(site, watch->buffer, size, watch->use);
}

void __scc_libc_watch(const char *f, SCC_POINTER(p), size_t limit, size_t size, size_t use,
                      void *watch) {
  scc_begin_watch(SCC_SITE(f), watch, SCC_PAIR(p), limit, size, (unsigned)use);
}

void __scc_libc_watched(const char *f, size_t count, void *watch) {
  scc_end_watch(SCC_SITE(f), watch, count);
}

// Under the smaller limit a call does the same unless it overflows, and then it stops within the gap.
// Left alone it might wipe the thread's own data, and never return.
size_t __scc_libc_ceiling(void *watch) {
  const struct scc_watch *w = watch;
  // inotify and signalfd refuse a buffer that is smaller than one record, and O_DIRECT one that is
  // not made of whole sectors.
  const size_t largest_record = 512, sector = 512;
  if (w->room == SIZE_MAX || w->limit - w->room <= largest_record ||
      ((uintptr_t)w->buffer.address | w->room) % sector == 0)
    return INT64_MAX - 1;
  return (w->room + TRIPWIRE_SIZE) / w->element_size;
}

size_t __scc_libc_lifted_bound(size_t bound, void *watch) {
  const struct scc_watch *w = watch;
  // A smaller bound is that of a struct's member, which only the fortified call knows about.
  return w->room != SIZE_MAX && bound >= w->room / w->element_size ? SIZE_MAX : bound;
}
