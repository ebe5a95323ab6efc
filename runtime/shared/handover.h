// Each checked module carries a copy of the core, and they may come from different releases. So that
// a later release can change how the work is done, every copy hands it to the newest in the process.
// Only this table, and the types in it, must stay as they are; it may grow at its end.
//
// Copies from the first release know nothing of this, and use the registry themselves under its lock.
#ifndef SCC_HANDOVER_H
#define SCC_HANDOVER_H

#include "access.h"
#include "control.h"

// Raise this with any change to state that copies of the core share.
#ifndef SCC_CORE_RELEASE
#define SCC_CORE_RELEASE 2
#endif

struct scc_report;

struct scc_core {
  uint32_t release;
  int64_t (*judge)(const struct scc_site *, uintptr_t base, uintptr_t address, size_t,
                   unsigned use);
  void (*judge_rebase)(uintptr_t to, uintptr_t from);
  size_t (*room)(const void *address);
  void (*describe)(uintptr_t address, struct scc_object *);
  void (*mark)(const struct scc_object *);
  void (*report)(const struct scc_report *);
  bool (*lock_registry)(void);
  void (*unlock_registry)(void);
};

extern const struct scc_core scc_this_core;

// The first statement of each function in the table: `SCC_HAND_OVER(room(address));`
#define SCC_HAND_OVER(call)                                                                        \
  if (SCC_UNLIKELY(scc_control.cores.newest_release > scc_this_core.release))                      \
  return scc_control.cores.newest->call

// Keeps the library that holds `address` loaded until the process ends.
void scc_keep_loaded(const void *address);

#endif
