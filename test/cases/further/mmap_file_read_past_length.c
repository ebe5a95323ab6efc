// expect: mmap-buffer-overflow
// asan: missed
// twin: 4096 + 200 -> 4095
// A parser trusts an offset in a mapped file and reads beyond the mapping's last page, into whatever is mapped next.
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static volatile unsigned char sink;

static const unsigned char *map_file(void *at, unsigned first_word) {
  FILE *file = tmpfile();
  write(fileno(file), &first_word, sizeof first_word);
  ftruncate(fileno(file), 4096);
  return mmap(at, 4096, PROT_READ, MAP_PRIVATE, fileno(file), 0);
}

int main(void) {
  // Finds two free pages, so that the files lie side by side as consecutive mappings usually do.
  char *place = mmap(NULL, 8192, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  munmap(place, 8192);
  const unsigned char *archive = map_file(place, 4096 + 200);
  map_file(place + 4096, 0);
  sink = archive[*(const unsigned *)archive]; // BUG
  return 0;
}
