// A report while it is being written. One thread at a time has the draft, which lives outside the
// program's heap and stacks. Lines that start with SCC_NOTE are for scc-explain, or from it, and are
// never shown; docs/design.md lists them.
#ifndef SCC_DRAFT_H
#define SCC_DRAFT_H

#include "base/addresses.h"
#include "report.h"

#include <limits.h>

#define SCC_NOTE "@@ "
// The one exception: a frame in the user's format, which is shown without this prefix.
#define SCC_SHOWN_NOTE SCC_NOTE "show "

enum { SCC_DRAFT_SIZE = 16 << 20, SCC_SEEN_SITES = 1 << 16, SCC_MOST_LIVE_FRAMES = 128 };

struct scc_text {
  size_t length;
  char bytes[SCC_DRAFT_SIZE]; // always terminated
};

struct scc_workspace {
  bool has_snapshot;
  int snapshot; // a sparse file with the stack's bytes at their addresses
  struct scc_report last_report;
  char path[PATH_MAX];
  char executable[PATH_MAX];
  _Alignas(16) char spawn_stack[16384];
  uint64_t seen_sites[SCC_SEEN_SITES];
  struct scc_text draft, spare;
};

#define scc_workspace (*(struct scc_workspace *)SCC_REPORT_SPACE_ADDRESS)

// False if this thread is already reporting.
bool scc_open_draft(void);
void scc_close_draft(void);

__attribute__((format(printf, 1, 2))) void scc_print(const char *format, ...);
void scc_append(struct scc_text *text, const char *bytes, size_t length);

// "SccSanitizer", or the name that ASan's users' tools look for.
const char *scc_tool_name(void);

const char *scc_executable_path(void);
// The last part of that path, in the same memory.
const char *scc_executable_name(void);

// `address` is within an instruction. Prints it with its module, for scc-explain to name.
void scc_print_location(uintptr_t address);
void scc_print_frame(unsigned number, uintptr_t address);
void scc_print_recorded_stack(scc_stack_id id);
void scc_print_live_stack(const struct scc_frame *site, bool interrupted);

// Has scc-explain rewrite the draft. If that fails, the draft stays as it is.
void scc_explain_draft(void);
// The same, with frames in this stack_trace_format and not the option's.
void scc_explain_draft_as(const char *format);

// Sends the draft to the log, or to stderr. A report also goes to scc-report and to the callback.
void scc_publish_note(void);
void scc_publish_report(void);

// Ends the process as the options say.
_Noreturn void scc_halt(void);

// atexit, for a handler that belongs to no module. A program may have an `on_exit` of its own.
int __cxa_atexit(void (*handler)(void *), void *argument, void *module);

// Lets the program go on, but not end in success.
void scc_survive_error(void);

// Where the line that starts at `line` ends: at its newline, or at the end of the text.
static inline const char *scc_line_end(const char *line) {
  while (*line && *line != '\n')
    line++;
  return line;
}

static inline bool scc_starts_with(const char *text, const char *prefix) {
  while (*prefix && *text == *prefix)
    text++, prefix++;
  return !*prefix;
}

#endif
