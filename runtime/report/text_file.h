// Reads the small files that options name.
#ifndef SCC_TEXT_FILE_H
#define SCC_TEXT_FILE_H

// Returns the contents, in memory that is never freed. On failure returns null, and `*problem` says
// why. Uses the draft, so it is for start-up.
char *scc_read_text_file(const char *path, const char **problem);

#endif
