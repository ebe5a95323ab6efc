// What compiled code and the runtime agree on: the shadow, the layout of objects, and the entry
// points. Object files outlive releases, so nothing here may change its meaning; add instead.
#ifndef SCC_ABI_H
#define SCC_ABI_H

// Every granule of memory has one signed 8-byte entry: the end address of the object there.
#define SCC_SHADOW_OFFSET 0x7fff8000
#define SCC_GRANULE_SHIFT 5
#define SCC_GRANULE 32
#define SCC_ADDRESS_BITS 47

// Entries that are no end address. All but SCC_UNKNOWN fail every comparison, as do negative
// ones, which carry a payload (see docs/design.md).
#define SCC_UNFILLED 0
#define SCC_DEAD_LOCAL 1
#define SCC_SPLIT 2
#define SCC_LAST_CODE 15
#define SCC_UNKNOWN 0x7fffffffffffffff

#define SCC_MIN_GAP 16
#define SCC_MAX_GAP 2048

// What compiled code does with an address. An access word is `size << SCC_USE_BITS | use`.
#define SCC_USE_BITS 3
#define SCC_READ 0
#define SCC_WRITE 1
#define SCC_VECTOR_READ 2   // aligned and in the source, so it may overhang its object
#define SCC_ESCAPE 3        // the pointer leaves the code that knows its base
#define SCC_REFERENCE 4     // escapes as a C++ reference
#define SCC_STRICT_ESCAPE 5 // escapes under -fscc-strict-pointers

#ifndef __ASSEMBLER__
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

// A local is preceded by one granule. That granule's entry holds the local's tag, and so do its
// last 8 bytes, the cookie, until the function returns. The tag is the complement of the address
// of a `nopl name(%rip)` in the function, which identifies both the function and the name.
#define SCC_COOKIE_OFFSET (-8)

// One row of a module's table of globals. Addresses are relative to the row.
struct scc_global {
  int64_t address;
  uint64_t size;
  int32_t name; // 0 for a string literal
  uint32_t flags;
};
#define SCC_GLOBAL_PADDED 1   // has a gap; a common symbol does not
#define SCC_GLOBAL_INDIRECT 2 // `address` leads to a pointer to the global
#define SCC_GLOBALS_SECTION "scc_globals"

// Compiled code passes a local's tag, or the complement of a row's address, as the `pool` of
// pool_register_stack and pool_register_global. No real pool is negative.

// The slow path. These preserve every register except r11 and the result. The result is the end
// that the check settled on, for a loop to carry on with.
void __scc_check(const void *base, const void *address, uint64_t access);
int64_t __scc_check_and_reload(const void *base, const void *address, uint64_t access);
void __scc_check_range(const void *base, const void *address, size_t size, uint64_t use);
// `count` accesses, `stride` bytes apart.
void __scc_check_strided(const void *base, const void *first, uint64_t access, int64_t stride,
                         uint64_t count);
// An access left an object that only the compiler knows: a thread-local or an unregistered local.
void __scc_check_bounded(const void *base, const void *address, size_t size, uint64_t use,
                         size_t object_size, const char *name);
#define SCC_USE_THREAD_LOCAL 8
// `to - from` is about to be used as an offset, and the two may lie in different objects.
void __scc_rebase(const void *to, const void *from);

// The rest follow the C convention.
void __scc_init(void);
// __scc_check for unoptimised code, whose instruction selector knows no other convention.
void __scc_check_plain(const void *base, const void *address, uint64_t access);
void __scc_unregister_globals(const struct scc_global *first, const struct scc_global *last);
void __scc_fill(int64_t *entries, size_t count, int64_t value);
// Ends the VLAs and allocas between two values of the stack pointer.
void __scc_release_stack(void *low, void *high);
// Control came back by longjmp, an exception or vfork, past frames that did not clean up.
void __scc_landed(void);
void __scc_thread_entered(void);
// Room for a function's locals that outlasts the stack frame, or `fallback` if there is none.
// `anchor` is a word of the real frame.
void *__scc_detach_frame(size_t size, void *fallback, void **anchor);
void __scc_release_frame(void **anchor);

// Blocks of the program's own malloc, under -fscc-heap=system.
void __scc_register_heap(void *p, size_t size);
void __scc_reregister_heap(void *new_p, void *old_p, size_t size);
void __scc_unregister_heap(void *p);

#ifdef __cplusplus
}
#endif
#endif
#endif
