// Stops the other threads with a signal, which unlike ptrace also works under a debugger.
#ifndef SCC_WORLD_H
#define SCC_WORLD_H

#include "base/sys.h"

#include <signal.h>

struct scc_stopped_thread {
  struct scc_range stack;        // the part in use
  struct scc_range left_stack;   // its own, if it is on a fiber's or a signal stack
  struct scc_range registers;    // where they are saved
  const struct _xstate *vectors; // or null
  uintptr_t thread_pointer;
};

// Describes the calling thread, from `sp` up.
struct scc_stopped_thread scc_describe_thread(uintptr_t sp);

// Visits where the vector registers are saved. The holes between still hold what dead frames left there.
void scc_for_each_vector_range(const struct _xstate *vectors,
                               void (*visit)(struct scc_range, void *), void *context);

// Returns the other threads, or null if one of them did not answer. Always follow it with a resume.
const struct scc_stopped_thread *scc_stop_world(size_t *count);
void scc_resume_world(void);

// For a process that is ending: a thread that we wake from poll or sleep would take it for a real
// signal, and might complain or give up. From here on, it does not return from that call.
void scc_let_sleepers_sleep(void);

#endif
