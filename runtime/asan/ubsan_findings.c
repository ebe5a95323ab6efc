// Passes UBSan's findings to scc-report. __ubsan_on_report would be the hook, but UBSan's own default
// beats a weak definition, and a strong one would clash with the program's. So the linker wraps the
// constructor that calls it.
#include "report/collector.h"
#include "report/draft.h"

#include <string.h>

#define CONSTRUCTOR                                                                                \
  "_ZN7__ubsan23UndefinedBehaviorReportC1EPKcRNS_8LocationERN11__sanitizer20InternalScopedStringE"

typedef void constructor(void *report, const char *kind, void *location, void *message);
__attribute__((weak)) constructor construct_report __asm__("__real_" CONSTRUCTOR);
SCC_EXPORT constructor scc_on_ubsan_report __asm__("__wrap_" CONSTRUCTOR);

__attribute__((weak)) void __ubsan_get_current_report_data(const char **kind, const char **message,
                                                           const char **file, unsigned *line,
                                                           unsigned *column, char **address);

// The notes after a finding come this way too: "nonnull attribute specified here", or without a line,
// "pointer points here". UBSan holds its lock.
static bool is_note(const char *kind, const char *message, unsigned line) {
  static const char *previous_kind;
  bool follows = kind == previous_kind;
  previous_kind = kind;
  const char *last_word = strrchr(message, ' ');
  return follows && (!line || (last_word && scc_is_same_text(last_word, " here")));
}

void scc_on_ubsan_report(void *report, const char *kind, void *location, void *text) {
  construct_report(report, kind, location, text);
  if (!scc_has_collector())
    return;
  const char *message, *file;
  unsigned line, column;
  char *address;
  __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
  if (!*message || is_note(kind, message, line) || !scc_open_draft())
    return;
  // UBSan has given the message a capital, which its logs do not have.
  int initial = *message >= 'A' && *message <= 'Z' ? *message - 'A' + 'a' : *message;
  scc_begin_report(kind, 0);
  SCC_ADD_RECORD("stack", "access");
  SCC_ADD_RECORD("place", 0, 0, 0, 0, file, SCC_NUMBER(line), SCC_NUMBER(column));
  scc_begin_line("explanation");
  scc_print("%s:%u:%u: runtime error: %c%s\n", file, line, column, initial, message + 1);
  scc_begin_line("summary");
  scc_print("SUMMARY: UndefinedBehaviorSanitizer: %s %s:%u:%u\n", kind, file, line, column);
  SCC_ADD_RECORD("end");
  scc_send_draft();
  scc_close_draft();
}
