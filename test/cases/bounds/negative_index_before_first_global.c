// A hash of signed characters goes negative, and the walk of a bucket's chain starts before the table. The
// pointer came from that global, so this must be reported, though what lies there is the linker's or the runtime's.
// expect: global-buffer-overflow
// twin: hash % 31 -> (unsigned)hash % 31
#include <stdio.h>
struct entry {
  struct entry *next;
};
struct entry *buckets[31];
__attribute__((noinline)) struct entry **end_of_chain(const char *word, int steps) {
  int hash = 0;
  while (*word)
    hash += *word++;
  struct entry **link = &buckets[hash % 31];
  while (*link && --steps) // BUG
    link = &(*link)->next;
  return link;
}
int main(int argc, char **argv) {
  printf("%p\n", (void *)end_of_chain(argc > 5 ? "e" : "\xc3\xa9", argc));
  return 0;
}
