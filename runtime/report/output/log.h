// Where reports go: a stream, or a file that log_path names.
#ifndef SCC_LOG_H
#define SCC_LOG_H

// The file that this process would write, as in "logs/run.4242", or "" if reports go to a stream.
// The next call overwrites it.
const char *scc_log_name(void);

// Under expand_log_path, creates the folders in that name.
void scc_make_log_folders(void);

// The stream for reports where there is no such file, or it cannot be written.
int scc_log_stream(void);

// What a program may choose while it runs. `path` is copied, and null means stderr.
void scc_log_to_path(const char *path);
void scc_log_to_stream(int stream);

// Copies `pattern` to `out`, which has PATH_MAX bytes. Replaces %p by the process's id, %b by the
// executable's name, %d by its folder, %H by $HOME, %t by $TMPDIR and %% by %, if the letter is among
// `letters`.
void scc_expand_path(char *out, const char *pattern, const char *letters);

#endif
