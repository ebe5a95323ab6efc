// Where unwritten values come from. An origin is 32 bits, which travel beside a value in registers and lie
// in its cell in memory:
//
//   | 0 | 3 flags | 18 bits: the number of a source | 10 bits: an offset from that |
#ifndef SCC_ORIGINS_H
#define SCC_ORIGINS_H

#include "report/unwritten.h"
#include "shared/access.h"

enum {
  SCC_IS_WITNESS = 1 << 30, // the bytes are still those of a random fill
  SCC_IS_EXPOSED = 1 << 29, // unchecked code may have written them
  SCC_IS_PROVEN = 1 << 28,  // so many equal their witness that nobody has
  SCC_ORIGIN_FLAGS = SCC_IS_WITNESS | SCC_IS_EXPOSED | SCC_IS_PROVEN,
  SCC_ORIGIN_OFFSET_BITS = 10,
  SCC_UNKNOWN_ORIGIN = 1, // source 0
};

// `maker` is what struct scc_home has, or else an address in the code that poisoned the bytes.
uint32_t scc_make_origin(enum scc_origin_kind kind, uint64_t maker, size_t size, size_t offset,
                         const char *member);

// Takes an origin that compiled code at `pc` has passed, which may be 0 or name a variable.
uint32_t scc_import_origin(uint32_t origin, uintptr_t pc);

// The origin of the byte that lies `distance` further on in the same object. Flags stay.
uint32_t scc_advance_origin(uint32_t origin, ptrdiff_t distance);

// Where it lies in its object, as far as alignment goes. 0 if that is not known.
size_t scc_offset_of_origin(uint32_t origin);

bool scc_is_same_maker(uint32_t one, uint32_t other);

// The level of -fsanitize-memory-track-origins in this module, or 0.
int scc_origin_tracking(void);

// Under -fsanitize-memory-track-origins=2, notes that the value is stored at `site`.
uint32_t scc_chain_origin(uint32_t origin, const struct scc_frame *site);

void scc_describe_origin(uint32_t origin, struct scc_unwritten *description);

#endif
