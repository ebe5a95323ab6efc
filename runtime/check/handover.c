// Keeps the list of cores. The loader runs constructors and destructors one at a time.
#include "shared/handover.h"

#include "check.h"
#include "escapes.h"
#include "lookup/lookup.h"
#include "objects/marks.h"
#include "objects/registry.h"
#include "report/report.h"

#include <dlfcn.h>

// A static link would warn about dlopen, and has no library to keep open.
#pragma weak dlopen
#pragma weak dladdr

const struct scc_core scc_this_core = {.release = SCC_CORE_RELEASE,
                                       .judge = scc_judge,
                                       .judge_rebase = scc_judge_rebase,
                                       .room = scc_room,
                                       .describe = scc_describe,
                                       .mark = scc_mark,
                                       .report = scc_report,
                                       .lock_registry = scc_lock_registry,
                                       .unlock_registry = scc_unlock_registry};

struct scc_core_link {
  struct scc_core_link *next;
  const struct scc_core *core;
};

static struct scc_core_link this_link;

void scc_keep_loaded(const void *address) {
  Dl_info library;
  if (dladdr && dlopen && dladdr(address, &library) &&
      !dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
    dlerror(); // It is the executable. The program must not find our failure.
}

static void elect_newest(struct scc_cores *cores) {
  const struct scc_core *newest = 0;
  for (const struct scc_core_link *link = cores->all; link; link = link->next) {
    cores->are_mixed |= newest && newest->release != link->core->release;
    if (!newest || link->core->release >= newest->release)
      newest = link->core;
  }
  if (cores->are_mixed)
    scc_keep_loaded(newest);
  cores->newest = newest;
  cores->newest_release = newest ? newest->release : 0;
}

static void join(void) {
  this_link = (struct scc_core_link){scc_control.cores.all, &scc_this_core};
  scc_control.cores.all = &this_link;
  elect_newest(&scc_control.cores);
}

static void leave(void) {
  struct scc_cores *cores = &scc_control.cores;
  if (cores->are_mixed && cores->newest == &scc_this_core) // The process is ending.
    return;
  struct scc_core_link **link = &cores->all;
  while (*link && *link != &this_link)
    link = &(*link)->next;
  if (*link)
    *link = this_link.next;
  if (cores->newest == &scc_this_core)
    elect_newest(cores);
}

// Before the module registers its globals, and after it has unregistered them.
__attribute__((used, section(".init_array.00000"))) static void (*const join_slot)(void) = join;
__attribute__((used, section(".fini_array.00000"))) static void (*const leave_slot)(void) = leave;
