// While a pointer to a freed block is left anywhere, the block is not handed out again.
// expect: heap-use-after-free
// twin: cache->last->id == 7 -> cache->last == 0
#include <stdlib.h>
struct session {
  long id;
  char name[200];
};
struct cache {
  struct session *last;
} *volatile cache;
void *volatile ring[4096];
int main(void) {
  cache = malloc(sizeof *cache);
  cache->last = calloc(1, sizeof *cache->last);
  free(cache->last);
  for (long i = 0; i < 5000000; i++) {
    void *block = malloc(sizeof(struct session));
    if (block == cache->last)
      break;
    free(ring[i % 4096]);
    ring[i % 4096] = block;
  }
  return cache->last->id == 7; // BUG
}
