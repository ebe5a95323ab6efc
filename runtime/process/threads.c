#include "threads.h"

#include "core/control.h"
#include "core/shadow.h"
#include "heap/heap.h"

#include <pthread.h>
#include <signal.h>

#pragma weak scc_flush_thread_cache // Absent under -fscc-heap=system.

enum { SIGNAL_STACK_SIZE = 128 << 10 };

_Thread_local struct scc_thread scc_known_thread;
_Thread_local bool scc_thread_has_ended;
static _Thread_local void *signal_stack;

static pthread_key_t exit_key;
static bool has_exit_key;
static _Atomic uint32_t threads_met;

static void drop_signal_stack(void) {
  stack_t current = {0}, off = {.ss_flags = SS_DISABLE};
  scc_syscall(SYS_sigaltstack, 0, &current);
  if (current.ss_sp != signal_stack || scc_syscall(SYS_sigaltstack, &off, 0) == 0)
    scc_syscall(SYS_munmap, signal_stack, SIGNAL_STACK_SIZE);
  signal_stack = 0;
}

static void end_thread(void *unused) {
  (void)unused;
  scc_thread_has_ended = true;
  if (scc_flush_thread_cache)
    scc_flush_thread_cache();
  if (signal_stack)
    drop_signal_stack();
}

void scc_meet_thread(void) {
  scc_known_thread = scc_identify_thread();
  if (!scc_known_thread.number)
    return;
  scc_known_thread.number = ++threads_met;
  // glibc keeps its first keys in the thread itself, so this neither allocates nor locks.
  if (has_exit_key)
    pthread_setspecific(exit_key, &scc_known_thread);
}

static const struct scc_thread *current_thread(void) { return scc_this_thread(); }

// A stack overflow can only be reported from another stack.
static void enter_thread(void) {
  stack_t stack = {0};
  if (!scc_this_thread()->number || signal_stack || scc_thread_has_ended ||
      !scc_control.options.handle_segv || scc_syscall(SYS_sigaltstack, 0, &stack) ||
      !(stack.ss_flags & SS_DISABLE))
    return;
  long memory = scc_map(0, SIGNAL_STACK_SIZE, MAP_NORESERVE);
  if (scc_failed(memory))
    return;
  signal_stack = (void *)memory;
  stack = (stack_t){.ss_sp = signal_stack, .ss_size = SIGNAL_STACK_SIZE};
  scc_syscall(SYS_sigaltstack, &stack, 0);
}

void scc_start_threads(void) {
  has_exit_key = pthread_key_create(&exit_key, end_thread) == 0;
  scc_control.services.current_thread = current_thread;
  scc_control.services.thread_entered = enter_thread;
}
