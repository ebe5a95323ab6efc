// How suppressions are written. Nothing here touches the process, so unit tests call it.
#ifndef SCC_SUPPRESSION_SYNTAX_H
#define SCC_SUPPRESSION_SYNTAX_H

#include <stdbool.h>

struct scc_suppression_line {
  unsigned number; // from 1
  const char *kind, *pattern;
  const char *problem; // null, or what is wrong with `kind`, as in "no pattern follows"
};

// Cuts the next KIND:PATTERN line out of `*text`, past blank lines and comments, and moves `*text`
// on. `line` starts out zeroed, and keeps count. False at the end.
bool scc_next_suppression(char **text, struct scc_suppression_line *line);

// Whether `pattern` occurs in [text, end). `*` matches any run; `^` and `$` match the two ends.
bool scc_pattern_occurs(const char *pattern, const char *text, const char *end);

#endif
