#include <stdio.h>
#include <string.h>

size_t library_copy(void *to, const void *from, size_t size) {
  memcpy(to, from, size);
  return size;
}

void *library_tail_call(void *to, const void *from, size_t size) { return memcpy(to, from, size); }

void library_greet(void) { puts("library"); }
