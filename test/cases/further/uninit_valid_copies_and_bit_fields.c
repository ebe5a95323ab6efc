// flags: -fscc-uninitialized
// Copying what was never set is no use of it, and neither is setting one bit-field beside others.
#include <stdlib.h>
struct entry {
  char tag;
  long value;
  int spare;
  unsigned seen : 1, dirty : 1;
};
__attribute__((noinline)) static struct entry pass_on(struct entry entry) { return entry; }
int main(int argc, char **argv) {
  struct entry *volatile first = malloc(sizeof *first), *volatile second = malloc(sizeof *second);
  first->tag = 'a';
  first->seen = 1;
  *second = pass_on(*first);
  second->spare = first->spare;
  return second->tag != 'a' || !second->seen;
}
