// The blocks of a second thread are recorded in another way than the first's, and checked just the same.
// RUN: for flags in -O0 -O2; do %scc-cc -w $flags -pthread -fscc-heap=system %s -o %t && \
// RUN:   %every-bug %s %t || exit 1; done
#include <malloc.h>
#include <pthread.h>
#include <scc/pool.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static volatile long over, sink;
static char *_Atomic mailboxes[64];

static char *hide(void *pointer) {
  __asm__ volatile("" : "+r"(pointer));
  return pointer;
}

// Each frees what others have allocated.
static void *exchange(void *seed) {
  unsigned state = (unsigned)(size_t)seed;
  for (int turn = 0; turn < 60000; turn++) {
    const size_t size = 1 + rand_r(&state) % (turn % 16 ? 100 : 3000);
    char *text = malloc(size);
    memset(text, 'a', size - 1);
    text[size - 1] = 0;
    text = atomic_exchange(&mailboxes[rand_r(&state) % 64], text);
    if (text && turn % 7 == 0)
      text = realloc(text, strlen(text) + 30);
    if (text)
      sink = text[strlen(text) / 2];
    free(text);
  }
  return 0;
}

static void *err(void *unused) {
  for (size_t size = 20; size < 24; size++) {
    char *block = hide(malloc(size)), *next = hide(malloc(size));
    block[size - 1 + over] = 1;                  // BUG heap-buffer-overflow
    sink = block[over * ((next - block) & 255)]; // BUG heap-buffer-overflow
    sink = hide(next - 1)[1];
    free(block);
    sink = *(over ? block : next); // BUG heap-use-after-free
    free(over ? block : 0);        // BUG double-free
    sink = next[malloc_usable_size(next) - 1];
  }
  char *arena = hide(malloc(200)), *object = arena + 40;
  pool_register(arena, object, 10);
  object[9 + over] = 1; // BUG pool-buffer-overflow
  free(arena);
  return unused;
}

int main(int argc, char **argv) {
  over = atoi(argv[argc - 1]);
  pthread_t threads[4];
  for (size_t i = 0; i < 4; i++)
    pthread_create(&threads[i], 0, exchange, (void *)i);
  for (size_t i = 0; i < 4; i++)
    pthread_join(threads[i], 0);
  pthread_create(threads, 0, err, 0);
  pthread_join(threads[0], 0);
}
