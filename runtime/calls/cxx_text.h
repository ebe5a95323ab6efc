// Looks into a std::string.
#ifndef SCC_CXX_TEXT_H
#define SCC_CXX_TEXT_H

#include "measure.h"

struct scc_text {
  const char *characters;
  size_t length;
  bool is_inside; // a short string keeps them in the object
};

// Both layouts are part of their library's ABI.
static inline struct scc_text scc_text_of(const void *string, size_t style) {
  const size_t *words = string;
  if (style & SCC_LIBSTDCXX_STRING)
    return (struct scc_text){(const char *)words[0], words[1], words[0] == (size_t)&words[2]};
  if (words[0] & 1)
    return (struct scc_text){(const char *)words[2], words[1], false};
  return (struct scc_text){(const char *)string + scc_character_size(style), (uint8_t)words[0] >> 1,
                           true};
}

#endif
