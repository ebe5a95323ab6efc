// Libraries keep malloc in a replaceable hook. A block that comes through it starts unwritten too.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: r->id = id; -> r->id = r->deadline = id;
#include <stdio.h>
#include <stdlib.h>
void *(*allocate)(size_t) = malloc;
struct request {
  long id, deadline;
};
__attribute__((noinline)) struct request *new_request(long id) {
  struct request *r = allocate(sizeof *r);
  r->id = id;
  return r;
}
int main(int argc, char **argv) {
  struct request *r = new_request(argc);
  if (r->deadline > 0) // BUG
    puts("timed");
  free(r);
  return 0;
}
