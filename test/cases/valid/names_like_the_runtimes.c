// A program's own functions have the names that the runtime and libc use, and only it calls them.
#include <stdlib.h>
static int calls;
char table[4];
int scc_free(void) { return calls++; }
int scc_report(void) { return calls++; }
int pool_register(void) { return calls++; }
int nullstrlen(void) { return calls++; }
int clone(void) { return calls++; }
int main(int argc, char **argv) {
  char *volatile block = malloc(argc);
  free(block);
  return calls + table[argv[0] == NULL];
}
