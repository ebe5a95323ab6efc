#include "draft.h"

#include "base/find_object.h"
#include "errand.h"
#include "shared/control.h"
#include "stacks/depot.h"
#include "stacks/unwind.h"

#include <dlfcn.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool scc_open_draft(void) {
  if (!scc_lock(&scc_unforked.report))
    return false;
  scc_workspace.draft.length = 0;
  scc_workspace.draft.bytes[0] = 0;
  memset(&scc_workspace.progress, 0, offsetof(struct scc_progress, frames));
  return true;
}

void scc_close_draft(void) {
  scc_release_signals();
  scc_unlock(&scc_unforked.report);
}

void scc_print(const char *format, ...) {
  struct scc_text *text = &scc_workspace.draft;
  size_t room = sizeof text->bytes - text->length;
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(text->bytes + text->length, room, format, arguments);
  va_end(arguments);
  if (length > 0)
    text->length += scc_min((size_t)length, room - 1);
}

void scc_append(struct scc_text *text, const char *bytes, size_t length) {
  for (size_t i = 0; i < length && text->length + 1 < sizeof text->bytes; i++)
    text->bytes[text->length++] = bytes[i];
  text->bytes[text->length] = 0;
}

void scc_append_text(struct scc_text *text, const char *more) {
  scc_append(text, more, scc_length(more));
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

void scc_print_location(uintptr_t address) {
  scc_found_object module;
  if (scc_find_object((void *)address, &module)) {
    scc_print("(<unknown module>)");
    return;
  }
  const struct link_map *map = module.dlfo_link_map;
  scc_print("(%s+0x%lx)", *map->l_name ? map->l_name : scc_executable_path(),
            address - map->l_addr);
}

void scc_print_frame(unsigned number, uintptr_t address) {
  scc_print("    #%u 0x%lx  ", number, address);
  scc_print_location(address);
  scc_print("\n");
}

uintptr_t scc_address_of_plain_frame(const char *line) {
  if (!scc_starts_with(line, "    #"))
    return 0;
  char *rest;
  strtoul(line + 5, &rest, 10);
  uintptr_t address = strtoul(rest, &rest, 16);
  return scc_starts_with(rest, "  (") ? address : 0;
}

void scc_print_recorded_stack(scc_stack_id id) {
  const struct scc_stack *stack = scc_stack_by_id(id);
  // Past the last frame with a frame pointer there may be anything.
  scc_found_object module;
  for (unsigned i = 0; i < stack->depth; i++) {
    if (i && scc_find_object((void *)(stack->pcs[i] - 1), &module))
      break;
    scc_print_frame(i, stack->pcs[i] - 1);
  }
}

// Gives scc-explain what it needs to show a frame's arguments.
static void note_frame(const struct scc_cursor *cursor, uintptr_t caller_sp) {
  const uintptr_t red_zone = 128, stack_arguments = 256, largest_frame = 4 << 20;
  scc_print(SCC_NOTE "registers %lx %lx %lx", caller_sp, cursor->frame.sp, cursor->frame.fp);
  for (int i = 0; cursor->knows_preserved && i < SCC_PRESERVED_REGISTERS; i++)
    scc_print(" %lx", cursor->preserved[i]);
  scc_print("\n");
  uintptr_t low = cursor->frame.sp - red_zone, high = caller_sp + stack_arguments;
  struct scc_progress *progress = &scc_workspace.progress;
  if (high - low < largest_frame && progress->frame_count < SCC_MOST_LIVE_FRAMES)
    progress->frames[progress->frame_count++] = (struct scc_range){low, high};
}

void scc_print_live_stack(const struct scc_frame *site, bool interrupted) {
  struct scc_cursor cursor = scc_cursor_at(site, interrupted);
  for (unsigned number = 0; number < SCC_MOST_LIVE_FRAMES; number++) {
    struct scc_cursor callee = cursor;
    scc_print_frame(number, callee.frame.pc - !callee.interrupted);
    if (!scc_unwind_step(&cursor))
      break;
    note_frame(&callee, cursor.frame.sp);
  }
}
