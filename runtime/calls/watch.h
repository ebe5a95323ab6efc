// Watches a buffer across a call that is given a limit, and may use less: read, fgets, strftime.
//
// A limit that exceeds the buffer is no error by itself, and the call's result does not always say
// how much was written: strftime returns 0 after filling the buffer. So in that case the gap behind
// the object gets a pattern, the tripwire. If that has changed after the call, the call overflowed.
#ifndef SCC_WATCH_H
#define SCC_WATCH_H

#include "measure.h"

struct scc_watch {
  struct scc_pointer buffer; // null if there is nothing to check
  size_t limit;              // in bytes
  size_t room;               // the bytes before the tripwire, or SIZE_MAX without one
  uint32_t element_size;
  uint8_t use;
};

// A watch without a tripwire, which goes by the count alone.
static inline struct scc_watch scc_plain_watch(struct scc_pointer buffer, size_t limit,
                                               size_t element_size, unsigned use) {
  return (struct scc_watch){buffer, scc_min(limit, SCC_ADDRESS_LIMIT) * element_size, SIZE_MAX,
                            (uint32_t)element_size, (uint8_t)use};
}

void scc_begin_watch(const struct scc_site *site, struct scc_watch *watch,
                     struct scc_pointer buffer, size_t limit, size_t element_size, unsigned use);

// `count` is how many elements the call has surely touched, or SCC_UP_TO_TERMINATOR.
void scc_end_watch(const struct scc_site *site, const struct scc_watch *watch, size_t count);

#endif
