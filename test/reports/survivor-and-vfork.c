// An error that was survived fails its own process by _exit, and not a child that shares its memory.
// RUN: %scc-cc %s -o %t && env SCC_OPTIONS=halt_on_error=0 %reports %t | grep 'child: 0'
// RUN: %scc-cc -static %s -o %t && env SCC_OPTIONS=halt_on_error=0 %reports %t | grep 'child: 0'
// RUN: %t twin
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
  volatile char *block = malloc(8);
  block[9 - argc] = 1; // BUG
  if (!vfork())
    _exit(0);
  int status;
  wait(&status);
  fprintf(stderr, "child: %d\n", status);
  _Exit(0);
}
