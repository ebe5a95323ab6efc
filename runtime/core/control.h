// The core is linked into every checked module. Its copies act as one because all their mutable
// state is in this block, at a fixed address. Fields are only ever added, inside reserved room or
// at the end; any other change needs a new version.
#ifndef SCC_CONTROL_H
#define SCC_CONTROL_H

#include "addresses.h"
#include "frame.h"
#include "lock.h"
#include "object.h"
#include "options.h"
#include "registry_state.h"
#include "reporter_state.h"
#include "thread.h"

#define SCC_CONTROL_MAGIC 0x676e616c63636373 // "sccclang"
#define SCC_CONTROL_VERSION 1

// What the executable offers to the core. Any of these is null in a plain host.
struct scc_services {
  // These two touch no vector register. They serve addresses in the slab area.
  void (*describe_slot)(uintptr_t address, struct scc_object *object);
  void (*flag_slot)(const struct scc_object *object);
  void (*claim_allocation)(uintptr_t start, scc_stack_id stack);
  uint32_t (*thread_number)(void);
};

// Cleared by the kernel in a forked child, where their holders do not exist.
struct scc_locks {
  struct scc_lock registry;
  struct scc_lock report;
};

struct scc_control {
  uint64_t magic;
  uint32_t version;
  bool constructors_started; // so libc is relocated and threads have a thread pointer
  bool sees_all_memory;      // the executable's heap and mmap are the process's
  bool unknown_is_marked;    // a pointer from unknown memory has been kept out of bounds
  struct scc_range foreign;  // spans the mappings that were in the shadow's range before it
  struct scc_range main_stack;
  _Atomic uintptr_t metadata_used;
  _Atomic uintptr_t depot_used;
  union {
    struct scc_services services;
    char services_room[256];
  };
  union {
    struct scc_registry_state registry;
    char registry_room[1024];
  };
  union {
    struct scc_options options;
    char options_room[32768];
  };
  union {
    struct scc_reporter_state reporter;
    char reporter_room[131072];
  };
};

#define scc_control (*(struct scc_control *)SCC_CONTROL_ADDRESS)
#define scc_locks (*(struct scc_locks *)SCC_LOCKS_ADDRESS)

// Zeroed, 16-byte aligned memory that is never freed, for bookkeeping. Takes no lock.
void *scc_allocate_metadata(size_t size);

#endif
