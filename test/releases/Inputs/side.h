// A program has two sides, the host and the guest, which may be built by different releases.
#ifndef SIDE_H
#define SIDE_H

#include <stddef.h>

enum { SIZE = 40 };

// Uses `count` bytes from `p` on.
typedef void use_bytes(char *p, size_t count);

struct side {
  // Passes an object of SIZE bytes, of the named kind, to `use`.
  void (*lend)(const char *kind, use_bytes *use, size_t count);
  use_bytes *index, *walk, *copy, *biased;
};

extern const struct side host, guest;

#endif
