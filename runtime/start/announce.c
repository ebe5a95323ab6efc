// What a checked module says about itself as it starts.
#include "start.h"

#include "base/find_object.h"
#include "report/collector.h"
#include "report/draft.h"
#include "shared/control.h"
#include "shared/notices.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

// Only checked code defines this, whereas any link may bring the core.
SCC_OPTIONAL extern const char __scc_explainer[];
// The linker's bounds of the section that the pass reg-custom-alloc fills.
SCC_OPTIONAL extern const char __start_scc_descriptions[], __stop_scc_descriptions[];

// The preloaded library starts after those that the host was linked with.
static bool will_get_heap(const struct link_map *module) {
  while (module->l_prev)
    module = module->l_prev;
  for (; module; module = module->l_next)
    if (strstr(module->l_name, "libscc-preload"))
      return true;
  return false;
}

// Each object file has a string for each line of its allocator files: '+' if it calls or defines
// a function that the line describes and '-' if not, and then the line's name and place.
static const char *next_description(const char *description) {
  return description + scc_length(description) + 1;
}

static void announce_descriptions(void) {
  const char *first = __start_scc_descriptions, *end = __stop_scc_descriptions;
  for (const char *this = first; this < end; this = next_description(this)) {
    bool is_new = *this, matched = false;
    for (const char *other = first; is_new && other < end; other = next_description(other)) {
      if (*other && scc_is_same_text(other + 1, this + 1)) {
        is_new = other >= this;
        matched |= *other == '+';
      }
    }
    if (is_new)
      SCC_SAY("  allocator ", this + 1, matched ? ": matched" : ": matched nothing in this module");
  }
}

void scc_announce_module(void) {
  scc_found_object found;
  if (!scc_is_linked(__scc_explainer) || scc_find_object((void *)scc_announce_module, &found))
    return;
  scc_meet_collector();
  const struct link_map *module = found.dlfo_link_map;
  if (!scc_control.has_process_part && !will_get_heap(module))
    scc_warn_of_unchecked_heap("a checked library is in a program that scc-clang did not link",
                               "put libscc-preload.so in LD_PRELOAD");
  if (!scc_control.options.verbosity)
    return;
  SCC_SAY("checked module: ", *module->l_name ? module->l_name : scc_executable_path());
  announce_descriptions();
}
