// What the checks of library calls share. Each goes by the bytes that the call really touches, reads
// no further than the call does, and leaves errno alone.
#ifndef SCC_MEASURE_H
#define SCC_MEASURE_H

#include "check/check.h"

#include <string.h>
#include <wchar.h>

#define SCC_NO_LIMIT SIZE_MAX

// What an interceptor gives the checkers as `f`.
#define SCC_IN_LIBRARY(name) ((const char *)((uintptr_t)(name) + SCC_ADDRESS_LIMIT))

// The caller of the function that has this frame pointer.
static inline struct scc_frame scc_frame_above(const uintptr_t *saved) {
  return (struct scc_frame){saved[1], (uintptr_t)(saved + 2), saved[0]};
}

static inline struct scc_site scc_site_of(struct scc_frame caller, const char *f) {
  const uintptr_t word = (uintptr_t)f;
  if (word < SCC_ADDRESS_LIMIT)
    return (struct scc_site){.frame = caller, .function = f};
  // The caller is an interceptor or a wrapper, whose frame pointer leads to the real site.
  bool is_in_library = (intptr_t)word > 0;
  return (struct scc_site){.frame = scc_frame_above((const uintptr_t *)caller.fp),
                           .function =
                               (const char *)(is_in_library ? word - SCC_ADDRESS_LIMIT : ~word),
                           .is_in_library = is_in_library};
}

// The site of the library call, for an entry point that was given `f`.
#define SCC_SITE(f) ((const struct scc_site[]){scc_site_of(SCC_CALLER(), f)})

static inline size_t scc_character_size(size_t style) {
  return style & SCC_WIDE ? sizeof(wchar_t) : 1;
}

// Saturates, so that an absurd count is still out of bounds.
static inline size_t scc_bytes_in(size_t count, size_t style) {
  return style & SCC_WIDE ? scc_min(count, SIZE_MAX / sizeof(wchar_t)) * sizeof(wchar_t) : count;
}

static inline uint32_t scc_character_at(const void *string, size_t index, size_t style) {
  return style & SCC_WIDE ? ((const uint32_t *)string)[index] : ((const uint8_t *)string)[index];
}

static inline size_t scc_length_within(const void *string, size_t limit, size_t style) {
  return style & SCC_WIDE ? wcsnlen(string, limit) : strnlen(string, limit);
}

static inline bool scc_is_space(uint32_t c) { return c == ' ' || c - '\t' <= '\r' - '\t'; }

struct scc_pointer {
  const void *base, *address;
};

// The two parameters that SCC_POINTER(name) declares.
#define SCC_PAIR(name) ((struct scc_pointer){name##_base, name})

// A pointer that was found in memory, and so is its own base.
static inline struct scc_pointer scc_loaded(const void *p) { return (struct scc_pointer){p, p}; }

// Whether an option such as intercept_strlen=0 has switched the checks of `function` off.
bool scc_is_switched_off(const char *function);

static inline bool scc_surely_fits(struct scc_pointer p, size_t size) {
  return !p.address || size <= scc_quick_room(p.base, p.address);
}

void scc_judge_bytes(const struct scc_site *site, struct scc_pointer p, size_t size, unsigned use);

static inline void scc_check_bytes(const struct scc_site *site, struct scc_pointer p, size_t size,
                                   unsigned use) {
  if (SCC_UNLIKELY(!scc_surely_fits(p, size)))
    scc_judge_bytes(site, p, size, use);
}

static inline size_t scc_quick_characters(struct scc_pointer p, size_t style) {
  size_t room = scc_min(scc_quick_room(p.base, p.address), SCC_ADDRESS_LIMIT);
  return style & SCC_WIDE ? room / sizeof(wchar_t) : room;
}

// How many characters a check may look at. It never reads beyond the object, so a report shows the
// first character that is out of it.
static inline size_t scc_characters(const void *address, size_t style) {
  return scc_room(address) / scc_character_size(style);
}

// Whether a check may read these bytes. A system call answers a bad pointer with EFAULT, so its
// check must not crash on one.
bool scc_may_read(const void *address, size_t size);

// Memory for a check whose needs grow with its input. A check may run inside malloc, so this is a mapping.
struct scc_scratch {
  uintptr_t start;
  size_t size;
};

// Returns `small` if `size` bytes fit into that. Returns null, and counts a give-up, if there is no memory.
void *scc_take_scratch(struct scc_scratch *scratch, void *small, size_t small_size, size_t size);
void scc_drop_scratch(const struct scc_scratch *scratch);

// The string's length up to `limit`, if the shadow vouches for all that has to be read to find it.
// Otherwise, and in unknown memory, SIZE_MAX.
size_t scc_quick_length(struct scc_pointer string, size_t limit, size_t style);

// Checks a read of the string up to its terminator or `limit`, and returns its length up to there.
size_t scc_check_string(const struct scc_site *site, struct scc_pointer string, size_t limit,
                        size_t style);

// The same, for when the length is of no interest.
void scc_check_text(const struct scc_site *site, struct scc_pointer string, size_t limit,
                    size_t style);

// Under strict_string_checks, checks the whole of a string of which the call reads only a part.
void scc_check_strictly(const struct scc_site *site, struct scc_pointer string, size_t limit,
                        size_t style);

void scc_check_move(const struct scc_site *site, struct scc_pointer to, struct scc_pointer from,
                    size_t size, size_t style);
#endif
