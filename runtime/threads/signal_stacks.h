// A stack overflow can only be reported from another stack, so each thread gets one for signals.
//
// The program's own SA_ONSTACK handlers land on it too, where without us they would have had the
// thread's stack. So it is as large as that, and has a guard.
#ifndef SCC_SIGNAL_STACKS_H
#define SCC_SIGNAL_STACKS_H

#include <stddef.h>

// For the calling thread, unless it has one already.
void scc_install_signal_stack(size_t thread_stack_size);
void scc_remove_signal_stack(void);

#endif
