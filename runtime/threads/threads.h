// The executable's record of each thread: its stack and its number.
// A thread is met at its first allocation, or when a checked start routine calls
// __scc_thread_entered, and a pthread key's destructor tells of its end.
#ifndef SCC_THREADS_H
#define SCC_THREADS_H

#include "shared/thread.h"

extern _Thread_local struct scc_thread scc_known_thread;
// Its destructors have run, so nothing will clean up after it again.
extern _Thread_local bool scc_thread_has_ended;

void scc_meet_thread(void);

// For a thread that is about to be created. 0 if another copy of the runtime keeps the records.
uint32_t scc_take_thread_number(void);

static inline const struct scc_thread *scc_this_thread(void) {
  if (SCC_UNLIKELY(!scc_known_thread.stack.high))
    scc_meet_thread();
  return &scc_known_thread;
}

void scc_start_threads(void);

#endif
