// The file that the `suppressions` option names: lines of KIND:PATTERN.
#ifndef SCC_SUPPRESSIONS_H
#define SCC_SUPPRESSIONS_H

#include <stdbool.h>

// A bad line ends the process with its file and number.
void scc_load_suppressions(const char *path);
// `text` is copied. `source` is what errors call it.
void scc_add_suppressions(const char *source, const char *text);

// Whether a line applies to a report of this kind, by the first stack in `draft`. `function` is
// the library function that the site calls, or null.
bool scc_suppresses(const char *kind, const char *function, const char *draft);

#endif
