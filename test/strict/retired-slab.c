// A slab may lose its last block to the quarantine while its thread still owns it. It stays retired.
// RUN: %scc-cc -O2 -fno-builtin %s -o %t && env SCC_OPTIONS=quarantine_size_mb=unlimited %t
#include <stdint.h>
#include <stdlib.h>

enum { ROUNDS = 24, RARE_SIZE = 200000, COMMON_SIZE = 100000, ENOUGH_TO_RETIRE = 300 };

int main(void) {
  uintptr_t seen[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    void *block = malloc(RARE_SIZE);
    seen[round] = (uintptr_t)block;
    free(block);
    for (int earlier = 0; earlier < round; earlier++)
      if (seen[earlier] == seen[round])
        return 1;
    for (int i = 0; i < ENOUGH_TO_RETIRE; i++)
      free(malloc(COMMON_SIZE));
  }
  return 0;
}
