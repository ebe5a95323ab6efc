// _dl_find_object, which came with glibc 2.35. A toolchain with an older sysroot, as conda-forge's is,
// can neither declare it nor link with it, though the system that runs the program has it.
#ifndef SCC_FIND_OBJECT_H
#define SCC_FIND_OBJECT_H

#include <dlfcn.h>
#include <link.h>

#if __GLIBC_PREREQ(2, 35)
typedef struct dl_find_object scc_found_object;
static inline int scc_find_object(const void *address, scc_found_object *found) {
  return _dl_find_object((void *)address, found);
}
#else
typedef struct {
  unsigned long long dlfo_flags;
  void *dlfo_map_start, *dlfo_map_end;
  struct link_map *dlfo_link_map;
  void *dlfo_eh_frame;
  unsigned long long reserved[7];
} scc_found_object;

// Returns 0 if a loaded module holds `address`.
int scc_find_object(const void *address, scc_found_object *found);
#endif

#endif
