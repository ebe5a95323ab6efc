#include "versions.h"

#include "shared/control.h"
#include "shared/notices.h"

#include <link.h>
#include <scc/stamp.h>

#pragma weak _r_debug

// Objects that have no stamp define this.
SCC_OPTIONAL extern const char __scc_explain_path[];

// The stamps of objects that may also be linked without the runtime, and so cannot demand its symbol.
SCC_OPTIONAL extern const uint32_t __start_scc_stamps[], __stop_scc_stamps[];

static const char *module_at(uintptr_t address) {
  const struct link_map *nearest = 0;
  for (const struct link_map *each = &_r_debug ? _r_debug.r_map : 0; each; each = each->l_next)
    if (each->l_addr <= address && (!nearest || each->l_addr > nearest->l_addr))
      nearest = each;
  return nearest && *nearest->l_name ? nearest->l_name : "the program";
}

static const char *this_module(void) { return module_at((uintptr_t)this_module); }

void scc_refuse_stale_objects(void) {
  bool is_stale = scc_is_linked(__scc_explain_path);
  for (const uint32_t *stamp = __start_scc_stamps; stamp < __stop_scc_stamps; stamp++)
    is_stale |= *stamp != SCC_STAMP;
  if (is_stale)
    SCC_FAIL(this_module(), " has objects from another version of scc-clang; rebuild all of them");
}

void scc_refuse_other_runtime(void) {
  const uint32_t without_stamp = 1;
  if (scc_control.stamp != SCC_STAMP)
    SCC_FAIL(this_module(), " and ",
             scc_control.stamp == without_stamp ? "another module in this process"
                                                : module_at(scc_control.creator),
             " are from different versions of scc-clang; rebuild both with the same one");
}
