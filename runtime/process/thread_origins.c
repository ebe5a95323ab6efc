// Numbers each thread as it is created, and records who created it, for reports.
#include "shared/control.h"
#include "stacks/depot.h"
#include "threads/threads.h"

#include <dlfcn.h>
#include <mqueue.h>
#include <pthread.h>
#include <stdatomic.h>

#pragma weak dlsym

typedef void *start_routine(void *);
typedef int creator(pthread_t *, const pthread_attr_t *, start_routine *, void *);

// Only the static libc has this name. Its mq_notify calls it, and so brings it into the link.
__attribute__((weak)) SCC_EXPORT creator __pthread_create;
__attribute__((used)) static const void *const pull_in_creator = (const void *)mq_notify;

// A thread that has yet to run. These are globals and not heap blocks, so that the program sees no
// allocation, and the leak check still finds the argument.
static struct launch {
  _Atomic uint32_t number; // 0 if the slot is free
  start_routine *routine;
  void *argument;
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

static creator *next_creator(void) {
  static creator *_Atomic next;
  if (!next)
    next = __pthread_create ? __pthread_create : (creator *)dlsym(RTLD_NEXT, "pthread_create");
  return next;
}

SCC_REPLACES int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                start_routine *routine, void *argument) {
  __scc_init();
  uint32_t number = scc_take_thread_number();
  struct launch *launch = number ? claim_launch(number) : 0;
  if (!launch)
    return next_creator()(thread, attributes, routine, argument);
  launch->routine = routine;
  launch->argument = argument;
  // The caller may be std::thread's code in the C++ library, which keeps no frame pointer.
  *scc_origin_of_thread(number) = scc_record_check_stack(&SCC_CALLER());
  int error = next_creator()(thread, attributes, begin_thread, launch);
  if (error)
    release(launch);
  return error;
}
