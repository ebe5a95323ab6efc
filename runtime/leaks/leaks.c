#include "leaks.h"

#include "groups.h"
#include "heap/heap.h"
#include "heap/role.h"
#include "report/draft.h"
#include "report/suppressions.h"
#include "report/wording.h"
#include "shared/metadata.h"
#include "stacks/depot.h"
#include "world.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

__attribute__((weak)) SCC_EXPORT int __lsan_is_turned_off(void);
__attribute__((weak)) SCC_EXPORT const char *__lsan_default_suppressions(void);

// See process/process.c.
const void *const scc_pull_in_heap[] = {(const void *)scc_malloc_is_ours,
                                        (const void *)scc_bytes_in_use};

// These belong to the thread that has the draft.
static struct scc_leak_groups *groups;
static struct used_suppression {
  struct used_suppression *next;
  const char *pattern;
  size_t bytes, count;
} *used_suppressions;

static void list_objects(const struct scc_census *census, const struct scc_leak_group *group) {
  scc_print("Objects leaked above:\n");
  for (size_t i = 0; i < census->count; i++)
    if (scc_group_of(groups, &census->blocks[i]) == group)
      scc_print("0x%012lx (%zu bytes)\n", census->blocks[i].start, census->blocks[i].size);
  scc_print("\n");
}

static void draft_report(const struct scc_census *census, size_t most_shown) {
  const char *tool = scc_control.options.leak_tool_name;
  size_t bytes = 0, blocks = 0;
  scc_workspace.draft.length = 0;
  scc_print("==%ld==ERROR: %s: detected memory leaks\n\n", scc_syscall(SYS_getpid),
            tool ? tool : scc_tool_name());
  for (size_t i = 0; i < groups->count; i++) {
    const struct scc_leak_group *group = groups->sorted[i];
    bytes += group->bytes;
    blocks += group->count;
    if (i >= most_shown)
      continue;
    scc_print("%s leak of %zu byte(s) in %zu object(s) allocated from:\n",
              group->is_direct ? "Direct" : "Indirect", group->bytes, group->count);
    scc_print_recorded_stack(group->stack);
    scc_print("\n");
    if (scc_control.options.report_objects)
      list_objects(census, group);
  }
  if (groups->count > most_shown)
    scc_print("Omitting %zu more leak(s).\n", groups->count - most_shown);
  scc_print("CWE-401: Missing Release of Memory after Effective Lifetime\n");
  scc_print("SUMMARY: %s: %zu byte(s) leaked in %zu allocation(s).\n", scc_tool_name(), bytes,
            blocks);
  scc_explain_draft();
}

// LeakSanitizer's stacks start with the function that allocated, so a pattern may name that.
static const char *find_suppression(const struct scc_leak_group *group, const char *stack) {
  const char *callee = scc_callee_of(group->stack);
  char note[128];
  snprintf(note, sizeof note, SCC_NOTE "name %s\n",
           callee ? callee : scc_allocator_name(group->allocator));
  const char *pattern = scc_suppresses("leak", 0, note, 0);
  return pattern ? pattern : scc_suppresses("leak", 0, stack, 0);
}

static void count_use(const char *pattern, const struct scc_leak_group *group) {
  struct used_suppression **link = &used_suppressions;
  while (*link && (*link)->pattern != pattern)
    link = &(*link)->next;
  if (!*link)
    *link = scc_allocate_metadata(sizeof **link);
  (*link)->pattern = pattern;
  (*link)->bytes += group->bytes;
  (*link)->count += group->count;
}

// A suppressed block may leak, and so may what it points to. Returns whether there was any.
static bool excuse_suppressed(const struct scc_census *census) {
  bool any = false;
  const char *text = scc_workspace.draft.bytes;
  for (size_t i = 0; i < groups->count && (text = strstr(text + 1, " allocated from:\n")); i++) {
    const char *pattern = find_suppression(groups->sorted[i], scc_line_end(text) + 1);
    if (pattern)
      count_use(pattern, groups->sorted[i]);
    any |= groups->sorted[i]->is_suppressed = pattern;
  }
  for (size_t i = 0; any && i < census->count; i++) {
    const struct scc_leak_group *group = scc_group_of(groups, &census->blocks[i]);
    if (group && group->is_suppressed)
      scc_excuse_leak((const void *)census->blocks[i].start);
  }
  return any;
}

static void list_used_suppressions(void) {
  static const char rule[] = "-----------------------------------------------------\n";
  if (!used_suppressions || !scc_control.options.print_suppressions)
    return;
  scc_workspace.draft.length = 0;
  scc_print("%sSuppressions used:\n  count      bytes template\n", rule);
  for (; used_suppressions; used_suppressions = used_suppressions->next)
    scc_print("%7zu %10zu %s\n", used_suppressions->count, used_suppressions->bytes,
              used_suppressions->pattern);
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

// A seccomp filter is likelier to allow write than anything else that prints.
static bool give_up(const char *reason) {
  scc_workspace.draft.length = 0;
  scc_print("scc-clang: warning: no leak check was made, since %s\n", reason);
  scc_syscall(SYS_write, STDERR_FILENO, scc_workspace.draft.bytes, scc_workspace.draft.length);
  return false;
}

static bool find_and_report(void) {
  if (scc_control.is_sandboxed && scc_control.options.detect_leaks == SCC_AUTO)
    return give_up("the program may forbid its system calls; detect_leaks=1 makes it all the same");
  struct scc_census census;
  for (bool again = true; again;) {
    if (!scc_take_census(&census))
      return give_up("a thread could not be stopped");
    scc_group_leaks(&census, groups);
    if (groups->count)
      draft_report(&census, SIZE_MAX);
    again = groups->count && excuse_suppressed(&census);
    size_t most_shown = scc_control.options.max_leaks;
    if (!again && most_shown && most_shown < groups->count)
      draft_report(&census, most_shown);
    scc_drop_census(&census);
  }
  if (groups->count)
    scc_publish_report();
  list_used_suppressions();
  return groups->count;
}

static bool check(void) {
  if (!scc_control.options.detect_leaks || !scc_heap_serves() ||
      (__lsan_is_turned_off && __lsan_is_turned_off()) || !scc_open_draft())
    return false;
  if (!groups) {
    groups = scc_allocate_metadata(sizeof *groups);
    if (__lsan_default_suppressions)
      scc_add_suppressions("__lsan_default_suppressions", __lsan_default_suppressions());
  }
  bool leaked = find_and_report();
  scc_close_draft();
  return leaked;
}

bool scc_report_leaks(void) { return check(); }

void scc_check_leaks_finally(void) {
  static atomic_flag done = ATOMIC_FLAG_INIT;
  const struct scc_options *options = &scc_control.options;
  if (atomic_flag_test_and_set(&done) || !check() || !options->exitcode)
    return;
  fcloseall(); // Flushes as exit does, without waiting for a thread that is reading a stream.
  scc_halt();
}

void scc_check_leaks_at_exit(void) {
  scc_let_sleepers_sleep();
  if (scc_control.options.leak_check_at_exit)
    scc_check_leaks_finally();
}
