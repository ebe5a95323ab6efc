// expect: heap-use-after-free
// twin: closedir(folder) -> rewinddir(folder)
// Reads on from a directory stream that was closed.
#include <dirent.h>

static struct dirent *volatile sink;

int main(void) {
  DIR *folder = opendir(".");
  sink = readdir(folder);
  closedir(folder);
  sink = readdir(folder); // BUG
  return 0;
}
