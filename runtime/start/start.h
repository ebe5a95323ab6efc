// The second half of start-up. The first, __scc_init, only reserves memory.
#ifndef SCC_START_H
#define SCC_START_H

// Finishes start-up once libc can be called. Only the first call in a process does anything.
void scc_start(char **environment);

void scc_load_options(char **environment);

#endif
