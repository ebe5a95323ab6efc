// What the checks of library calls share. Each goes by the bytes that the call really touches.
#ifndef SCC_MEASURE_H
#define SCC_MEASURE_H

#include "check/check.h"

#define SCC_SITE(function) (&(struct scc_site){SCC_CALLER(), function})
#define SCC_NO_LIMIT SIZE_MAX

static inline size_t scc_character_size(size_t style) {
  return style & SCC_WIDE ? sizeof(wchar_t) : 1;
}

// Saturates, so that an absurd count is still out of bounds.
static inline size_t scc_bytes_in(size_t count, size_t style) {
  return scc_min(count, SCC_ADDRESS_LIMIT) * scc_character_size(style);
}

static inline uint32_t scc_character_at(const void *string, size_t index, size_t style) {
  return style & SCC_WIDE ? ((const uint32_t *)string)[index] : ((const uint8_t *)string)[index];
}

struct scc_pointer {
  const void *base, *address;
};

// Checks a read of the string up to its terminator or `limit`, and returns its length up to there.
size_t scc_check_string(const struct scc_site *site, struct scc_pointer string, size_t limit,
                        size_t style);

// The same, for when the length is of no interest.
void scc_check_text(const struct scc_site *site, struct scc_pointer string, size_t limit,
                    size_t style);

void scc_check_written_string(const struct scc_site *site, struct scc_pointer string, size_t style);

void scc_check_move(const struct scc_site *site, struct scc_pointer to, struct scc_pointer from,
                    size_t size, size_t style);
void scc_check_copy(const struct scc_site *site, struct scc_pointer to, struct scc_pointer from,
                    size_t limit, size_t style);
void scc_check_compare(const struct scc_site *site, struct scc_pointer a, struct scc_pointer b,
                       size_t limit, size_t style);

// Checks a search for `byte`, and returns how many bytes it reads.
size_t scc_check_search(const struct scc_site *site, struct scc_pointer bytes, int byte,
                        size_t limit);

static inline void scc_check_bytes(const struct scc_site *site, struct scc_pointer p, size_t size,
                                   unsigned use) {
  if (p.address)
    scc_check(site, p.base, p.address, size, use);
}

#define SCC_PAIR(name) ((struct scc_pointer){name##_base, name})

#endif
