// Reports that the user has asked not to see, by lines of KIND:PATTERN such as `leak:load_plugins`.
#ifndef SCC_SUPPRESSIONS_H
#define SCC_SUPPRESSIONS_H

#include <stdbool.h>
#include <stdint.h>

// A relative path is also tried beside the executable. A bad line ends the process with its file and
// number.
void scc_load_suppressions(const char *path);
// `text` is copied. `source` is what errors call it.
void scc_add_suppressions(const char *source, const char *text);

// Whether some stack could suppress a report of this kind. `function` is the library function that the
// site calls, or null.
bool scc_may_suppress(const char *kind, const char *function);

// The pattern of a line that applies to such a report, by the first stack in `draft`, or null.
// `frame`, if given, gets the address of the frame that matched, where that is known.
const char *scc_suppresses(const char *kind, const char *function, const char *draft,
                           uintptr_t *frame);

// The same for a kind whose lines name something other than a frame, as odr_violation's do.
bool scc_suppresses_name(const char *kind, const char *name);

#endif
