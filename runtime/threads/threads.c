#include "threads.h"

#include "objects/detached.h"
#include "shared/control.h"
#include "shared/shadow.h"
#include "signal_stacks.h"

#include <pthread.h>

_Thread_local struct scc_thread scc_known_thread;
_Thread_local bool scc_thread_has_ended;

static pthread_key_t exit_key;
static bool has_exit_key;
static _Atomic uint32_t threads_met;

static void end_thread(void *unused) {
  (void)unused;
  scc_thread_has_ended = true;
  if (scc_control.services.thread_ended)
    scc_control.services.thread_ended();
  if (scc_control.has_detached_frames)
    scc_leave_rings();
  scc_remove_signal_stack();
}

void scc_meet_thread(void) {
  if (!scc_find_own_stack(&scc_known_thread.stack))
    return;
  if (!scc_known_thread.number)
    scc_known_thread.number = ++threads_met;
  // glibc keeps its first keys in the thread itself, so this neither allocates nor locks.
  if (has_exit_key)
    pthread_setspecific(exit_key, &scc_known_thread);
}

static const struct scc_thread *current_thread(void) { return scc_this_thread(); }

uint32_t scc_take_thread_number(void) {
  return scc_control.services.current_thread == current_thread ? ++threads_met : 0;
}

static void enter_thread(void) {
  struct scc_range stack = scc_this_thread()->stack;
  if (scc_control.options.handle_segv && scc_control.options.use_sigaltstack &&
      !scc_thread_has_ended)
    scc_install_signal_stack(stack.high - stack.low);
}

void scc_start_threads(void) {
  has_exit_key = pthread_key_create(&exit_key, end_thread) == 0;
  scc_control.services.current_thread = current_thread;
  scc_control.services.thread_entered = enter_thread;
  enter_thread(); // It takes system calls that the program may forbid before its first malloc.
}
