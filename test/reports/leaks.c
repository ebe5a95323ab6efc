// RUN: %scc-cc -pthread %s -o %t && %t leak
// RUN: export SCC_OPTIONS=detect_leaks=1 && %t
// RUN: %reports %t leak | FileCheck %s
// RUN: gdb -batch -ex 'run leak' %t 2>&1 | FileCheck %s
// RUN: %scc-cc -static -pthread %s -o %t.static && %t.static && %reports %t.static leak | FileCheck %s
// RUN: echo 'leak:lose_list' > %t.txt && env SCC_OPTIONS=detect_leaks=1:suppressions=%t.txt %t leak

// CHECK: ERROR: SccSanitizer: detected memory leaks
// CHECK: Direct leak of 24 byte(s) in 1 object(s)
// CHECK-NEXT: in lose_list
// CHECK: Indirect leak of 500000 byte(s) in 1 object(s)
// CHECK: SUMMARY: SccSanitizer: 500024 byte(s) leaked in 2 allocation(s).
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static pthread_barrier_t ready;
static _Thread_local void *volatile per_thread;
static double *volatile one_based;

static void *lose_list(void *leaks) {
  void **head = malloc(24); // BUG
  *head = malloc(500000);
  if (!leaks) {
    free(*head);
    free(head);
  }
  return NULL;
}

// Still running at exit, with every signal blocked.
static void *hold(void *unused) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  void *volatile on_stack = malloc(1);
  per_thread = malloc(2);
  pthread_barrier_wait(&ready);
  for (;;)
    pause();
}

int main(int argc, char **argv) {
  pthread_t thread;
  pthread_barrier_init(&ready, NULL, 2);
  pthread_create(&thread, NULL, hold, NULL);
  pthread_barrier_wait(&ready);
  pthread_create(&thread, NULL, lose_list, argv[1]);
  pthread_join(thread, NULL);
  per_thread = malloc(3);
  one_based = (double *)malloc(80) - 1;
  *(void **)mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) =
      malloc(4);
  // The check must not read a mapped file, whose pages beyond its end raise SIGBUS.
  return mmap(NULL, 1UL << 36, PROT_READ, MAP_SHARED, open(argv[0], O_RDONLY), 0) == MAP_FAILED;
}

// REQUIRES: debian
