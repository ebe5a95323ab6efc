// Numbers each thread as it is created, and records who created it, for reports.
#include "libc_function.h"
#include "shared/control.h"
#include "stacks/depot.h"
#include "threads/joinable.h"
#include "threads/threads.h"

#include <mqueue.h>
#include <pthread.h>
#include <stdatomic.h>

typedef void *start_routine(void *);

SCC_DECLARE_LIBC_FUNCTION(pthread_create);
// In the static libc, this calls it.
__attribute__((used)) static const void *const pull_in_creator = (const void *)mq_notify;

// A thread that has yet to run. These are globals and not heap blocks, so that the program sees no
// allocation, and the leak check still finds the argument.
static struct launch {
  _Atomic uint32_t number; // 0 if the slot is free
  start_routine *routine;
  void *argument;
  bool is_joinable;
} launches[1024];

// libc would have kept it, and so what it points to is no leak while the thread lives.
static _Thread_local void *volatile start_argument;

static void release(struct launch *launch) {
  launch->argument = 0;
  launch->number = 0;
}

static void *begin_thread(void *slot) {
  struct launch *launch = slot;
  start_routine *routine = launch->routine;
  start_argument = launch->argument;
  scc_known_thread.number = launch->number;
  scc_set_joinable(scc_thread_pointer(), launch->is_joinable);
  release(launch);
  __attribute__((musttail)) return routine(start_argument);
}

static struct launch *claim_launch(uint32_t number) {
  for (size_t i = 0; i < sizeof launches / sizeof *launches; i++)
    if (!launches[i].number &&
        atomic_compare_exchange_strong(&launches[i].number, &(uint32_t){0}, number))
      return &launches[i];
  return 0;
}

static bool starts_joinable(const pthread_attr_t *attributes) {
  int state = PTHREAD_CREATE_JOINABLE;
  if (attributes)
    pthread_attr_getdetachstate(attributes, &state);
  return state == PTHREAD_CREATE_JOINABLE;
}

SCC_REPLACES int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                start_routine *routine, void *argument) {
  __scc_init();
  scc_control.threads_created++; // First, so that the new thread sees it.
  uint32_t number = scc_take_thread_number();
  struct launch *launch = number ? claim_launch(number) : 0;
  if (!launch)
    return SCC_LIBC_FUNCTION(pthread_create)(thread, attributes, routine, argument);
  launch->routine = routine;
  launch->argument = argument;
  launch->is_joinable = starts_joinable(attributes);
  // The caller may be std::thread's code in the C++ library, which keeps no frame pointer.
  *scc_origin_of_thread(number) = scc_record_check_stack(&SCC_CALLER());
  int error = SCC_LIBC_FUNCTION(pthread_create)(thread, attributes, begin_thread, launch);
  if (error)
    release(launch);
  return error;
}
