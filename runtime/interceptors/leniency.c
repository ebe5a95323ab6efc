#include "leniency.h"

#include "base/find_object.h"
#include "modules.h"

// memcpy@GLIBC_2.2.5 promises to act as memmove does. The version after it does not. The executable
// names neither, since it has memcpy itself.
bool scc_excuses_overlap(const struct scc_frame *caller) {
  scc_found_object found;
  if (scc_find_object((void *)caller->pc, &found))
    return true;
  const struct scc_module module = scc_read_module(found.dlfo_link_map);
  return !(scc_mentions(&module, "GLIBC_2.14") || scc_mentions(&module, "__scc_skip_interceptor"));
}
