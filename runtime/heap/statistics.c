// The parts of <malloc.h> that describe and tune the allocator.
#include "heap.h"
#include "objects/registry.h"
#include "role.h"

#include <malloc.h>
#include <stdio.h>

static void add_size(const struct scc_object *block, void *total) {
  *(size_t *)total += block->size;
}

size_t scc_bytes_in_use(void) {
  size_t total = 0;
  if (scc_lock_registry()) {
    scc_for_each_block(add_size, &total);
    scc_unlock_registry();
  }
  return total;
}

SCC_REPLACES struct mallinfo2 mallinfo2(void) {
  size_t used = scc_bytes_in_use();
  return (struct mallinfo2){.arena = used, .uordblks = used};
}

SCC_REPLACES struct mallinfo mallinfo(void) {
  int used = (int)scc_bytes_in_use();
  return (struct mallinfo){.arena = used, .uordblks = used};
}

SCC_REPLACES void malloc_stats(void) {
  fprintf(stderr, "in use bytes     = %10zu\n", scc_bytes_in_use());
}

SCC_REPLACES int malloc_info(int options, FILE *stream) {
  if (options)
    return -1;
  fprintf(stream, "<malloc version=\"1\">\n<system type=\"current\" size=\"%zu\"/>\n</malloc>\n",
          scc_bytes_in_use());
  return 0;
}

// Empty slabs are given back as they appear, and glibc's tunables mean nothing here.
SCC_REPLACES int malloc_trim(size_t pad) {
  (void)pad;
  return 0;
}

SCC_REPLACES int mallopt(int parameter, int value) {
  (void)parameter;
  (void)value;
  return 1;
}
