// aligned_alloc answers an alignment that is no power of two as the system's own does.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>

int main(void) {
  void *(*systems)(size_t, size_t) = dlsym(dlopen("libc.so.6", RTLD_LAZY), "aligned_alloc");
  volatile size_t alignment = 24;
  void *volatile ours = aligned_alloc(alignment, 48);
  const int differs = !ours != !systems(alignment, 48);
  free(ours);
  return differs;
}
