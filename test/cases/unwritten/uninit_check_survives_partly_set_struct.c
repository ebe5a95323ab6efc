// Returning a struct with one member unset is harmless, and must not switch off the check of other objects.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: "no such file" -> "."
#include <stdio.h>
#include <sys/stat.h>
struct answer {
  long found;
  long value;
};
struct answer last;
__attribute__((noinline)) struct answer lookup(int key) {
  struct answer a;
  a.found = key == 1000;
  if (a.found)
    a.value = 5;
  return a;
}
int main(int argc, char **argv) {
  last = lookup(argc);
  struct stat info;
  stat("no such file", &info); // fails, and writes nothing
  if (info.st_size > 4096)     // BUG
    puts("large");
  return 0;
}
