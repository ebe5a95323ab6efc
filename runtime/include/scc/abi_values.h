// What compiled code and the runtime agree on to find uninitialised values. docs/uninitialized.md
// explains the idea.
#ifndef SCC_ABI_VALUES_H
#define SCC_ABI_VALUES_H

#include <stdint.h>

// Each byte has a byte of value shadow, whose bits are set where its own have not been written. That is at
// (address ^ MASK) + OFFSET. The offset keeps the two from competing for one place in the cache.
#define SCC_VALUE_SHADOW_MASK 0x300000000000
#define SCC_VALUE_SHADOW_OFFSET 0x5480

// Counts the times that unchecked code has been running, in 32 bits.
#define SCC_OUTSIDE_CLOCK_ADDRESS 0x2c0000000000

// Lies in the value shadow just behind a local or a block, which was filled with `salt` at `time`.
struct __attribute__((packed, may_alias)) scc_birth {
  uint64_t salt; // 0 if the object has had no fill
  uint32_t time;
  // A local's size. In a block without a salt, one more than the bytes that realloc has kept, or 0.
  uint32_t size : 31;
  // A local whose address has not got out yet, so that its time stands still.
  uint32_t is_enclosed : 1;
};

// An origin is 32 bits that say where an unwritten value comes from. With this bit, the others are the low
// ones of the address of a struct scc_variable. The rest are the runtime's business.
#define SCC_VARIABLE_ORIGIN 0x80000000U

// Part of a local that has no memory. Its name follows, then its function's and the member's, each with
// a terminator.
struct scc_variable {
  uint32_t size, offset;
};

// What a load does with its value, and where a stored value comes from. Added to the size.
#define SCC_SIZE_BITS 16
#define SCC_IS_USED_WHOLE (1 << SCC_SIZE_BITS) // all its bytes matter wherever any of them does
#define SCC_IS_COPIED (2 << SCC_SIZE_BITS)     // it only goes from a load to stores

// What makes a use of a value a use.
enum scc_purpose {
  SCC_DECIDES,
  SCC_ADDRESSES,
  SCC_SIZES,
  SCC_IS_PASSED,
  SCC_IS_RETURNED,
  SCC_IS_COMPUTED_WITH,
  SCC_IS_SAVED,
  SCC_IS_SENT
};

enum scc_block_kind { SCC_NEW_BLOCK, SCC_ZEROED_BLOCK, SCC_GROWN_BLOCK, SCC_EXCEPTION_BLOCK };

// Calls. Before one, the caller stores the callee's address in `callee`. A checked callee that finds its
// own there clears it, and leaves 0 when it returns. Anything else shows that unchecked code has run, or
// that an unwritten value is passed, and leads into the runtime. See runtime/msan/border.c.
enum { SCC_CALL_SLOTS = 24 };
struct scc_call_state {
  uint64_t callee;
  uint64_t salt;
  // Each argument takes a slot for every 8 bytes, and so does a result.
  uint64_t shadows[SCC_CALL_SLOTS];
  uint32_t origins[SCC_CALL_SLOTS];
  uint32_t pending_origin; // of an argument that is used if the callee is unchecked
};
#define SCC_CALL_STATE "__msan_call_state" // a thread-local
// In `callee`: unchecked code is running.
#define SCC_RUNS_OUTSIDE 1
// The same, but it writes only what __scc_expose was given, unless it calls back.
#define SCC_RUNS_CONFINED 5
// Added to `callee`: the slots are filled in.
#define SCC_PASSES ((uint64_t)1 << 63)

#endif
