// The element count that new[] keeps before an array. See passes/checks/ArrayCookies.h.
//
// A block's record has no room to say that it has one, so the first word of its gap does. That seal
// depends on the count and on who allocated the block, so a later block in the same slot does not
// inherit it.
#include "check/deliver.h"
#include "lookup/lookup.h"
#include "shared/control.h"

#include <scc/abi.h>

typedef uint64_t unaligned_word __attribute__((aligned(1), may_alias));

static bool find_array(uintptr_t count, struct scc_object *block) {
  scc_describe(count, block);
  return block->kind == SCC_HEAP && block->allocator == SCC_NEW_ARRAY && scc_is_live(block) &&
         !block->gapless && scc_contains(block, count);
}

static uint64_t seal_for(uintptr_t count, const struct scc_object *block) {
  const uint64_t odd = 0x9e3779b97f4a7c15;
  return (count * odd + *(const unaligned_word *)count) * odd + block->allocated_at;
}

void __scc_note_array_cookie(const void *count) {
  struct scc_object block;
  if (scc_control.options.poison_array_cookie && find_array((uintptr_t)count, &block))
    *(unaligned_word *)scc_end_of(&block) = seal_for((uintptr_t)count, &block);
}

void __scc_check_array_cookie(const void *address, size_t size, uint64_t use) {
  uintptr_t count = scc_round_down((uintptr_t)address, sizeof(size_t));
  struct scc_object array;
  if (!find_array(count, &array) ||
      *(const unaligned_word *)scc_end_of(&array) != seal_for(count, &array))
    return;
  array.size = scc_end_of(&array) - (count + sizeof(size_t));
  array.start = count + sizeof(size_t);
  struct scc_site site = {.frame = SCC_CALLER()};
  scc_deliver(&(struct scc_access){&site, array.start, (uintptr_t)address, size, (unsigned)use},
              &(struct scc_report){.error = SCC_OVERFLOW, .object = array});
}
