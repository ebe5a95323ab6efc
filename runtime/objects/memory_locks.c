#include "memory_locks.h"

#include "registry.h"
#include "shared/notices.h"
#include "shared/shadow.h"

#include <fcntl.h>
#include <sys/resource.h>

typedef void range_visitor(struct scc_range range, void *context);

// Lines of /proc/self/maps start with "LOW-HIGH ". False if it cannot be read.
static bool for_each_mapping(range_visitor *visit, void *context) {
  long file = scc_syscall(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY | O_CLOEXEC);
  if (scc_failed(file))
    return false;
  char text[1024] = {0};
  uintptr_t bounds[2] = {0, 0};
  size_t field = 0;
  for (long length; (length = scc_syscall(SYS_read, file, text, sizeof text)) > 0;) {
    for (const char *c = text; c < text + length; c++) {
      if (*c == '\n') {
        visit((struct scc_range){bounds[0], bounds[1]}, context);
        bounds[0] = bounds[1] = field = 0;
      } else if (*c == '-' || *c == ' ') {
        field++;
      } else if (field < 2) {
        bounds[field] = bounds[field] * 16 + (uintptr_t)(*c <= '9' ? *c - '0' : *c - 'a' + 10);
      }
    }
  }
  scc_syscall(SYS_close, file);
  return true;
}

// A freed large block keeps its addresses for a while.
static struct scc_range next_freed_block(struct scc_range range) {
  struct scc_range found = {SCC_ADDRESS_LIMIT, UINTPTR_MAX};
  if (!scc_lock_registry())
    return found;
  const struct scc_record *record = scc_record_from(range.low);
  while (
      record && record->node.low < range.high &&
      (record->object.kind != SCC_HEAP || scc_is_live(&record->object) || record->object.gapless))
    record = scc_record_from(record->node.high);
  if (record && record->node.low < range.high)
    found = (struct scc_range){record->node.low, record->node.high};
  scc_unlock_registry();
  return found;
}

// The lowest stretch of the runtime's memory that ends above the start of `range`.
static struct scc_range next_exempt(struct scc_range range) {
  const struct scc_range areas[] = {{SCC_SHADOW_OFFSET, SCC_RESERVED_END},
                                    {SCC_SLABS_ADDRESS, SCC_SLABS_ADDRESS + SCC_SLABS_SIZE},
                                    SCC_VALUE_AREAS};
  const size_t count = scc_control.tracks_values ? sizeof areas / sizeof *areas : 2;
  struct scc_range lowest = next_freed_block(range);
  for (size_t i = 0; i < count; i++)
    if (areas[i].high > range.low && areas[i].low < lowest.low)
      lowest = areas[i];
  return lowest;
}

struct survey {
  size_t size;   // of the program's memory
  bool locks;    // or else it is only measured
  int lock_flag; // for mlock2
};

// Like mlockall, passes over what cannot be filled in, such as a guard page.
static void visit_programs_part(struct scc_range range, void *context) {
  struct survey *survey = context;
  while (range.low < range.high) {
    struct scc_range exempt = next_exempt(range);
    uintptr_t end = scc_min(range.high, exempt.low);
    if (range.low < end) {
      survey->size += end - range.low;
      if (survey->locks)
        scc_syscall(SYS_mlock2, range.low, end - range.low, survey->lock_flag);
    }
    range.low = exempt.high;
  }
}

// RLIMIT_MEMLOCK does not bind a privileged process. Inaccessible pages count, but are never filled.
static size_t lock_limit(void) {
  struct rlimit limit = {0, 0};
  scc_syscall(SYS_prlimit64, 0, RLIMIT_MEMLOCK, 0, &limit);
  if (limit.rlim_cur >= SCC_SLABS_SIZE)
    return SIZE_MAX;
  size_t too_much = limit.rlim_cur + SCC_PAGE;
  long probe = scc_syscall(SYS_mmap, 0, too_much, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_LOCKED, -1, 0);
  if (scc_failed(probe))
    return limit.rlim_cur;
  scc_syscall(SYS_munmap, probe, too_much);
  return SIZE_MAX;
}

static void lock_slabs(struct scc_range range, void *context) {
  uintptr_t low = scc_max(range.low, SCC_SLABS_ADDRESS);
  uintptr_t high = scc_min(range.high, SCC_SLABS_ADDRESS + scc_unforked.lockable_slab_bytes);
  if (low < high)
    scc_syscall(SYS_mlock2, low, high - low, ((const struct survey *)context)->lock_flag);
}

// Returns 0 or a negated error number.
static long lock_all(int flags) {
  if (!(flags & (MCL_CURRENT | MCL_FUTURE)) || (flags & ~(MCL_CURRENT | MCL_FUTURE | MCL_ONFAULT)))
    return -EINVAL;
  size_t limit = lock_limit();
  if (!limit)
    return -EPERM;
  struct survey survey = {.lock_flag = flags & MCL_ONFAULT ? MLOCK_ONFAULT : 0};
  if ((flags & MCL_CURRENT) && !for_each_mapping(visit_programs_part, &survey))
    SCC_SAY("warning: mlockall leaves the memory that is already mapped unlocked, since "
            "/proc/self/maps "
            "cannot be read; mount /proc, or call it earlier");
  if (survey.size > limit)
    return -ENOMEM;
  // A call without MCL_FUTURE cancels an earlier one's.
  long result = flags & MCL_FUTURE          ? scc_syscall(SYS_mlockall, flags & ~MCL_CURRENT)
                : scc_unforked.locks_future ? scc_syscall(SYS_munlockall)
                                            : 0;
  if (result)
    return result;
  scc_unforked.locks_future = flags & MCL_FUTURE;
  // Slabs take far more room than glibc's heap would, and must leave the limit to the program.
  scc_unforked.lockable_slab_bytes = scc_min(scc_round_down(limit / 8, SCC_PAGE), SCC_SLABS_SIZE);
  if (flags & MCL_CURRENT) {
    survey.locks = true;
    for_each_mapping(visit_programs_part, &survey);
    for_each_mapping(lock_slabs, &survey);
  }
  return 0;
}

int scc_lock_all_memory(int flags) {
  __scc_init();
  long result = lock_all(flags);
  if (result)
    errno = (int)-result;
  return result ? -1 : 0;
}
