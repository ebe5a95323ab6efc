#include "draft.h"

#include "shared/control.h"
#include "stacks/depot.h"
#include "stacks/unwind.h"

#include <dlfcn.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

bool scc_open_draft(void) {
  if (!scc_lock(&scc_unforked.report))
    return false;
  scc_workspace.draft.length = 0;
  scc_workspace.draft.bytes[0] = 0;
  scc_workspace.has_snapshot = false;
  return true;
}

void scc_close_draft(void) {
  if (scc_workspace.has_snapshot)
    scc_syscall(SYS_close, scc_workspace.snapshot);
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

const char *scc_tool_name(void) {
  return scc_control.options.poses_as_asan ? "AddressSanitizer" : "SccSanitizer";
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
  struct dl_find_object module;
  if (_dl_find_object((void *)address, &module)) {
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

void scc_print_recorded_stack(scc_stack_id id) {
  const struct scc_stack *stack = scc_stack_by_id(id);
  // Past the last frame with a frame pointer there may be anything.
  struct dl_find_object module;
  for (unsigned i = 0; i < stack->depth; i++) {
    if (i && _dl_find_object((void *)(stack->pcs[i] - 1), &module))
      break;
    scc_print_frame(i, stack->pcs[i] - 1);
  }
}

static void open_snapshot(void) {
  struct rlimit file_size = {0, 0};
  scc_syscall(SYS_getrlimit, RLIMIT_FSIZE, &file_size);
  if (scc_workspace.has_snapshot || file_size.rlim_cur != RLIM_INFINITY)
    return;
  scc_workspace.snapshot = (int)scc_syscall(SYS_memfd_create, "scc-stack", MFD_CLOEXEC);
  scc_workspace.has_snapshot = scc_workspace.snapshot >= 0;
}

// Gives scc-explain what it needs to show a frame's arguments.
static void note_frame(const struct scc_cursor *cursor, uintptr_t caller_sp) {
  const uintptr_t red_zone = 128, stack_arguments = 256, largest_frame = 4 << 20;
  scc_print(SCC_NOTE "registers %lx %lx %lx", caller_sp, cursor->frame.sp, cursor->frame.fp);
  for (int i = 0; cursor->knows_preserved && i < SCC_PRESERVED_REGISTERS; i++)
    scc_print(" %lx", cursor->preserved[i]);
  scc_print("\n");
  uintptr_t low = cursor->frame.sp - red_zone, high = caller_sp + stack_arguments;
  if (scc_workspace.has_snapshot && high - low < largest_frame)
    scc_syscall(SYS_pwrite64, scc_workspace.snapshot, low, high - low, low);
}

void scc_print_live_stack(const struct scc_frame *site, bool interrupted) {
  open_snapshot();
  struct scc_cursor cursor = scc_cursor_at(site, interrupted);
  for (unsigned number = 0; number < SCC_MOST_LIVE_FRAMES; number++) {
    struct scc_cursor callee = cursor;
    scc_print_frame(number, callee.frame.pc - !callee.interrupted);
    if (!scc_unwind_step(&cursor))
      break;
    note_frame(&callee, cursor.frame.sp);
  }
}
