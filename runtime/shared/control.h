// The core is linked into every checked module. Its copies act as one because all their mutable
// state is in this block, at a fixed address.
#ifndef SCC_CONTROL_H
#define SCC_CONTROL_H

#include "base/addresses.h"
#include "base/frame.h"
#include "lock.h"
#include "object.h"
#include "options.h"
#include "poison_map.h"
#include "thread.h"

#include <scc/abi.h>

#define SCC_CONTROL_MAGIC 0x676e616c63636373 // "sccclang"

// What the executable offers to the core. Any of these is null in a plain host.
struct scc_services {
  // These touch no vector register. The first two serve addresses in the slab area.
  void (*describe_slot)(uintptr_t address, struct scc_object *object);
  void (*flag_slot)(const struct scc_object *object);
  void (*claim_allocation)(uintptr_t start, scc_stack_id stack);
  const struct scc_thread *(*current_thread)(void);
  void (*thread_entered)(void);
  // Where the last sweep found a pointer to the freed block at `start`, or 0. Takes no lock.
  uintptr_t (*find_dangling_pointer)(uintptr_t start);
  // Under -fscc-heap=system. The second returns the block's size, or SIZE_MAX if it is not known.
  void (*register_block)(void *p, size_t size, const struct scc_frame *site);
  size_t (*unregister_block)(void *p, bool is_deleted);
  void (*thread_ended)(void); // called by that thread
  // For the blocks of -fscc-heap=system that are not in the registry. The first touches no vector register,
  // and finds the one that holds `address`, or else one in its granule. The second wants the registry's
  // lock held, and moves a block there.
  struct scc_record *(*find_loose_block)(uintptr_t address);
  void (*file_loose_block)(uintptr_t address);
};

// Cleared by the kernel in a forked child, where their holders and their errors do not exist.
struct scc_unforked {
  struct scc_lock registry;
  struct scc_lock report;
  _Atomic uint32_t errors_survived;
  // After mlockall, which a child does not inherit either.
  bool locks_future;          // so the kernel locks and fills in each new mapping
  size_t lockable_slab_bytes; // the slabs beyond these are left unlocked
};

// How many pages of shadow have been filled for the large object that has this end.
struct scc_demand {
  int64_t end;
  size_t pages;
};
enum { SCC_DEMAND_BITS = 3, SCC_MARKED_RANGES = 64 };

// Guarded by the registry's lock.
struct scc_registry_state {
  struct scc_node *records, *pools;
  void *spare_records, *spare_nodes, *spare_pools;
  uint64_t pool_clock; // counts the registrations of pooled objects
  bool has_released;   // some released pooled object is remembered
  struct scc_range argument_strings;
  struct scc_stray_references *references;
  // These are also used without the lock. See reading.h and marks.c.
  _Atomic uint64_t changes;
  _Atomic uint64_t given_up_at[2];
  _Atomic uint32_t marks_put_off, marks_caught_up;
  struct scc_put_off_marks *put_off_marks;
  bool has_lost_marks;
  _Atomic uint32_t marked_range_count;
  struct scc_range marked_ranges[SCC_MARKED_RANGES]; // of unknown memory
  // See start/global_rules.c.
  struct scc_node *overridden_globals, *constructed_globals;
  void *spare_watched_globals;
  struct scc_poison_map *spare_poison_maps[SCC_POISON_MAP_CLASSES];
  struct scc_departures *departures;
  struct scc_demand demands[1 << SCC_DEMAND_BITS]; // a guess, so it needs no lock
};

// What a program has asked to be told, through ASan's interface.
struct scc_callbacks {
  void (*on_error)(void);
  void (*on_report)(const char *text);
  void (*on_death)(void);
  void (*on_print)(const char *text);
  void (*on_summary)(const char *line); // in place of printing it
};

struct scc_control {
  // Every version of the runtime reads these three, to find out that it must not read the rest.
  uint64_t magic;
  uint32_t stamp;
  uintptr_t creator; // an address in the module that set the block up

  uint64_t has_gapless_object; // see SCC_GAPLESS_FLAG_ADDRESS
  bool constructors_started;   // so libc is relocated and threads have a thread pointer
  bool sees_all_memory;        // the executable's heap and mmap are the process's
  bool has_process_part;       // the executable, or the preloaded library, has started it
  bool has_poison;             // the program has poisoned memory at some time
  struct scc_range intruders;  // spans the mappings that were in the shadow's range before it
  struct scc_range main_stack;
  _Atomic uintptr_t metadata_used;
  _Atomic uintptr_t depot_used;
  bool has_detached_frames;
  bool tracks_values;     // the value shadow exists
  bool has_own_allocator; // see __scc_note_own_allocator
  _Atomic uint32_t threads_created;
  _Atomic uint64_t sites_not_to_defer; // a bit for each hash of a tag; see objects/locals.c
  bool has_avx2;
  uint8_t vector_state; // how to save it; 0 until the processor has been asked
  bool is_sandboxed;    // a system call that glibc's malloc would not make may end the process
  struct scc_services services;
  struct scc_callbacks callbacks;
  struct scc_registry_state registry;
  struct scc_options options;
  // A page of its own, so that a file can be mapped over it and outlast the process.
  _Alignas(SCC_PAGE) uint64_t give_ups[SCC_PAGE / sizeof(uint64_t)];
};

_Static_assert(SCC_CONTROL_ADDRESS + offsetof(struct scc_control, has_gapless_object) ==
                   SCC_GAPLESS_FLAG_ADDRESS,
               "compiled code reads it");

_Static_assert(SCC_CONTROL_ADDRESS + sizeof(struct scc_control) <= SCC_MARK_CACHE_ADDRESS,
               "it fits");

#define scc_control (*(struct scc_control *)SCC_CONTROL_ADDRESS)
#define scc_unforked (*(struct scc_unforked *)SCC_LOCKS_ADDRESS)

static inline bool scc_in_slabs(uintptr_t address) {
  return address - SCC_SLABS_ADDRESS < SCC_SLABS_SIZE;
}

// Takes the page faults of a range in one call, where the kernel can.
static inline void scc_populate(uintptr_t start, size_t size) {
  if (!scc_control.is_sandboxed)
    scc_syscall(SYS_madvise, start, size, MADV_POPULATE_WRITE);
}

// Defined only in a module that holds the process part.
SCC_OPTIONAL extern const bool scc_has_process_part;

#endif
