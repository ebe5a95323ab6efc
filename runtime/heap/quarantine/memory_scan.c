#include "memory_scan.h"

#include "heap/slab.h"
#include "objects/detached.h"
#include "shared/metadata.h"
#include "threads/threads.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/single_threaded.h>
#include <sys/uio.h>

enum { WINDOW = 64 << 10, PAGES_AT_ONCE = 4096, LIST_ROOM = 16 << 10 };
// What each takes, as the number of bytes that could be read meanwhile.
enum { WORK_OF_CALL = 2048, WORK_OF_PAGE = 8 };

// Lies among the runtime's own memory, which is not scanned.
static struct scan {
  scc_word_visitor *visit;
  size_t work, budget;
  long thread;
  uintptr_t stack_pointer;
  bool is_denied;
  uintptr_t copy[WINDOW / sizeof(uintptr_t)];
  unsigned char resident[PAGES_AT_ONCE];
  char list[LIST_ROOM];
} *scan;

static bool goes_on(void) { return scan->work <= scan->budget && !scan->is_denied; }

// Returns how many bytes it could copy. There are at most WINDOW.
static size_t copy_out(uintptr_t low, uintptr_t high) {
  const struct iovec to = {scan->copy, high - low}, from = {(void *)low, high - low};
  const long copied = scc_syscall(SYS_process_vm_readv, scan->thread, &to, 1, &from, 1, 0);
  scan->is_denied |= scc_failed(copied) && copied != -EFAULT;
  scan->work += WORK_OF_CALL;
  return scc_failed(copied) ? 0 : (size_t)copied;
}

static void visit_bytes(const void *bytes, size_t size, uintptr_t address) {
  scan->visit(bytes, size / sizeof(uintptr_t), address);
  scan->work += size;
}

// A page that is not resident is untouched as a rule, and to read it might block or fill the machine.
static void scan_resident_pages(uintptr_t low, uintptr_t high) {
  for (size_t pages; low < high && goes_on(); low += pages * SCC_PAGE) {
    pages = scc_min((high - low) / SCC_PAGE, PAGES_AT_ONCE);
    scan->work += WORK_OF_CALL + pages * WORK_OF_PAGE;
    if (scc_syscall(SYS_mincore, low, pages * SCC_PAGE, scan->resident))
      continue;
    for (size_t first = 0, end; first < pages && goes_on(); first = scc_max(end, first + 1)) {
      for (end = first; end < scc_min(pages, first + WINDOW / SCC_PAGE) && scan->resident[end] & 1;)
        end++;
      const uintptr_t start = low + first * SCC_PAGE;
      if (end > first)
        visit_bytes(scan->copy, copy_out(start, low + end * SCC_PAGE), start);
    }
  }
}

// Visits the live blocks of a slab, as far as they lie in a window. Freed ones keep nothing alive.
static void scan_slots(const struct scc_slab *slab, uintptr_t low, uintptr_t high) {
  const struct scc_slot *slots = scc_records_of(slab)->slots;
  const char *bytes = 0;
  size_t index = low < slab->first_slot ? 0 : scc_slot_index(slab, low);
  for (uintptr_t start = slab->first_slot + index * slab->slot_size;
       start < high && index < slab->open_count; start += slab->slot_size, index++) {
    const struct scc_slot slot = slots[index];
    scan->work += sizeof slot;
    if (!(slot.status & SCC_SLOT_LIVE))
      continue;
    // A slab is never unmapped, and a lone thread cannot be protecting it now.
    if (!bytes && __libc_single_threaded) {
      bytes = (const char *)low;
    } else if (!bytes) {
      high = low + copy_out(low, high);
      bytes = (const char *)scan->copy;
    }
    const uintptr_t from = scc_max(start, low);
    const uintptr_t to = scc_min(start + slab->slot_size - slot.slack, high);
    if (from < to)
      visit_bytes(bytes + (from - low), to - from, from);
  }
}

static void scan_slabs(uintptr_t low, uintptr_t high) {
  for (uintptr_t end; low < high && goes_on(); low = end) {
    end = scc_min(scc_round_down(low, WINDOW) + WINDOW, high);
    const struct scc_slab *slab = &SCC_SLABS[scc_slab_number(low)];
    if (slab->open_count > slab->released_count)
      scan_slots(slab, low, end);
  }
}

