// Says what has used up a stack.
#include "report/wording.h"

#include "report/draft.h"
#include "stacks/unwind.h"

enum { MOST_FUNCTIONS = 256, MOST_FRAMES = 1 << 19, MOST_SHOWN = 5 };

struct usage {
  uintptr_t function;
  size_t frames, bytes;
};

// Returns the number of functions in `all`.
static size_t measure(const struct scc_frame *site, struct usage *all) {
  size_t count = 0;
  struct scc_cursor cursor = {.frame = *site, .interrupted = true};
  for (unsigned number = 0; number < MOST_FRAMES; number++) {
    struct scc_cursor callee = cursor;
    if (!scc_unwind_step(&cursor))
      break;
    uintptr_t function = scc_function_start(callee.frame.pc - !callee.interrupted);
    size_t i = 0;
    while (i < count && all[i].function != function)
      i++;
    // Past a signal's frame may lie another stack.
    if (!function || cursor.interrupted || i == MOST_FUNCTIONS)
      continue;
    if (i == count)
      all[count++] = (struct usage){.function = function};
    all[i].frames++;
    all[i].bytes += cursor.frame.sp - callee.frame.sp;
  }
  return count;
}

void scc_print_largest_frames(const struct scc_frame *site) {
  struct usage *all = (struct usage *)scc_workspace.spare.bytes;
  size_t count = measure(site, all);
  if (count)
    SCC_ADD_RECORD("line", "heading", "largest frames:");
  for (size_t shown = 0; shown < MOST_SHOWN && count; shown++) {
    struct usage *largest = all;
    for (size_t i = 1; i < count; i++)
      largest = all[i].bytes > largest->bytes ? &all[i] : largest;
    scc_begin_line("usage");
    scc_print("    %9zu bytes in %zu frame%s of", largest->bytes, largest->frames,
              largest->frames == 1 ? "" : "s");
    scc_end_line_at(largest->function);
    *largest = all[--count];
  }
}
