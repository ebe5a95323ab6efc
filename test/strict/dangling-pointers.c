// A freed block is not used again while a pointer to it is left, wherever that is.
// RUN: %scc-cc -O1 -g -pthread %s -o %t
// RUN: export SCC_OPTIONS=quarantine_size_mb=1
// RUN: for place in global heap large mapping thread-local thread end large-target; do \
// RUN:   %reports %t $place > %t.$place && grep 'SUMMARY.*heap-use-after-free' %t.$place && \
// RUN:   %t $place clears || exit 1; done
// RUN: grep "A pointer to the block was kept at .*, 8 bytes into the 16-byte global 'global'" %t.global
// RUN: grep "A pointer to the block was kept at .* global 'global'" %t.large-target
// RUN: FileCheck %s < %t.heap
// CHECK: A pointer to the block was kept at {{.*}}, 8 bytes into a 16-byte heap block.
// CHECK-NEXT: its holder was allocated by thread T0 at:
// CHECK-NEXT: in find_place
//
// Without sweeps the block comes back, and the error is missed.
// RUN: SCC_OPTIONS=quarantine_size_mb=1:sweep_before_reuse=0 %t global
//
// What stale pointers hold back is capped, and that is counted. So is a sweep that a sandbox may forbid.
// RUN: %t hoard && scc-report run -- %t hoard 2>&1 | grep too-many-dangling
// RUN: scc-report run -- %t sandbox 2>&1 | grep no-sweep
//
// Other threads may unmap and protect memory meanwhile.
// RUN: %t restless
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#define APART __attribute__((noinline)) static

typedef char *volatile pointer;

static pointer global[2], latest;
static _Thread_local pointer own;
static pointer *volatile on_other_stack;
static volatile uintptr_t disguised;
static volatile int is_done;
static const char *mode;

static int is(const char *name) { return !strcmp(mode, name); }

static void *wait_with_local(void *unused) {
  pointer local = 0;
  on_other_stack = &local;
  for (;;)
    pause();
}

APART pointer *find_place(void) {
  pthread_t thread;
  if (is("thread") && !pthread_create(&thread, 0, wait_with_local, 0))
    while (!on_other_stack)
      usleep(100);
  return is("heap")           ? (pointer *)calloc(2, sizeof(pointer)) + 1
         : is("large")        ? (pointer *)calloc(1, 50 << 20) + 3000000
         : is("mapping")      ? mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0)
         : is("thread-local") ? &own
         : is("thread")       ? on_other_stack
                              : &global[1];
}

APART void leave_dangling(pointer *place, size_t size, size_t offset) {
  *place = (char *)malloc(size) + offset;
  disguised = ~(uintptr_t)(*place - offset);
  free(*place - offset);
}

APART void wipe_stack(void) {
  char junk[20000];
  explicit_bzero(junk, sizeof junk);
}

// Returns whether the block came back. It is then live again.
APART int churn(size_t size, long rounds) {
  for (long round = 0; round < rounds; round++) {
    latest = malloc(size);
    if (~(uintptr_t)latest == disguised)
      return 1;
    free(latest);
  }
  return 0;
}

static void *disturb(void *unused) {
  while (!is_done) {
    char *pages = mmap(0, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    char *block = aligned_alloc(4096, 100);
    memset(pages, 1, 1 << 20);
    mprotect(block, 4096, PROT_NONE);
    munmap(pages, 1 << 20);
    mprotect(block, 4096, PROT_READ | PROT_WRITE);
    free(block);
  }
  return 0;
}

static int restless(void) {
  pthread_t thread;
  pthread_create(&thread, 0, disturb, 0);
  churn(1000, 200000);
  is_done = 1;
  return pthread_join(thread, 0);
}

// The heap must stay far smaller than the 200 MB that are freed.
static int hoard(void) {
  enum { COUNT = 200000 };
  static pointer all[COUNT];
  uintptr_t highest = 0;
  for (int i = 0; i < COUNT; i++) {
    free(all[i] = malloc(1000));
    highest = (uintptr_t)all[i] > highest ? (uintptr_t)all[i] : highest;
  }
  return highest - (uintptr_t)all[0] > 30 << 20;
}

int main(int argc, char **argv) {
  mode = argv[1];
  if (is("restless"))
    return restless();
  if (is("hoard"))
    return hoard();
  if (is("sandbox"))
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || churn(1000, 5000);

  const size_t size = is("large-target") ? 1 << 20 : 200, offset = is("end") ? size : 0;
  pointer *place = find_place();
  leave_dangling(place, size, offset);
  wipe_stack();
  if (argc > 2)
    *place = 0;
  const int came_back = churn(size, is("large-target") ? 1000 : 200000);
  if (argc > 2)
    return !came_back;
  return *(volatile char *)(*place - offset) & 0;
}
