// For programs that also link UBSan's runtime, as every libFuzzer target does. That runtime defines
// these functions too, and would keep what it is told to itself. So the linker's --wrap sends each
// call of NAME to __wrap_NAME here, from where __real_NAME is UBSan's.
#include "interface.h"

#include "heap/hooks.h"
#include "report/draft.h"
#include "report/output/log.h"

#include <stdlib.h>
#include <string.h>

#define WEAK __attribute__((weak))
#pragma weak scc_add_heap_hooks // Absent under -fscc-heap=system.

WEAK void __real___sanitizer_set_death_callback(void (*callback)(void));
WEAK void __real___sanitizer_set_report_path(const char *path);
WEAK void __real___sanitizer_set_report_fd(void *stream);

SCC_EXPORT void __wrap___sanitizer_set_death_callback(void (*callback)(void)) {
  scc_control.callbacks.on_death = callback;
}

SCC_EXPORT void __wrap___sanitizer_set_report_path(const char *path) {
  scc_log_to_path(path);
  if (__real___sanitizer_set_report_path)
    __real___sanitizer_set_report_path(path);
}

SCC_EXPORT const char *__wrap___sanitizer_get_report_path(void) { return scc_log_name(); }

SCC_EXPORT void __wrap___sanitizer_set_report_fd(void *stream) {
  scc_log_to_stream((int)(intptr_t)stream);
  if (__real___sanitizer_set_report_fd)
    __real___sanitizer_set_report_fd(stream);
}

SCC_EXPORT int
__wrap___sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                                 void (*on_free)(const volatile void *)) {
  return scc_add_heap_hooks ? scc_add_heap_hooks((struct scc_heap_hooks){on_malloc, on_free, 0})
                            : 0;
}

// ASan and UBSan share one set of options, unless UBSAN_OPTIONS overrides it.
static bool also_binds_ubsan(const char *name) {
  const char *overrides = getenv("UBSAN_OPTIONS");
  return scc_control.options.share_with_ubsan && !scc_control.options.is_surveyed &&
         !(overrides && strstr(overrides, name));
}

static void on_death_by_ubsan(void) {
  if (also_binds_ubsan("abort_on_error") &&
      (scc_control.options.abort_on_error || also_binds_ubsan("exitcode")))
    scc_halt();
  if (scc_control.callbacks.on_death)
    scc_control.callbacks.on_death();
}

__attribute__((constructor(101))) static void share_options_with_ubsan(void) {
  const struct scc_options *options = &scc_control.options;
  if (!scc_has_ubsan())
    return;
  __real___sanitizer_set_death_callback(on_death_by_ubsan);
  if (options->log_path && also_binds_ubsan("log_path"))
    __real___sanitizer_set_report_path(options->log_path);
}
