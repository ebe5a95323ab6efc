// A library function keeps its address, and is called through it within bounds.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>
static int (*volatile compare)(const char *, const char *) = strcmp;
static void *(*volatile move)(void *, const void *, size_t) = memmove;
int main(void) {
  char text[] = "abcdef";
  move(text + 1, text, 5);
  return compare(text, "aabcde") != 0 || (void *)compare != dlsym(RTLD_DEFAULT, "strcmp");
}
