// A report while it is being written. One thread at a time has the draft, which lives outside the
// program's heap and stacks.
//
// The draft is a list of records, and so is all that scc-explain and scc-report get or give. A record
// is a line: a tag, and then its fields, each after a tab. docs/design.md lists the tags.
#ifndef SCC_DRAFT_H
#define SCC_DRAFT_H

#include "base/addresses.h"
#include "base/sys.h"
#include "report.h"

#include <limits.h>

enum {
  SCC_DRAFT_SIZE = 1 << 30,
  SCC_SEEN_SITES = 1 << 16,
  SCC_MOST_LIVE_FRAMES = 128,
  SCC_CONTAINER_BITS = 14,
};

struct scc_text {
  size_t length;
  char bytes[SCC_DRAFT_SIZE]; // always terminated
};

// What has become of the draft so far.
struct scc_progress {
  bool holds_signals;
  uint64_t signal_mask; // the program's
  // How many of its first records have been written there.
  unsigned records_in_log, records_in_stream;
  // The memory of the live frames, in which scc-explain finds their arguments.
  unsigned frame_count;
  struct scc_range frames[SCC_MOST_LIVE_FRAMES];
};

struct scc_workspace {
  struct scc_report last_report;
  struct scc_report last_call; // the last error at a library call, even if it was suppressed
  struct scc_report last_bad_index;
  unsigned report_count;
  long survivor; // the process that has survived an error; a child of vfork shares its memory
  bool has_exit_handler; // in a plain host, where the first survived error adds one
  bool has_met_collector, shares_counts;
  bool has_container, has_other_poison;
  struct scc_suppression *suppressions;
  bool has_conditions; // some suppression has
  struct scc_warning *warnings;
  struct scc_progress progress;
  char path[PATH_MAX];
  char executable[PATH_MAX];
  char field[1 << 20];
  _Alignas(16) char spawn_stack[16384];
  _Alignas(16) char errand_stack[65536];
  _Atomic uint64_t seen_sites[SCC_SEEN_SITES];
  uintptr_t containers[1 << SCC_CONTAINER_BITS];
  struct scc_text draft, spare;
};

#define scc_workspace (*(struct scc_workspace *)SCC_REPORT_SPACE_ADDRESS)

// False if this thread is already reporting.
bool scc_open_draft(void);
void scc_close_draft(void);

void scc_clear(struct scc_text *text);
void scc_append(struct scc_text *text, const char *bytes, size_t length);
void scc_append_text(struct scc_text *text, const char *more);

// Adds a record to the draft, or to `text`. The tag and the fields are strings, and null is empty.
#define SCC_ADD_RECORD(...) SCC_APPEND_RECORD(&scc_workspace.draft, __VA_ARGS__)
#define SCC_APPEND_RECORD(text, ...)                                                               \
  scc_append_record(text, (const char *const[]){__VA_ARGS__},                                      \
                    sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *))
void scc_append_record(struct scc_text *text, const char *const *parts, size_t count);

// A number as a field, which lasts as long as the enclosing block.
#define SCC_NUMBER(value) scc_format_number((char[21]){0}, value)
const char *scc_format_number(char room[static 21], uint64_t value);

// Adds words for the reader. Each line becomes a `line` record, with the role that scc_begin_line has
// given it, or else "text".
__attribute__((format(printf, 1, 2))) void scc_print(const char *format, ...);
void scc_begin_line(const char *role);
// Ends the line with the code at `address`, for scc-explain to name.
void scc_end_line_at(uintptr_t address);

// For a loop over records, which ends at an empty string.
const char *scc_next_record(const char *record);
bool scc_has_tag(const char *record, const char *tag);
// The first field is 1, and a missing one is empty. The next call overwrites it.
const char *scc_field(const char *record, unsigned number);
uint64_t scc_number_field(const char *record, unsigned number);

// "SccSanitizer", or the name that another sanitizer's users look for.
const char *scc_tool_name(void);

const char *scc_executable_path(void);
// The last part of that path, in the same memory.
const char *scc_executable_name(void);

// A stack's `role` is what happened there: "access", "allocated", "freed" and so on.
void scc_print_recorded_stack(const char *role, scc_stack_id id);
void scc_print_live_stack(const struct scc_frame *site, bool interrupted);
// A stack of one frame. `address` is within an instruction.
void scc_print_lone_frame(const char *role, uintptr_t address);

// Has scc-explain add to the draft. If that fails, the draft stays as it is.
void scc_explain_draft(void);
// The same, with frames in this stack_trace_format and not the option's.
void scc_explain_draft_as(const char *format);

// Shows the draft in the log, or on stderr. A report also goes to scc-report and to the callback.
void scc_publish_note(void);
void scc_publish_report(void);

// Shows the first lines of a report ahead, in case the process does not live to finish it.
void scc_publish_headline(void);

// atexit, for a handler that belongs to no module. A program may have an `on_exit` of its own.
int __cxa_atexit(void (*handler)(void *), void *argument, void *module);
int __cxa_at_quick_exit(void (*handler)(void *), void *module);

// Ends the process as the options say.
_Noreturn void scc_halt(void);

// Lets the program go on, but not end in success.
void scc_survive_error(void);
// Whether that has happened in this process, and is to change its status.
bool scc_must_fail(void);
// The handler for quick_exit that sees to it.
void scc_fail_at_quick_exit(void *unused);

static inline bool scc_starts_with(const char *text, const char *prefix) {
  while (*prefix && *text == *prefix)
    text++, prefix++;
  return !*prefix;
}

#endif