static void scan_mapping(uintptr_t low, uintptr_t high) {
  // The value shadow is that large, and so is a reservation that holds next to nothing.
  const size_t vast = (size_t)256 << 30;
  const uintptr_t slabs_end = SCC_SLABS_ADDRESS + (scc_slab_count() << SCC_SLAB_SHIFT);
  if (low < slabs_end && high > SCC_SLABS_ADDRESS) {
    scan_slabs(scc_max(low, SCC_SLABS_ADDRESS), scc_min(high, slabs_end));
    return;
  }
  if (low < SCC_RESERVED_END && high > SCC_SHADOW_OFFSET) // The runtime's own.
    return;
  // What lies below is the scan's own, or has been left behind by frames that have returned.
  const uintptr_t here = scan->stack_pointer;
  if (low <= here && here < high && scc_in_range(scc_known_thread.stack, here)) {
    scan_resident_pages(low, scc_round_down(scc_known_thread.stack.low, SCC_PAGE));
    low = scc_round_up(here, SCC_PAGE);
    visit_bytes((const void *)here, low - here, here);
  }
  if (high - low < vast)
    scan_resident_pages(low, high);
}

// A frame of whole pages may have had one protected, as the guard of a fiber's stack.
static void scan_detached_frame(struct scc_range frame, void *unused) {
  (void)unused;
  if (frame.high - frame.low < SCC_PAGE)
    visit_bytes((const void *)frame.low, frame.high - frame.low, frame.low);
  else
    scan_resident_pages(frame.low, frame.high);
}

static uintptr_t take_number(const char **text) {
  uintptr_t number = 0;
  for (char digit; (digit = *(*text)++) != '-' && digit != ' ';)
    number = number * 16 + (uintptr_t)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
  return number;
}

// A line starts with `LOW-HIGH rw-p`. What other processes share holds none of our pointers.
static void scan_line(const char *line) {
  const uintptr_t low = take_number(&line), high = take_number(&line);
  scan->work += WORK_OF_CALL;
  if (line[0] == 'r' && line[1] == 'w' && line[3] == 'p')
    scan_mapping(low, high);
}

// Apart, so that its frame lies below what is scanned.
__attribute__((noinline)) static void scan_listed_mappings(long file) {
  size_t kept = 0;
  for (long offset = 0, length; goes_on(); offset += length) {
    length = scc_syscall(SYS_pread64, file, scan->list + kept, LIST_ROOM - kept, offset);
    scan->is_denied |= scc_failed(length);
    if (length <= 0)
      return;
    const char *line = scan->list, *end = scan->list + kept + length;
    for (const char *next = line; next < end; next++)
      if (*next == '\n') {
        scan_line(line);
        line = next + 1;
      }
    kept = (size_t)(end - line);
    memmove(scan->list, line, kept);
  }
}

enum scc_scan_result scc_scan_memory(scc_word_visitor *visit, size_t budget, size_t *work) {
  *work = 0;
  // A filter may end the process for any of these calls.
  if (scc_control.is_sandboxed)
    return SCC_SCAN_DENIED;
  scan = scan ? scan : scc_allocate_metadata(sizeof *scan);
  scan->visit = visit;
  scan->work = 0;
  scan->budget = budget;
  scan->thread = scc_syscall(SYS_gettid);
  scan->is_denied = false;

  // This takes long, and a signal handler could not allocate meanwhile.
  const uint64_t all = UINT64_MAX;
  uint64_t before;
  scc_syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
  __builtin_unwind_init(); // Puts the program's registers on the stack.
  __asm__ volatile("mov %%rsp, %0" : "=r"(scan->stack_pointer));
  const long file = scc_syscall(SYS_open, "/proc/thread-self/maps", O_RDONLY | O_CLOEXEC);
  scan_listed_mappings(file);
  scc_syscall(SYS_close, file);
  if (scc_control.has_detached_frames)
    scc_for_each_detached_frame(scan_detached_frame, 0);
  scc_syscall(SYS_rt_sigprocmask, SIG_SETMASK, &before, 0, sizeof before);

  *work = scan->work;
  return scan->is_denied ? SCC_SCAN_DENIED : goes_on() ? SCC_SCANNED : SCC_SCAN_TOO_LONG;
}
