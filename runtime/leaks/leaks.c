#include "leaks.h"

#include "groups.h"
#include "heap/heap.h"
#include "heap/role.h"
#include "report/collector.h"
#include "report/draft.h"
#include "report/suppressions.h"
#include "report/wording.h"
#include "shared/notices.h"
#include "stacks/depot.h"
#include "stacks/unwind.h"
#include "world.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((weak)) SCC_EXPORT int __lsan_is_turned_off(void);
__attribute__((weak)) SCC_EXPORT const char *__lsan_default_suppressions(void);

// See process/process.c.
const void *const scc_pull_in_heap[] = {(const void *)scc_malloc_is_ours,
                                        (const void *)scc_bytes_in_use};

static void draft_group(const struct scc_leak_group *group) {
  static const char reaches[][8] = {
      [SCC_LEAKED] = "direct", [SCC_LEAKED_IN_CYCLE] = "cycle", [SCC_LEAKED_WITH_OWNER] = "owned"};
  SCC_ADD_RECORD("leak", reaches[group->blocks->reach]);
  scc_begin_line("heading");
  scc_print("%s leak of %zu byte(s) in %zu object(s) allocated from:\n",
            group->blocks->reach == SCC_LEAKED ? "Direct" : "Indirect", group->bytes, group->count);
  scc_print_recorded_stack("allocated", group->blocks->allocated_at);
  scc_print("\n");
  if (!scc_control.options.report_objects)
    return;
  scc_print("Objects leaked above:\n");
  for (size_t i = 0; i < group->count; i++)
    scc_print("0x%012lx (%zu bytes)\n", group->blocks[i].start, group->blocks[i].size);
  scc_print("\n");
}

static void draft_report(struct scc_leak_groups groups, size_t most_shown) {
  const char *tool = scc_control.options.leak_tool_name;
  const struct scc_report leak = {.error = SCC_LEAK};
  size_t bytes = 0, blocks = 0;
  scc_clear(&scc_workspace.draft);
  scc_begin_report(scc_kind_of(&leak), 0);
  scc_begin_line("title");
  scc_print("==%ld==ERROR: %s: detected memory leaks\n\n", scc_syscall(SYS_getpid),
            tool ? tool : scc_tool_name());
  for (size_t i = 0; i < groups.count; i++) {
    bytes += groups.all[i].bytes;
    blocks += groups.all[i].count;
    if (i < most_shown)
      draft_group(&groups.all[i]);
  }
  if (groups.count > most_shown)
    scc_print("Omitting %zu more leak(s).\n", groups.count - most_shown);
  scc_begin_line("weakness");
  scc_print("CWE-%s\n", scc_weakness_of(&leak));
  scc_begin_line("summary");
  scc_print("SUMMARY: %s: %zu byte(s) leaked in %zu allocation(s).\n", scc_tool_name(), bytes,
            blocks);
  scc_explain_draft();
}

// A suppressed block may leak, and so may what it points to. Returns whether there was any.
static bool excuse_suppressed(struct scc_leak_groups groups) {
  bool any = false;
  const struct scc_leak_group *group = groups.all;
  for (const char *record = scc_workspace.draft.bytes; *record; record = scc_next_record(record)) {
    if (!scc_has_tag(record, "leak"))
      continue;
    const char *callee = scc_callee_of(group->blocks->allocated_at);
    const struct scc_subject subject = {
        "leak", "leak", callee ? callee : scc_allocator_name(group->blocks->allocator)};
    struct scc_suppression *suppression =
        scc_find_suppression(&subject, scc_next_record(record), &(uintptr_t){0});
    for (size_t i = 0; suppression && i < group->count; i++) {
      any = true;
      suppression->leaked_bytes += group->blocks[i].size;
      suppression->leaked_blocks++;
      scc_excuse_leak((const void *)group->blocks[i].start);
    }
    group++;
  }
  return any;
}

