// Starts and ends the process part: the heap, the record of threads, the signal handlers and the
// check at exit. Every checked library has a copy of the core, but only the executable, or the
// preloaded library, has this.
#include "check/trips.h"
#include "forwarding.h"
#include "heap/role.h"
#include "heap/slab.h"
#include "interceptors/interceptors.h"
#include "leaks/leaks.h"
#include "objects/arguments.h"
#include "objects/registry.h"
#include "report/collector.h"
#include "report/draft.h"
#include "signals.h"
#include "start/start.h"
#include "threads/threads.h"
#include "trip_summary.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

// These are absent under -fscc-heap=system.
#pragma weak scc_heap_lock
#pragma weak scc_decide_heap_role
#pragma weak scc_check_leaks_at_exit

const bool scc_has_process_part = true;

// Another tool's link may take from our archive only the files that are referred to. A checked main
// refers to this function, and this file refers to the rest through these symbols.
void *poolargvregister(int argc, char **argv) { return scc_register_arguments(argc, argv); }
extern const char scc_pull_in_heap, scc_pull_in_mappings;
__attribute__((used)) static const void *const other_parts[] = {&scc_pull_in_heap,
                                                                &scc_pull_in_mappings};

// The child must not inherit records that another thread was in the middle of changing.
static _Thread_local bool holds_heap, holds_registry;

static void before_fork(void) {
  holds_heap = &scc_heap_lock && scc_lock(&scc_heap_lock);
  holds_registry = scc_lock_registry();
}

static void after_fork(void) {
  if (holds_registry)
    scc_unlock_registry();
  if (holds_heap)
    scc_unlock(&scc_heap_lock);
}

// Registered before any other handler, so it runs after them all. glibc lets it call exit again.
static void at_exit(void *unused) {
  (void)unused;
  if (scc_lock(&scc_unforked.report)) // Another thread may be in the middle of one.
    scc_unlock(&scc_unforked.report);
  if (scc_trips.are_counted)
    scc_print_trip_summary();
  if (scc_check_leaks_at_exit)
    scc_check_leaks_at_exit(&SCC_CALLER());
  scc_tell_give_ups();
  if (scc_must_fail())
    exit((int)scc_control.options.exitcode);
}

// These run no handler, and are how a forked test ends.
SCC_REPLACES void _exit(int status) {
  __scc_init();
  scc_fail_at_quick_exit(0);
  for (;;)
    scc_syscall(SYS_exit_group, status);
}

SCC_REPLACES void _Exit(int status) { _exit(status); }

static void start_process(int argc, char **argv, char **environment) {
  (void)argc;
  (void)argv;
  __scc_init();
  scc_start(environment);
  if (scc_control.has_process_part) // A checked executable has no use for the preloaded copy.
    return;
  scc_control.has_process_part = true;
  scc_control.sees_all_memory = scc_decide_heap_role && scc_decide_heap_role();
  if (scc_control.options.verbosity)
    scc_trips.are_counted = true;
  scc_find_wrappers();
  scc_announce_heap();
  scc_start_threads();
  scc_install_signal_handlers();
  if (scc_is_linked(scc_start_interceptors))
    scc_start_interceptors();
  pthread_atfork(before_fork, after_fork, after_fork);
  __cxa_atexit(at_exit, 0, 0);
  __cxa_at_quick_exit(scc_fail_at_quick_exit, 0);
}

// Before the constructors of all libraries, which only an executable can arrange.
#ifdef SCC_PRELOADED
#define START_SECTION ".init_array.00001"
#else
#define START_SECTION ".preinit_array"
#endif
__attribute__((used,
               section(START_SECTION))) static void (*const start_slot)(int, char **,
                                                                        char **) = start_process;
