// memcpy@GLIBC_2.2.5 promises to act as memmove does, and the version after it does not. Our memcpy stands
// in for both.
#include "base/find_object.h"
#include "checking.h"
#include "modules.h"

static bool may_expect_memmove(const struct scc_frame *caller) {
  scc_found_object found;
  if (scc_find_object((void *)caller->pc, &found))
    return true;
  // The executable names neither version, since it has memcpy itself.
  struct scc_module module = scc_read_module(found.dlfo_link_map);
  return !scc_mentions(&module, "GLIBC_2.14") && !scc_mentions(&module, "__scc_skip_interceptor");
}

void scc_library_move(const char *f, SCC_POINTER(to), SCC_POINTER(from), size_t count,
                      size_t style) {
  const struct scc_site *site = SCC_SITE(f);
  if (!(style & SCC_MAY_OVERLAP) && to != from &&
      !scc_are_apart((uintptr_t)to, (uintptr_t)from, scc_bytes_in(count, style)) &&
      may_expect_memmove(&site->frame))
    style |= SCC_MAY_OVERLAP;
  scc_check_move(site, SCC_PAIR(to), SCC_PAIR(from), count, style);
}
