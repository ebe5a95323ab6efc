#include "metadata.h"

#include "control.h"

void *scc_allocate_metadata(size_t size) {
  size = scc_round_up(size, 16);
  return (char *)SCC_METADATA_ADDRESS + (scc_control.metadata_used += size) - size;
}

void *scc_allocate_once(void **pointer, size_t size) {
  if (!__atomic_load_n(pointer, __ATOMIC_ACQUIRE))
    __sync_bool_compare_and_swap(pointer, 0, scc_allocate_metadata(size));
  return __atomic_load_n(pointer, __ATOMIC_ACQUIRE);
}

char *scc_keep_text(const char *text) {
  size_t length = scc_length(text);
  char *copy = scc_allocate_metadata(length + 1);
  for (size_t i = 0; i < length; i++)
    copy[i] = text[i];
  return copy;
}
