// What an unwritten byte should hold if nobody has written it: its witness.
//
// Unchecked code writes memory and leaves the value shadow as it was. So a set shadow is only believed
// while the byte still equals its witness. A local or a block is filled with a random word, its salt, as it
// comes to be. Bytes that become unwritten later, by a copy or a destructor, are noted in cells.
//
// Equal bytes prove little, since unchecked code writes the same one time in 256. Each witness therefore
// has the time from which it holds, on a clock that ticks whenever unchecked code has run.
#ifndef SCC_WITNESS_H
#define SCC_WITNESS_H

#include "origins.h"
#include "values.h"

// A place in the code that has met a value in doubt.
struct scc_doubt {
  _Atomic uintptr_t pc;
  _Atomic uint64_t byte_count, bytes[4]; // the set of those that it has used
};

struct scc_value_state {
  _Alignas(64) _Atomic uint32_t clock; // at SCC_OUTSIDE_CLOCK_ADDRESS
  // How often unchecked code has been seen to write. Each time, it might have matched the witness.
  _Alignas(64) _Atomic uint64_t writes_seen;
  _Atomic uint64_t changes_seen; // the same, in bytes that were compared
  _Atomic uint64_t suspect;      // see doubts.h
  _Atomic uint32_t leaves_used, lazy_blocks, origin_count, threads_entered;
  struct scc_thread_note *_Atomic threads;
  struct {
    uintptr_t inverted_low, high;
  } shared; // spans all shared mappings
  // For MSan's interface.
  _Atomic bool was_muted; // see struct scc_thread_note
  bool expects_use;
  uint32_t expected_origin;
  // The ends of large blocks, by a hash of an address in them.
  _Atomic uintptr_t large_ends[256];
  struct scc_doubt doubts[1 << 14];
};
#define scc_values (*(struct scc_value_state *)SCC_OUTSIDE_CLOCK_ADDRESS)

// The salt of a block that is too large to fill. Its fresh pages are all zeros, which proves nothing.
#define SCC_ZERO_SALT 1

static inline struct scc_birth *scc_birth_of(uintptr_t end) {
  return (struct scc_birth *)scc_value_shadow(end);
}

// The runtime's own memory has other things where its value shadow would be.
static inline bool scc_has_value_shadow(uintptr_t address) {
  return address < SCC_ADDRESS_LIMIT &&
         !scc_in_range((struct scc_range){SCC_LOCKS_ADDRESS, SCC_DETACHED_ADDRESS}, address);
}

// The local or block around an address. In other memory it spans everything, and has no salt.
struct scc_home {
  uintptr_t start, end;
  uint64_t salt;
  uint32_t born, now;
  uint8_t kind;   // enum scc_origin_kind
  uint64_t maker; // its tag's site, or the stack that allocated it
  bool may_be_shared;
};
struct scc_home scc_find_home(uintptr_t address);

// Such a clock starts at 0, and also ticks when unchecked code may write this object alone.
static inline bool scc_has_own_clock(const struct scc_home *home) {
  return home->salt > SCC_ZERO_SALT;
}

// Follows the birth of a large block, whose gap has room, to spare the search of the registry.
struct __attribute__((packed, may_alias)) scc_large_home {
  uintptr_t start, end;
  uint64_t maker;
};
enum { SCC_LARGE_HOME = 64 << 10 }; // the least size of such a block

// For 4 aligned bytes.
struct scc_cell {
  uint32_t witness;
  uint32_t origin; // of the first byte; 0 in a cell that was never used
  uint32_t time;   // mixed with the home's salt, so that an earlier object's cells do not count
};

// Cells come in leaves, which are made on demand.
enum { SCC_LEAF_SHIFT = 16, SCC_CELLS_PER_LEAF = 1 << (SCC_LEAF_SHIFT - 2) };

static inline _Atomic uint32_t *scc_leaf_number(uintptr_t address) {
  return (_Atomic uint32_t *)SCC_CELL_DIRECTORY_ADDRESS + (address >> SCC_LEAF_SHIFT);
}

// Leaf 0 stands in for those that do not exist, and is never written.
static inline struct scc_cell *scc_cell_at(uintptr_t address) {
  const size_t leaf = __atomic_load_n((uint32_t *)scc_leaf_number(address), __ATOMIC_RELAXED);
  return (struct scc_cell *)SCC_CELLS_ADDRESS + leaf * SCC_CELLS_PER_LEAF +
         address / 4 % SCC_CELLS_PER_LEAF;
}

static inline struct scc_cell *scc_cell_to_write(uintptr_t address) {
  uint32_t none = 0;
  if (SCC_UNLIKELY(!*scc_leaf_number(address)))
    __c11_atomic_compare_exchange_strong(scc_leaf_number(address), &none, ++scc_values.leaves_used,
                                         __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return scc_cell_at(address);
}

static inline bool scc_is_current(const struct scc_cell *cell, const struct scc_home *home) {
  return cell->origin && (cell->time ^ (uint32_t)home->salt) - home->born <= home->now - home->born;
}

#endif
