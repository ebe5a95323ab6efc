#include "uses.h"

#include "doubts.h"
#include "examine.h"
#include "report/report.h"
#include "report/seen.h"
#include "shared/vectors.h"

#include <sys/stat.h>

// libFuzzer has a thread that only watches the size of the process.
__attribute__((weak, visibility("default"))) int fuzzer_driver(void) __asm__("LLVMFuzzerRunDriver");

static bool is_in_unchecked_code(const struct scc_thread_note *note) {
  uint64_t callee;
  return note->thread != scc_thread_pointer() &&
         scc_read_safely(&callee, (uintptr_t)&note->state->callee, sizeof callee) &&
         (callee == SCC_RUNS_OUTSIDE || callee >= SCC_PAGE);
}

// The clock ticks when unchecked code hands over to checked code. A thread that has not done so may have
// written the value, and told us by a flag or a lock.
static bool may_be_written_unseen(void) {
  const uint32_t known = scc_values.threads_entered + !!fuzzer_driver;
  struct stat tasks; // The kernel's own workers, as io_uring has, show only here.
  if (scc_control.threads_created + 1 > known ||
      (!scc_control.is_sandboxed && !scc_syscall(SYS_stat, "/proc/self/task", &tasks) &&
       tasks.st_nlink - 2 > known))
    return true;
  for (const struct scc_thread_note *note = scc_values.threads; note; note = note->next)
    if (is_in_unchecked_code(note))
      return true;
  return false;
}

struct use {
  const struct scc_site *site;
  uint32_t origin;
  size_t length;
  enum scc_purpose purpose;
};

static void report(void *argument) {
  const struct use *use = argument;
  struct scc_unwritten unwritten;
  scc_describe_origin(use->origin, &unwritten);
  unwritten.length = use->length;
  scc_report(&(struct scc_report){.error = SCC_UNINITIALIZED,
                                  .action = SCC_READING,
                                  .site = use->site->frame,
                                  .function = use->site->function,
                                  .by_library = use->site->is_in_library,
                                  .other_size = use->purpose,
                                  .unwritten = &unwritten});
}

static bool judge(const struct scc_site *site, uint32_t origin, size_t length,
                  enum scc_purpose purpose) {
  if (!scc_control.options.report_umrs || scc_has_survived_at(site->frame.pc))
    return false;
  if (!(origin & SCC_IS_PROVEN) &&
      (origin & SCC_IS_EXPOSED || scc_is_in_doubt(site->frame.pc) || may_be_written_unseen())) {
    scc_note_doubt(site->frame.pc);
    if (!scc_has_met_enough_suspects(site->frame.pc, origin))
      return false;
  }
  if (scc_values.expects_use) {
    scc_values.expected_origin = origin;
    return false;
  }
  scc_with_vectors_saved(report, &(struct use){site, origin, length, purpose});
  return true;
}

bool scc_use_value(const struct scc_site *site, uint32_t origin, enum scc_purpose purpose) {
  return judge(site, origin, 0, purpose);
}

static bool fills_up_to_alignment(size_t length, size_t end) {
  return length < scc_min(end & -end, _Alignof(max_align_t));
}

// Padding follows a written member, and fills up to an alignment that is larger than itself. A struct may
// have been copied to any place in a buffer, so its place in the object that it comes from counts too.
static bool looks_like_padding(uintptr_t start, struct scc_range run, uint32_t origin) {
  const size_t length = run.high - run.low, offset = scc_offset_of_origin(origin);
  return run.low > start && (fills_up_to_alignment(length, run.high - start) ||
                             (offset && fills_up_to_alignment(length, offset + length)));
}

// Moves `run` on to the next bytes before `end` that still look unwritten. False if there are none.
static bool find_next_run(struct scc_range *run, uintptr_t end, uintptr_t pc) {
  enum { LONGEST_RUN = 64 };
  do {
    run->low = run->high + scc_count_written((const void *)run->high, end - run->high);
    if (run->low == end)
      return false;
    const uintptr_t limit = scc_min(end, run->low + LONGEST_RUN);
    for (run->high = run->low; run->high < limit && *scc_value_shadow(run->high);)
      run->high++;
    // Bytes that unchecked code has written break the run, and only then does its length count.
  } while (!scc_examine(run->low, run->high - run->low, SCC_IS_COPIED, 0, pc));
  while (run->low < run->high && !*scc_value_shadow(run->low))
    run->low++;
  const uintptr_t examined = run->high;
  for (run->high = run->low; run->high < examined && *scc_value_shadow(run->high);)
    run->high++;
  return true;
}

bool scc_require_written(const struct scc_site *site, const void *p, size_t size,
                         enum scc_purpose purpose) {
  const uintptr_t start = (uintptr_t)p, pc = site->frame.pc;
  for (struct scc_range run = {start, start}; find_next_run(&run, start + size, pc);) {
    if (purpose == SCC_IS_SAVED && !scc_control.options.report_padding &&
        looks_like_padding(start, run, scc_examine(run.low, 1, SCC_IS_COPIED, 0, pc)))
      continue;
    const uint32_t origin = scc_examine(run.low, run.high - run.low, SCC_IS_USED_WHOLE, 0, pc);
    if (origin && judge(site, origin, run.high - run.low, purpose))
      return true;
  }
  return false;
}

size_t scc_find_unwritten(const void *p, size_t size, uintptr_t pc) {
  const uintptr_t start = (uintptr_t)p;
  for (struct scc_range run = {start, start}; find_next_run(&run, start + size, pc);) {
    const uint32_t origin = scc_examine(run.low, run.high - run.low, SCC_IS_USED_WHOLE, 0, pc);
    if (origin && (origin & SCC_IS_PROVEN || !(origin & SCC_IS_EXPOSED)))
      return run.low - start;
  }
  return size;
}

struct scc_thread_note *scc_own_thread_note(void) {
  struct scc_thread_note *note = scc_values.threads;
  while (note && note->thread != scc_thread_pointer())
    note = note->next;
  return note;
}

bool scc_use_bytes(const struct scc_site *site, const void *p, size_t size,
                   enum scc_purpose purpose) {
  const struct scc_thread_note *note = scc_values.was_muted ? scc_own_thread_note() : 0;
  return !(note && note->muted > 0) && scc_require_written(site, p, size, purpose);
}
