// Writes a report's text, whatever state the program has left the process in. The caller has the
// draft. Each function returns 0, or a negated error number.
#ifndef SCC_OUTPUT_H
#define SCC_OUTPUT_H

#include "report/draft.h"

long scc_write_to_stream(int stream, const struct scc_text *text);
long scc_append_to_file(const char *path, const struct scc_text *text);

// `name` is an abstract Unix address, without its leading NUL.
long scc_send_to_socket(const char *name, const struct scc_text *text);

// Does nothing unless a test harness is hiding this process's stderr.
void scc_write_to_harness(const struct scc_text *text);

// With spaces between the arguments. The next call, or scc_field or scc_print, overwrites it.
const char *scc_command_line(long process);

#endif
