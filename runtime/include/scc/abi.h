// What compiled code and the runtime agree on: the shadow, the layout of objects, and the entry
// points. Any change here changes the stamp (cmake/Stamp.cmake), and so makes older objects stale.
#ifndef SCC_ABI_H
#define SCC_ABI_H

// Every granule of memory has one signed 8-byte entry: the end address of the object there.
#define SCC_SHADOW_OFFSET 0x7fff8000
#define SCC_GRANULE_SHIFT 5
#define SCC_GRANULE 32
#define SCC_ADDRESS_BITS 47
#define SCC_ADDRESS_LIMIT ((uintptr_t)1 << SCC_ADDRESS_BITS)

// Entries that are no end address. All but SCC_UNKNOWN fail every comparison, as do negative
// ones, which carry a payload (see docs/design.md).
#define SCC_UNFILLED 0
#define SCC_DEAD_LOCAL 1
#define SCC_SPLIT 2
#define SCC_DEFERRED 3
#define SCC_LAST_CODE 15
#define SCC_UNKNOWN 0x7fffffffffffffff

#define SCC_MIN_GAP 16
#define SCC_MAX_GAP 2048

#define SCC_SMALLEST_DETACHED_SHIFT 6
#define SCC_LARGEST_DETACHED_FRAME (128 << 10)

// While the 8 bytes here are 0, an address at most SCC_MIN_GAP beyond a byte of a live object never
// has another object's end as its entry, nor SCC_UNKNOWN.
#define SCC_GAPLESS_FLAG_ADDRESS 0x200100001018

// What compiled code does with an address. An access word is `size << SCC_USE_BITS | use`.
#define SCC_USE_BITS 3
#define SCC_READ 0
#define SCC_WRITE 1
#define SCC_VECTOR_READ 2   // aligned and in the source, so it may overhang its object
#define SCC_ESCAPE 3        // the pointer leaves the code that knows its base
#define SCC_REFERENCE 4     // escapes as a C++ reference
#define SCC_STRICT_ESCAPE 5 // escapes under -fscc-strict-pointers
// Added to SCC_READ or SCC_WRITE in a memcpy, memmove or memset, which an option can let pass.
#define SCC_IN_BULK 6

#define SCC_RED_ZONE 128

// A site word is 32 bits: a signed offset from the anchor, above an access word of this many.
#define SCC_SITE_ACCESS_BITS 13

// Holds the slots through which checked code calls the functions that have interceptors.
#define SCC_DIRECT_CALLS_SECTION "scc_direct_calls"

#ifndef __ASSEMBLER__
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The bytes that an object and the gap after it take up.
static inline uint64_t scc_padded_size(uint64_t size) {
  uint64_t gap = size / 8;
  gap = gap < SCC_MIN_GAP ? SCC_MIN_GAP : gap;
  gap = gap > SCC_MAX_GAP ? SCC_MAX_GAP : gap;
  return (size + gap + SCC_GRANULE - 1) & ~(uint64_t)(SCC_GRANULE - 1);
}

// Detached frames come in powers of two. Class 0 holds 64 bytes, class 1 holds 128, and so on.
static inline uint64_t scc_detached_class(uint64_t size) {
  return (uint64_t)(63 - __builtin_clzll((size - 1) >> (SCC_SMALLEST_DETACHED_SHIFT - 1) | 1));
}

// A local is preceded by one granule. That granule's entry holds the local's tag, and so do its
// last 8 bytes, the cookie, until the function returns. The tag is the complement of the address
// of a `nopl bound(%rip)` in the function, which identifies both the function and the local's
// struct scc_bound. That has a size of SIZE_MAX where the size varies.
#define SCC_COOKIE_OFFSET (-8)

// What lies just before a local.
struct scc_local_header {
  uintptr_t end; // of the local while it is in scope, and 0 afterwards
  int64_t cookie;
};

// Starts the room on the stack for locals that would rather be in a detached frame.
struct scc_fallback {
  void *frame;         // where they are, which is this room until they have a better one
  uint64_t is_settled; // the runtime has been asked, so `frame` stays as it is
};

// Describes a global, in one of two tables (see passes/register/GlobalTables.h). Addresses are relative
// to the struct, and 0 is none.
struct scc_global {
  int64_t address;
  uint64_t size;
  int32_t name; // 0 for a string literal
  uint32_t flags;
  int32_t symbol; // a pointer to what the loader has bound the global's name to
  int32_t file;   // its source file's name, if it is unique or constructed
  uint64_t magic; // that of its table
};
#define SCC_GLOBAL_PADDED 1            // has a gap; a common symbol does not
#define SCC_GLOBAL_INDIRECT 2          // `address` leads to a pointer to the global
#define SCC_GLOBAL_UNIQUE 4            // exported and not weak, so no other module may define it
#define SCC_GLOBAL_CONSTRUCTED 8       // at run time, by its file's initialiser
#define SCC_GLOBAL_GAP_BEFORE_SHIFT 16 // the upper flags are the size of a gap before it
#define SCC_CONTENTS_TABLE ".scc_globals"
#define SCC_CONTENTS_MAGIC 0xd35c71b7a1c0e5cc
#define SCC_ZEROED_TABLE "scc_zeroed_globals"
#define SCC_ZEROED_MAGIC 0xd35c71b7a12e05cc

// An object that only the compiler knows. Its name follows, with a terminator.
struct scc_bound {
  uint64_t size;
  uint64_t kind;
};
#define SCC_BOUND_LOCAL 0
#define SCC_BOUND_THREAD_LOCAL 1
#define SCC_BOUND_FIELD 2
#define SCC_BOUND_CONTAINER 3 // the size is then an element's, and the name its type's
#define SCC_BOUND_MEMBER 4    // a field, unless the access leaves the object around it too

// To hold a library call to such an object, compiled code passes as the base the address of one of
// these, plus SCC_BOUNDED_BASE.
struct scc_bounded_base {
  const void *start;
  const struct scc_bound *bound;
};
#define SCC_BOUNDED_BASE 0xb0d5000000000000

enum scc_give_up {
#define SCC_GIVE_UP(name, stage, spelling, meaning) SCC_GIVE_UP_##name,
#include "give_ups.def"
  SCC_GIVE_UP_REASONS
};

// Each object file has one of these in this section for each reason that the passes have counted.
struct scc_compiled_give_up {
  uint32_t reason, count;
};
#define SCC_GIVE_UPS_SECTION "scc_give_ups"

// Facts about an entry point. Without the first two it follows the C convention.
#define SCC_POPS_ARGUMENTS 1  // is called from assembly, which pushes them
#define SCC_SAVES_REGISTERS 2 // all but r11, as clang's preserve_all does
#define SCC_MAY_FREE 4        // or otherwise end an object that is not its caller's local
#define SCC_REGISTERS 8       // makes its second argument the start of a pooled object

#define SCC_ENTRY(result, name, parameters, facts) result name parameters;
#include "abi_libc.h"
#include "abi_values.h"

#include "entry_points.def"

#ifdef __cplusplus
}
#endif
#endif
#endif
