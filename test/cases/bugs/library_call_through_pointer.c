// expect: heap-buffer-overflow
// twin: malloc(4) -> malloc(8)
// asan: caught
// A library function that is no mem or str function is called through a pointer.
#include <stdlib.h>
#include <time.h>
int main(void) {
  time_t *volatile small = malloc(4);
  time_t (*volatile get_time)(time_t *) = time;
  get_time(small); // BUG
  free(small);
}
