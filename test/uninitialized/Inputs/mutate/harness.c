// Reads trials from stdin, each a site to remove and a file to parse, and runs each in a child. One
// process for all spares Valgrind its start. The first trial lists the sites that it passes.
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_SITES = 1 << 16, SECONDS = 3 };
static int removed;
static char passed[MOST_SITES];
static volatile int count;

int is_kept(int site) {
  passed[site] = 1;
  return site != removed;
}

void consume(const void *result, size_t size) {
  for (size_t i = 0; i < size; i++)
    if (((const unsigned char *)result)[i] % 3)
      count++;
}

static void parse_file(const char *path) {
  FILE *file = fopen(path, "rb");
  fseek(file, 0, SEEK_END);
  const size_t size = ftell(file);
  rewind(file);
  unsigned char *data = malloc(size);
  parse(path, data, fread(data, 1, size, file));
  free(data);
  fclose(file);
}

int main(void) {
  char number[16], path[4096];
  setbuf(stdin, 0);
  while (scanf("%15s %4095[^\n]", number, path) == 2) {
    removed = (int)strtol(number, 0, 10);
    fputs("\n#trial\n", stderr);
    if (removed < 0) { // In this process, so that Valgrind translates the code once.
      parse_file(path);
      for (int site = 0; site < MOST_SITES; site++)
        if (passed[site])
          printf("%d\n", site);
      fflush(stdout);
    } else if (!fork()) {
      alarm(SECONDS);
      parse_file(path);
      _exit(0);
    }
    wait(0);
  }
}
