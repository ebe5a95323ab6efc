// A cliff is a small program that repeats one idiom which is, or was, hard for us. Its argument scales
// the work, and a line `// flags: ...` gives it compiler flags.
#ifndef CLIFF_H
#define CLIFF_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

// Hides where a pointer came from, as storing it in a struct would.
static inline void *hide(void *pointer) {
  __asm__ volatile("" : "+r"(pointer));
  return pointer;
}

static const char *program_name;

static long run(long scale);

int main(int argc, char **argv) {
  program_name = argv[0];
  printf("%ld\n", run(argc > 1 ? strtol(argv[1], 0, 10) : 1));
}

#endif
