// Under -fsanitize=address the kinds have ASan's names, and a suppression may use either.
// RUN: %scc-cc -w -fsanitize=address %s -o %t && %every-bug %s %t
// RUN: printf 'stack-buffer-overflow:main\nheap-buffer-overflow:main\ninvalid-join:main' > %t.txt
// RUN: env ASAN_OPTIONS=suppressions=%t.txt %t 1
// RUN: env ASAN_OPTIONS=asan_wording=0 %reports %t 1 | grep 'SUMMARY.* stack-buffer-overflow'
// RUN: %scc-cc -w -static %s -o %t.static && %t.static 0
// RUN: %reports %t 0 negative | grep 'SUMMARY.* negative-size-param'
#include <assert.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

__attribute__((weak)) const char *__asan_locate_address(void *, char *, size_t, void **, size_t *);
static volatile char sink;
static void *nothing(void *unused) { return NULL; }

int main(int argc, char **argv) {
  int over = atoi(argv[1]);
  char fixed[8] = "", variable[argc + 6], *volatile local = fixed;
  memset(variable, 0, sizeof variable);
  sink = local[-over]; // BUG stack-buffer-underflow
  local = variable;
  sink = local[7 + over]; // BUG dynamic-stack-buffer-overflow

  char *live = calloc(8, 1), *freed = calloc(8, 1);
  volatile uintptr_t addresses[] = {(uintptr_t)live, (uintptr_t)freed};
  free(freed);
  sink = live[over * (addresses[1] - addresses[0])]; // BUG heap-use-after-free
  memset(live, 0, 2 - argc);
  free(live);

  pthread_t thread;
  for (int i = 0; i < 3; i++) // Each gets the id of the one before.
    assert(!pthread_create(&thread, NULL, nothing, NULL) && !pthread_join(thread, NULL));
  if (over)
    pthread_join(thread, NULL); // BUG invalid-join

  void *mapping = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert(!__asan_locate_address ||
         !strcmp(__asan_locate_address(mapping, 0, 0, 0, 0), "heap-invalid"));
  assert(!__asan_locate_address || !strcmp(__asan_locate_address(argv[0], 0, 0, 0, 0), "stack"));
}