static void list_used_suppressions(void) {
  static const char rule[] = "-----------------------------------------------------\n";
  for (struct scc_suppression *s = scc_workspace.suppressions; s; s = s->next)
    if (s->leaked_blocks)
      scc_note_use(s);
  scc_clear(&scc_workspace.draft);
  for (struct scc_suppression *s = scc_workspace.suppressions; s; s = s->next) {
    if (!s->leaked_blocks)
      continue;
    if (!scc_workspace.draft.length)
      scc_print("%sSuppressions used:\n  count      bytes template\n", rule);
    scc_print("%7zu %10zu %s\n", s->leaked_blocks, s->leaked_bytes, s->line.pattern);
    s->leaked_blocks = s->leaked_bytes = 0;
  }
  if (!scc_workspace.draft.length || !scc_control.options.print_suppressions ||
      scc_control.options.is_surveyed)
    return;
  scc_print("%s", rule);
  scc_publish_note();
}

void scc_excuse_leak(const void *p) {
  struct scc_object block;
  if (scc_find_block((uintptr_t)p, &block) && block.state == SCC_LIVE) {
    block.may_leak = true;
    scc_update_block(&block);
  }
}

enum outcome { CLEAN, LEAKED, UNKNOWN };

static enum outcome find_and_report(const struct scc_frame *site) {
  struct scc_leak_groups groups;
  for (bool again = true; again;) {
    struct scc_census census;
    if (!scc_take_census(&census, site))
      return UNKNOWN;
    groups = scc_group_leaks(&census);
    if (groups.count)
      draft_report(groups, SIZE_MAX);
    again = groups.count && excuse_suppressed(groups);
    size_t most_shown = scc_control.options.max_leaks;
    if (!again && most_shown && most_shown < groups.count)
      draft_report(groups, most_shown);
    scc_drop_census(&census);
  }
  if (groups.count)
    scc_publish_report();
  list_used_suppressions();
  return groups.count ? LEAKED : CLEAN;
}

static enum outcome check(const struct scc_frame *site) {
  static const char loss[] = "no leak check was made";
  static bool has_default_suppressions;
  const struct scc_options *options = &scc_control.options;
  if (!options->detect_leaks || !scc_heap_serves() ||
      (__lsan_is_turned_off && __lsan_is_turned_off()))
    return CLEAN;
  if (scc_control.is_sandboxed && options->detect_leaks == SCC_AUTO) {
    scc_warn_unchecked(loss, "the program may forbid its system calls",
                       "set detect_leaks=1 to make it all the same");
    return CLEAN;
  }
  if (!scc_open_draft())
    return CLEAN;
  if (!has_default_suppressions && __lsan_default_suppressions)
    scc_add_suppressions("__lsan_default_suppressions", __lsan_default_suppressions());
  has_default_suppressions = true;
  enum outcome outcome = find_and_report(site);
  scc_close_draft();
  if (outcome != UNKNOWN)
    return outcome;
  const char *cause = "a thread could not be stopped", *cure = "mount /proc, or set detect_leaks=0";
  if (!options->is_surveyed)
    SCC_SAY("error: ", loss, ", because ", cause, "; ", cure);
  scc_tell_unchecked(loss, cause, cure);
  scc_survive_error();
  return outcome;
}

bool scc_report_leaks(const struct scc_frame *site) {
  return check(site) == LEAKED && !scc_control.options.is_surveyed;
}

void scc_check_leaks_finally(const struct scc_frame *site) {
  static atomic_flag done = ATOMIC_FLAG_INIT;
  const struct scc_options *options = &scc_control.options;
  if (atomic_flag_test_and_set(&done) || check(site) == CLEAN || !options->exitcode ||
      options->is_surveyed)
    return;
  fcloseall(); // Flushes as exit does, without waiting for a thread that is reading a stream.
  scc_halt();
}

// exit's own frames lie where the program's were, and do not fill all of that room.
static struct scc_frame caller_of_exit(const struct scc_frame *site) {
  enum { MOST_FRAMES_OF_EXIT = 3 };
  struct scc_cursor cursor = {.frame = *site};
  for (int number = 0; number < MOST_FRAMES_OF_EXIT; number++) {
    bool is_exit = scc_function_start(cursor.frame.pc - 1) == (uintptr_t)exit;
    if (scc_unwind_step(&cursor) && is_exit)
      return cursor.frame;
  }
  return *site;
}

void scc_check_leaks_at_exit(const struct scc_frame *site) {
  if (!scc_control.options.detect_leaks || !scc_control.options.leak_check_at_exit)
    return;
  scc_let_sleepers_sleep();
  const struct scc_frame caller = caller_of_exit(site);
  scc_check_leaks_finally(&caller);
}
