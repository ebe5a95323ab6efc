// RUN: for level in -O0 -O2; do %scc-cc -w $level %s -o %t && %every-bug %s %t || exit 1; done
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096 };

static volatile char sink;

static char *map(void *hint, size_t size, int flags, int file, off_t offset) {
  return mmap(hint, size, PROT_READ, MAP_SHARED | flags, file, offset);
}

static int new_file(off_t size) {
  const int file = fileno(tmpfile());
  ftruncate(file, size);
  return file;
}

static char *free_pages(void) {
  char *pages = mmap(0, 4 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  munmap(pages, 4 * PAGE);
  return pages;
}

int main(int argc, char **argv) {
  volatile long over = atoi(argv[argc - 1]), next_page = PAGE;
  // The rest of the last page may be read.
  char *place = free_pages(), *first = map(place, 100, 0, new_file(100), 0);
  map(place + PAGE, PAGE, 0, new_file(PAGE), 0);
  sink = first[PAGE - 1 + over]; // BUG mmap-buffer-overflow

  // One file may be mapped piece by piece, or twice over for a ring, and may grow.
  const int file = new_file(8 * PAGE);
  place = free_pages();
  char *pieces = map(place, PAGE, 0, file, 0);
  if (map(place + PAGE, PAGE, 0, file, PAGE) == pieces + PAGE)
    sink = pieces[next_page];
  char *ring = map(0, 2 * PAGE, 0, file, 0);
  map(ring + PAGE, PAGE, MAP_FIXED, file, 0);
  sink = ring[next_page];
  char *grown = mremap(map(0, 10, 0, file, 0), 10, 2 * PAGE + 10, MREMAP_MAYMOVE);
  sink = grown[3 * next_page - 1];
}
