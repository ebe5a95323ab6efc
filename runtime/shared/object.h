// What the runtime knows about one object, copied out of its owner's records.
#ifndef SCC_OBJECT_H
#define SCC_OBJECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum scc_kind {
  SCC_NO_OBJECT, // memory we know nothing about
  SCC_HEAP,
  SCC_STACK,
  SCC_GLOBAL,
  SCC_THREAD_LOCAL,
  SCC_ARGV, // a string or vector of the arguments or the environment
  SCC_MAPPING,
  SCC_POOLED,
  SCC_FIELD,     // an array member of a struct
  SCC_CONTAINER, // the elements of a standard container or view, up to its size
  SCC_POISONED,  // bytes that the program has declared off limits
};

enum scc_state {
  SCC_LIVE,
  SCC_FREED,
  SCC_OUT_OF_SCOPE,
  SCC_RETURNED,
  SCC_VACANT,        // heap memory that has never held a block
  SCC_UNCONSTRUCTED, // a global, while the initialisers of another file run
};

enum scc_allocator { SCC_MALLOC, SCC_NEW, SCC_NEW_ARRAY };

// A stack in the depot (depot.h). 0 is none.
typedef uint32_t scc_stack_id;

// The size of a dead object whose record is gone. Its `start` is then the address asked about.
#define SCC_SIZE_FORGOTTEN SIZE_MAX

struct scc_global;

struct scc_object {
  uintptr_t start;
  size_t size;
  const char *name; // of the variable, the field or the pool; may be null
  // Which of these applies depends on `kind`. Each may be 0.
  union {
    uintptr_t tag_site; // SCC_STACK: the address in its function that its tag names
    const struct scc_global *descriptor; // SCC_GLOBAL
    uintptr_t pool;                      // what pool_register and its kin were told
    uintptr_t file_hash;                 // SCC_MAPPING: tells files apart; 0 if anonymous
    size_t alignment;                    // SCC_HEAP: the extended one that operator new was given
  };
  scc_stack_id allocated_at, freed_at;
  uint8_t kind;           // enum scc_kind
  uint8_t state;          // enum scc_state
  uint8_t allocator;      // enum scc_allocator, for a heap block
  bool marked;            // pointers into it are known to be kept out of bounds
  bool gapless;           // its neighbours may touch it
  bool nests;             // has had pooled objects or poison inside
  bool may_leak;          // the program has asked the leak check to pass over it
  bool has_variable_size; // a VLA, or the result of alloca
  bool unconfirmed;       // a local known from the shadow alone, which may be stale
};

static inline uintptr_t scc_end_of(const struct scc_object *object) {
  return object->start + object->size;
}

static inline bool scc_is_live(const struct scc_object *object) {
  return object->kind != SCC_NO_OBJECT && object->state == SCC_LIVE;
}

static inline bool scc_is_same_object(const struct scc_object *a, const struct scc_object *b) {
  return a->kind == b->kind && a->start == b->start;
}

static inline bool scc_contains(const struct scc_object *object, uintptr_t address) {
  return address - object->start < object->size;
}

#endif
