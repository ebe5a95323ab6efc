// Work that a report needs, done in a child that shares our memory but has its own descriptors and
// limits. So it does not matter what the program has closed or used up, and the work can be given up.
#ifndef SCC_ERRAND_H
#define SCC_ERRAND_H

#include <stdbool.h>
#include <stddef.h>

// Runs `work` with no descriptor open but stderr, and with all signals blocked. False if it could not
// start, or took more than `seconds`, or more than one after someone asked this process to end.
// The caller has the draft.
bool scc_run_errand(void (*work)(void *), void *argument, size_t seconds);

// Starts a child that shares our memory and runs on the `size` bytes at `stack`. Returns its id, or a
// negative number. Unless it is null, `running` is cleared and woken as a futex when the child ends.
long scc_start_child(int (*function)(void *), void *argument, char *stack, size_t size,
                     _Atomic int *running);

// Puts off signals until the report is out: a handler may never return, as with siglongjmp. The
// caller has the draft, and closing that releases them too.
void scc_hold_signals(void);
void scc_release_signals(void);

// Forgets a held signal that the report itself has caused.
void scc_drop_signal(int number);

#endif
