// Reports, callbacks, and the calls that have nothing to do here.
#include "interface.h"

#include "check/check.h"
#include "objects/detached.h"
#include "report/draft.h"
#include "report/modules.h"
#include "report/output/log.h"
#include "report/wording.h"
#include "shared/metadata.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

SCC_INTERFACE void __sanitizer_set_death_callback(void (*callback)(void)) {
  scc_control.callbacks.on_death = callback;
}

SCC_INTERFACE void __asan_set_death_callback(void (*callback)(void)) {
  scc_control.callbacks.on_death = callback;
}

SCC_INTERFACE void __asan_set_error_report_callback(void (*callback)(const char *)) {
  scc_control.callbacks.on_report = callback;
}

SCC_INTERFACE int __sanitizer_acquire_crash_state(void) {
  static atomic_flag taken = ATOMIC_FLAG_INIT;
  return !atomic_flag_test_and_set(&taken);
}

#define LAST (scc_workspace.last_report)

SCC_INTERFACE int __asan_report_present(void) { return LAST.site.pc != 0; }
SCC_INTERFACE void *__asan_get_report_pc(void) { return (void *)LAST.site.pc; }
SCC_INTERFACE void *__asan_get_report_bp(void) { return (void *)LAST.site.fp; }
SCC_INTERFACE void *__asan_get_report_sp(void) { return (void *)LAST.site.sp; }
SCC_INTERFACE void *__asan_get_report_address(void) { return (void *)LAST.address; }
SCC_INTERFACE int __asan_get_report_access_type(void) { return LAST.action == SCC_WRITING; }
SCC_INTERFACE size_t __asan_get_report_access_size(void) { return LAST.size; }
SCC_INTERFACE const char *__asan_get_report_description(void) { return scc_kind_of(&LAST); }

SCC_INTERFACE void __asan_report_error(void *pc, void *bp, void *sp, void *address, int is_write,
                                       size_t size) {
  scc_judge(&(struct scc_site){.frame = SCC_CALLER()}, (uintptr_t)address, (uintptr_t)address, size,
            is_write ? SCC_WRITE : SCC_READ);
}

SCC_INTERFACE void __sanitizer_set_report_path(const char *path) { scc_log_to_path(path); }
SCC_INTERFACE const char *__sanitizer_get_report_path(void) { return scc_log_name(); }
SCC_INTERFACE void __sanitizer_set_report_fd(void *file) { scc_log_to_stream((int)(intptr_t)file); }

void scc_print_error_summary(const char *summary) {
  if (!scc_open_draft())
    return;
  scc_print("%s\n", summary);
  scc_publish_note();
  scc_close_draft();
}

SCC_INTERFACE void __sanitizer_report_error_summary(const char *summary)
    __attribute__((alias("scc_print_error_summary")));

SCC_INTERFACE void __sanitizer_print_stack_trace(void) {
  if (!scc_open_draft())
    return;
  scc_print_live_stack(&SCC_CALLER(), false);
  scc_explain_draft();
  scc_publish_note();
  scc_close_draft();
}

SCC_INTERFACE int __sanitizer_get_module_and_offset_for_pc(void *pc, char *path, size_t path_size,
                                                           void **offset) {
  uintptr_t address = (uintptr_t)pc;
  struct scc_module module;
  if (!scc_find_module(&address, &module))
    return 0;
  if (path)
    snprintf(path, path_size, "%s", module.path);
  if (offset)
    *offset = (void *)(address - module.bias);
  return 1;
}

// Writes a string for each function that is inlined at `pc`, and then an empty one.
SCC_INTERFACE void __sanitizer_symbolize_pc(void *pc, const char *format, char *out, size_t size) {
  memset(out, 0, size);
  if (size < 2 || !scc_open_draft())
    return;
  scc_print_lone_frame("access", (uintptr_t)pc - 1);
  scc_explain_draft_as(format);
  size_t used = 0;
  for (const char *record = scc_workspace.draft.bytes; *record && used + 2 < size;
       record = scc_next_record(record)) {
    if (scc_has_tag(record, "frame")) { // scc-explain has not answered.
      uintptr_t offset = scc_number_field(record, 3);
      snprintf(out, size - 1, "%p (%s+0x%lx)", (char *)pc - 1, scc_field(record, 2), offset);
    } else if (scc_has_tag(record, "line") && scc_is_same_text(scc_field(record, 1), "frame")) {
      snprintf(out + used, size - 1 - used, "%s", scc_field(record, 2));
      used += strlen(out + used) + 1;
    }
  }
  scc_close_draft();
}

SCC_INTERFACE void __sanitizer_symbolize_global(void *p, const char *format, char *out,
                                                size_t size) {
  memset(out, 0, size);
  if (size > 1)
    __asan_locate_address(p, out, size - 1, 0, 0);
}

// Stale locals are found out by confirmation, so fibers need not be announced. The stack that is
// handed back is only ever passed in again.
SCC_INTERFACE void __sanitizer_start_switch_fiber(void **saved, const void *bottom, size_t size) {
  if (saved)
    *saved = __asan_get_current_fake_stack();
}

SCC_INTERFACE void __sanitizer_finish_switch_fiber(void *saved, const void **old_bottom,
                                                   size_t *old_size) {
  struct scc_range stack = scc_current_thread().stack;
  if (old_bottom)
    *old_bottom = (const void *)stack.low;
  if (old_size)
    *old_size = stack.high - stack.low;
}

// A conservative collector asks these about each word on a thread's stack, and scans the frames that
// they lead to. One handle serves all threads.
SCC_INTERFACE void *__asan_get_current_fake_stack(void) {
  return scc_detaches_frames() ? (void *)SCC_DETACHED_ADDRESS : 0;
}

SCC_INTERFACE void *__asan_addr_is_in_fake_stack(void *stack, void *p, void **low, void **high) {
  struct scc_range frame;
  void *on_real_stack = stack ? scc_find_detached_frame((uintptr_t)p, &frame) : 0;
  if (on_real_stack && low)
    *low = (void *)frame.low;
  if (on_real_stack && high)
    *high = (void *)frame.high;
  return on_real_stack;
}

SCC_INTERFACE void __asan_suppress_fake_stack(void) { scc_suspend_detaching(1); }
SCC_INTERFACE void __asan_unsuppress_fake_stack(void) { scc_suspend_detaching(-1); }

SCC_INTERFACE void __asan_get_shadow_mapping(size_t *scale, size_t *offset) {
  *scale = *offset = 0;
}
SCC_INTERFACE void __asan_handle_no_return(void) {}
SCC_INTERFACE void __asan_print_accumulated_stats(void) {}
SCC_INTERFACE void __sanitizer_print_memory_profile(size_t percent, size_t contexts) {}
SCC_INTERFACE void __sanitizer_sandbox_on_notify(__sanitizer_sandbox_arguments *arguments) {}
