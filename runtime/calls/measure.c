#include "measure.h"

#include "check/trips.h"
#include "lookup/lookup.h"
#include "lookup/recall.h"
#include "shared/give_ups.h"

#include <errno.h>
#include <string.h>

static bool is_listed(const char *names, const char *name) {
  size_t length = strlen(name);
  for (const char *at = names; (at = strstr(at, name)); at++)
    if ((at == names || at[-1] == ' ') && (!at[length] || at[length] == ' '))
      return true;
  return false;
}

bool scc_is_switched_off(const char *function) {
  const struct scc_options *o = &scc_control.options;
  const struct {
    bool is_on;
    const char *functions;
  } switches[] = {
      {o->replace_str, "strcat strncat strcpy stpcpy strncpy strdup wcscpy wcsncpy atoi atol atoll "
                       "strtol strtoll"},
      {o->replace_intrin && o->intercept_intrin, "memcpy memmove memset bzero"},
      {o->intercept_memcmp, "memcmp bcmp __memcmpeq"},
      {o->intercept_memmem, "memmem"},
      {o->intercept_send, "send sendto sendmsg sendmmsg"},
      {o->intercept_stat, "stat lstat __xstat __lxstat"},
      {o->intercept_strchr, "strchr strchrnul strrchr index"},
      {o->intercept_strcmp, "strcmp strncmp"},
      {o->intercept_strlen, "strlen strnlen"},
      {o->intercept_strndup, "strndup __strndup"},
      {o->intercept_strpbrk, "strpbrk"},
      {o->intercept_strspn, "strspn strcspn"},
      {o->intercept_strstr, "strstr strcasestr"},
      {o->intercept_strtok, "strtok"},
  };
  for (size_t i = 0; i < sizeof switches / sizeof *switches; i++)
    if (!switches[i].is_on && is_listed(switches[i].functions, function))
      return true;
  return false;
}

void scc_judge_bytes(const struct scc_site *site, struct scc_pointer p, size_t size, unsigned use) {
  scc_count_trip(scc_reason_for((uintptr_t)p.base, use), site->frame.pc);
  if (!scc_recall((uintptr_t)p.base, (uintptr_t)p.address, size) &&
      !scc_is_switched_off(site->function))
    scc_judge(site, (uintptr_t)p.base, (uintptr_t)p.address, size, use);
}

bool scc_may_read(const void *address, size_t size) {
  uintptr_t start = (uintptr_t)address;
  if (!size || !start)
    return !size;
  // A buffer in an unchecked frame is no object, and too common to pay for a system call.
  struct scc_range stack = scc_current_thread().stack;
  uintptr_t here = (uintptr_t)__builtin_frame_address(0);
  if (scc_in_range(stack, here) && scc_in_range((struct scc_range){here, stack.high}, start) &&
      size <= stack.high - start)
    return true;
  struct scc_object object;
  scc_describe(start, &object);
  // A mapping may be PROT_NONE.
  if (scc_is_live(&object) && object.kind != SCC_MAPPING && scc_contains(&object, start) &&
      size <= scc_end_of(&object) - start)
    return true;
  char byte;
  for (size_t offset = 0; offset < size; offset += SCC_PAGE - (start + offset) % SCC_PAGE)
    if (!scc_read_safely(&byte, start + offset, 1))
      return false;
  return true;
}

void *scc_take_scratch(struct scc_scratch *scratch, void *small, size_t small_size, size_t size) {
  *scratch = (struct scc_scratch){0};
  if (size <= small_size)
    return small;
  long start = scc_map(0, size, 0);
  if (scc_failed(start))
    scc_give_up(SCC_GIVE_UP_UNMEASURED_CALL);
  else
    *scratch = (struct scc_scratch){(uintptr_t)start, size};
  return (void *)scratch->start;
}

void scc_drop_scratch(const struct scc_scratch *scratch) {
  if (scratch->size)
    scc_syscall(SYS_munmap, scratch->start, scratch->size);
}

void __scc_libc_bytes(const char *f, SCC_POINTER(p), size_t size, size_t use) {
  if (!scc_surely_fits(SCC_PAIR(p), size))
    scc_judge_bytes(SCC_SITE(f), SCC_PAIR(p), size, (unsigned)use);
}

void __scc_libc_between(const char *f, SCC_POINTER(first), size_t last) {
  scc_check_bytes(SCC_SITE(f), SCC_PAIR(first), last - (uintptr_t)first, SCC_READ);
}

size_t __scc_libc_peek(size_t address, size_t size) {
  size_t value = 0;
  if (scc_may_read((const void *)address, size))
    memcpy(&value, (const void *)address, scc_min(size, sizeof value));
  return value;
}

size_t __scc_libc_error(void) { return (size_t)errno; }
