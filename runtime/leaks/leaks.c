// Groups leaked blocks by the stack that allocated them, and reports the groups, largest first.
#include "leaks.h"

#include "census.h"
#include "heap/heap.h"
#include "heap/role.h"
#include "report/draft.h"
#include "report/suppressions.h"
#include "shared/control.h"
#include "shared/metadata.h"

#include <string.h>

// See process/process.c.
const void *const scc_pull_in_heap[] = {(const void *)scc_malloc_is_ours,
                                        (const void *)scc_bytes_in_use};

__attribute__((weak)) SCC_EXPORT int __lsan_is_turned_off(void);
__attribute__((weak)) SCC_EXPORT const char *__lsan_default_suppressions(void);

enum { MOST_GROUPS = 4096 };

struct group {
  scc_stack_id stack;
  bool direct;
  size_t bytes, count;
};

static struct group *groups;

static size_t gather(const struct scc_census *census) {
  size_t count = 0, i = 0;
  for (const struct scc_counted_block *b = census->blocks; b < census->blocks + census->count;
       b++) {
    if (b->reach == SCC_REACHABLE)
      continue;
    bool direct = b->reach == SCC_LEAKED;
    if (i >= count || groups[i].stack != b->allocated_at || groups[i].direct != direct)
      for (i = 0; i < count && (groups[i].stack != b->allocated_at || groups[i].direct != direct);)
        i++;
    if (i == MOST_GROUPS)
      continue;
    if (i == count)
      groups[count++] = (struct group){.stack = b->allocated_at, .direct = direct};
    groups[i].bytes += b->size;
    groups[i].count++;
  }
  return count;
}

static bool goes_before(const struct group *a, const struct group *b) {
  return a->direct != b->direct ? a->direct : a->bytes > b->bytes;
}

// qsort may allocate.
static void sort(size_t count) {
  for (size_t i = 1; i < count; i++) {
    struct group group = groups[i];
    size_t j = i;
    for (; j && goes_before(&group, &groups[j - 1]); j--)
      groups[j] = groups[j - 1];
    groups[j] = group;
  }
}

static void draft_report(size_t count) {
  const char *tool = scc_control.options.poses_as_asan ? "LeakSanitizer" : scc_tool_name();
  size_t bytes = 0, blocks = 0;
  scc_workspace.draft.length = 0;
  scc_print("==%ld==ERROR: %s: detected memory leaks\n\n", scc_syscall(SYS_getpid), tool);
  for (const struct group *group = groups; group < groups + count; group++) {
    scc_print("%s leak of %zu byte(s) in %zu object(s) allocated from:\n",
              group->direct ? "Direct" : "Indirect", group->bytes, group->count);
    scc_print_recorded_stack(group->stack);
    scc_print("\n");
    bytes += group->bytes;
    blocks += group->count;
  }
  scc_print("CWE-401: Missing Release of Memory after Effective Lifetime\n");
  scc_print("SUMMARY: %s: %zu byte(s) leaked in %zu allocation(s).\n", scc_tool_name(), bytes,
            blocks);
  scc_explain_draft();
}

// A suppressed block may leak, and so may what it points to. Returns whether there was any.
static bool excuse_suppressed(const struct scc_census *census, size_t count) {
  bool any = false;
  const char *text = scc_workspace.draft.bytes;
  for (size_t i = 0; i < count && (text = strstr(text + 1, " allocated from:\n")); i++) {
    if (!scc_suppresses("leak", 0, scc_line_end(text) + 1))
      continue;
    any = true;
    for (const struct scc_counted_block *b = census->blocks; b < census->blocks + census->count;
         b++)
      if (b->allocated_at == groups[i].stack && b->reach != SCC_REACHABLE)
        scc_excuse_leak((const void *)b->start);
  }
  return any;
}

void scc_excuse_leak(const void *p) {
  struct scc_object block;
  if (scc_find_block((uintptr_t)p, &block) && block.state == SCC_LIVE) {
    block.may_leak = true;
    scc_update_block(&block);
  }
}

static bool find_and_report(void) {
  for (;;) {
    struct scc_census census;
    if (!scc_take_census(&census)) {
      scc_print(
          "scc-clang: warning: no leak check was made, since a thread could not be stopped\n");
      scc_publish_note();
      return false;
    }
    size_t count = gather(&census);
    sort(count);
    if (count)
      draft_report(count);
    bool again = count && excuse_suppressed(&census, count);
    scc_drop_census(&census);
    if (again)
      continue;
    if (count)
      scc_publish_report();
    return count;
  }
}

bool scc_report_leaks(void) {
  if (!scc_heap_serves() || (__lsan_is_turned_off && __lsan_is_turned_off()) || !scc_open_draft())
    return false;
  if (!groups) {
    groups = scc_allocate_metadata(MOST_GROUPS * sizeof *groups);
    if (__lsan_default_suppressions)
      scc_add_suppressions("__lsan_default_suppressions", __lsan_default_suppressions());
  }
  bool leaked = find_and_report();
  scc_close_draft();
  return leaked;
}
