#include "forwarding.h"

#include "base/find_object.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/libc-version.h>
#include <link.h>

#pragma weak dlsym

struct scc_wrappers scc_wrappers;

static const struct link_map *module_of(void *address) {
  scc_found_object module;
  return scc_find_object(address, &module) ? 0 : module.dlfo_link_map;
}

static void *unless_in(const struct link_map *libc, void *function) {
  return module_of(function) == libc ? 0 : function;
}

void scc_find_wrappers(void) {
  const struct link_map *libc = module_of((void *)gnu_get_libc_version);
  if (!dlsym || libc == module_of(&scc_wrappers)) // A static program has no libraries to ask.
    return;
#define FIND(name) scc_wrappers.name = unless_in(libc, dlsym(RTLD_NEXT, #name));
  SCC_FORWARDED(FIND)
}

long scc_libc_result(long result) {
  if (!scc_failed(result))
    return result;
  errno = (int)-result;
  return -1;
}
