// A report while it is being written. One thread at a time has the draft, which lives outside the
// program's heap and stacks. Lines that start with SCC_NOTE are for scc-explain, or from it, and are
// never shown; docs/design.md lists them.
#ifndef SCC_DRAFT_H
#define SCC_DRAFT_H

#include "base/addresses.h"
#include "base/sys.h"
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

// What has become of the draft so far.
struct scc_progress {
  bool holds_signals;
  uint64_t signal_mask; // the program's
  // How many of its first lines have been written there.
  unsigned lines_in_log, lines_in_stream;
  // The memory of the live frames, in which scc-explain finds their arguments.
  unsigned frame_count;
  struct scc_range frames[SCC_MOST_LIVE_FRAMES];
};

struct scc_workspace {
  struct scc_report last_report;
  char path[PATH_MAX];
  char executable[PATH_MAX];
  _Alignas(16) char spawn_stack[16384];
  _Atomic uint64_t seen_sites[SCC_SEEN_SITES];
  struct scc_text draft, spare;
  struct scc_progress progress;
  _Alignas(16) char errand_stack[65536];
  bool has_exit_handler;       // in a plain host, where the first survived error adds one
  struct scc_report last_call; // the last error at a library call, even if it was suppressed
};

#define scc_workspace (*(struct scc_workspace *)SCC_REPORT_SPACE_ADDRESS)

// False if this thread is already reporting.
bool scc_open_draft(void);
void scc_close_draft(void);

__attribute__((format(printf, 1, 2))) void scc_print(const char *format, ...);
void scc_append(struct scc_text *text, const char *bytes, size_t length);
void scc_append_text(struct scc_text *text, const char *more);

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

// Sends the first lines of a report ahead, in case the process does not live to finish it.
void scc_publish_headline(void);

// Sends the draft to scc-report alone, if that is listening.
void scc_publish_to_collector(void);

// Ends the process as the options say.
_Noreturn void scc_halt(void);

// atexit, for a handler that belongs to no module. A program may have an `on_exit` of its own.
int __cxa_atexit(void (*handler)(void *), void *argument, void *module);

// Lets the program go on, but not end in success.
void scc_survive_error(void);

// The address in a line such as `    #0 0x55d1c2  (/bin/app+0x11c2)`, a frame that has no name. 0 for
// any other line.
uintptr_t scc_address_of_plain_frame(const char *line);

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
