#include "draft.h"

#include "modules.h"
#include "output/errand.h"
#include "shared/control.h"
#include "stacks/depot.h"
#include "stacks/unwind.h"

#include <string.h>

bool scc_open_draft(void) {
  if (!scc_lock(&scc_unforked.report))
    return false;
  scc_clear(&scc_workspace.draft);
  memset(&scc_workspace.progress, 0, offsetof(struct scc_progress, frames));
  return true;
}

void scc_close_draft(void) {
  scc_release_signals();
  scc_unlock(&scc_unforked.report);
}

const char *scc_tool_name(void) {
  return scc_control.options.tool_name ? scc_control.options.tool_name : "SccSanitizer";
}

const char *scc_executable_path(void) {
  char *path = scc_workspace.executable;
  if (!*path)
    scc_syscall(SYS_readlink, "/proc/self/exe", path, sizeof scc_workspace.executable - 1);
  return path;
}

const char *scc_executable_name(void) {
  const char *path = scc_executable_path(), *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

void scc_end_line_at(uintptr_t address) {
  struct scc_module module;
  if (scc_find_module(&address, &module))
    SCC_ADD_RECORD("", module.path, SCC_NUMBER(address - module.bias));
  else
    scc_print(" (<unknown module>)\n");
}

// False if the address is in no module. Then it is left out, unless it `is_certain`.
static bool add_frame(uintptr_t address, bool is_certain) {
  struct scc_module module = {0};
  bool is_known = scc_find_module(&address, &module);
  if (is_known || is_certain)
    SCC_ADD_RECORD("frame", SCC_NUMBER(address), module.path, SCC_NUMBER(address - module.bias),
                   module.build_id);
  return is_known;
}

void scc_print_lone_frame(const char *role, uintptr_t address) {
  SCC_ADD_RECORD("stack", role);
  add_frame(address, true);
}

void scc_print_recorded_stack(const char *role, scc_stack_id id) {
  const struct scc_stack *stack = scc_stack_by_id(id);
  scc_print_lone_frame(role, stack->pcs[0] - 1);
  // Past the last frame with a frame pointer there may be anything.
  for (unsigned i = 1; i < stack->depth && add_frame(stack->pcs[i] - 1, false);)
    i++;
}

// Gives scc-explain what it needs to show a frame's arguments.
static void note_frame(const struct scc_cursor *cursor, uintptr_t caller_sp) {
  const uintptr_t red_zone = 128, stack_arguments = 256, largest_frame = 4 << 20;
  SCC_ADD_RECORD("registers", SCC_NUMBER(caller_sp), SCC_NUMBER(cursor->frame.sp),
                 SCC_NUMBER(cursor->frame.fp));
  const uintptr_t *kept = cursor->preserved;
  if (cursor->knows_preserved)
    SCC_ADD_RECORD("registers", SCC_NUMBER(kept[0]), SCC_NUMBER(kept[1]), SCC_NUMBER(kept[2]),
                   SCC_NUMBER(kept[3]), SCC_NUMBER(kept[4]));
  uintptr_t low = cursor->frame.sp - red_zone, high = caller_sp + stack_arguments;
  struct scc_progress *progress = &scc_workspace.progress;
  if (high - low < largest_frame && progress->frame_count < SCC_MOST_LIVE_FRAMES)
    progress->frames[progress->frame_count++] = (struct scc_range){low, high};
}

void scc_print_live_stack(const struct scc_frame *site, bool interrupted) {
  struct scc_cursor cursor = scc_cursor_at(site, interrupted);
  SCC_ADD_RECORD("stack", "access");
  for (unsigned number = 0; number < SCC_MOST_LIVE_FRAMES; number++) {
    struct scc_cursor callee = cursor;
    add_frame(callee.frame.pc - !callee.interrupted, true);
    if (!scc_unwind_step(&cursor))
      break;
    note_frame(&callee, cursor.frame.sp);
  }
}
