// A value that was never written stays so when it is copied into a global.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: o->width = 80; -> o->timeout = 80;
#include <stdio.h>
struct options {
  int width, timeout;
};
int timeout;
__attribute__((noinline)) void read_options(struct options *o) { o->width = 80; }
__attribute__((noinline)) void configure(void) {
  struct options o;
  read_options(&o);
  timeout = o.timeout;
}
__attribute__((noinline)) void serve(void) {
  if (timeout > 5) // BUG
    puts("patient");
}
int main(void) {
  configure();
  serve();
  return 0;
}
