// Reports that the user has asked not to see, by lines of KIND:PATTERN such as `leak:load_plugins`.
#ifndef SCC_SUPPRESSIONS_H
#define SCC_SUPPRESSIONS_H

#include "suppression_syntax.h"

#include <stddef.h>
#include <stdint.h>

struct scc_suppression {
  struct scc_suppression *next;
  struct scc_suppression *conditions; // the lines after it, which must all hold too
  const char *source;
  struct scc_suppression_line line;
  bool was_used;
  size_t leaked_bytes, leaked_blocks; // what it has hidden from the present leak check
};

// What is known of a report before its frames have names.
struct scc_subject {
  const char *kind, *other_kind; // a line may have either of its names
  const char *function;          // the library function that the site calls, or null
};

// A relative path is also tried beside the executable. A bad line ends the process with its file and
// number.
void scc_load_suppressions(const char *path);
// `text` is copied. `source` is what errors call it.
void scc_add_suppressions(const char *source, const char *text);

// Adds a record of each to the draft, so that scc-report can name those that match nothing.
void scc_list_suppressions(void);

// Whether some stack could suppress such a report.
bool scc_may_suppress(const struct scc_subject *subject);

// The suppression that applies to the report, or the one leak, that starts at `records`; or null.
// `frame` gets the address of a frame that is enough for it, or else 0. The caller has the draft.
struct scc_suppression *scc_find_suppression(const struct scc_subject *subject, const char *records,
                                             uintptr_t *frame);

// Tells scc-report of a suppression's first use. Overwrites the draft.
void scc_note_use(struct scc_suppression *suppression);

// The same two for a kind whose lines name something other than a frame, as odr_violation's do.
bool scc_suppresses_name(const char *kind, const char *name);

#endif
