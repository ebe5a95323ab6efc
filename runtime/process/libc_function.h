// Reaches a function of libc's that the executable defines in its place.
#ifndef SCC_LIBC_FUNCTION_H
#define SCC_LIBC_FUNCTION_H

#include <dlfcn.h>

#pragma weak dlsym

static inline void *scc_next_function(void *_Atomic *found, const char *name) {
  if (!*found)
    *found = dlsym(RTLD_NEXT, name);
  return *found;
}

// __NAME is what the static libc calls the function. Something else must bring it into the link.
#define SCC_LIBC_FUNCTION(name)                                                                    \
  (__##name ? __##name : (__typeof__(name) *)scc_next_function(&found_##name, #name))

#define SCC_DECLARE_LIBC_FUNCTION(name)                                                            \
  __attribute__((weak, visibility("default"))) __typeof__(name) __##name;                          \
  static void *_Atomic found_##name

#endif
