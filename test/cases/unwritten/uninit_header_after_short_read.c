// A truncated file fills 2 bytes of a 16-byte header. Comparing 8 of them depends on bytes never written.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: "AR", 2) != 2 -> "ARCHIVE2", 8) != 8
#include <stdio.h>
#include <string.h>
#include <unistd.h>
int main(int argc, char **argv) {
  int ends[2];
  char header[16];
  if (pipe(ends) || write(ends[1], "AR", 2) != 2 || read(ends[0], header, sizeof header) < 0)
    return 2;
  if (memcmp(header, "ARCHIVE1", 7 + argc) == 0) // BUG
    puts("archive");
  return 0;
}
