#include "evidence.h"

#include "check/entry.h"
#include "ledger.h"
#include "lookup/lookup.h"
#include "shared/shadow.h"

typedef uint32_t unaligned_word __attribute__((aligned(1), may_alias));

struct scc_object scc_object_at(uintptr_t address) {
  struct scc_place place;
  scc_look_up(address, &place, SCC_BRIEFLY);
  return scc_is_in_live_object(&place, address) ? place.object : (struct scc_object){0};
}

static bool is_pattern(uintptr_t low, uintptr_t high) {
  while (low < high && *(const uint8_t *)low == scc_pattern_byte(low))
    low++;
  return low >= high;
}

// A small value may have been copied from another place in its word.
static bool is_pattern_around(uintptr_t address, size_t size, uintptr_t low, uintptr_t high) {
  return is_pattern(low, address) && is_pattern(address + size, high);
}

bool scc_is_word_unwritten(uintptr_t address, size_t size, uintptr_t end) {
  const uintptr_t word = scc_round_down(address, 4);
  return is_pattern_around(address, size, word, scc_min(scc_round_up(address + size, 4), end));
}

// In a pristine object, a store without a receipt has changed all of a word. libc's may have ended here,
// and matched by chance.
static bool is_narrow_unwritten(uintptr_t address, size_t size, struct scc_object *object) {
  const uintptr_t margin = 3, end = scc_end_of_object_at(address);
  if (scc_is_surely_exposed(end) || !scc_is_word_unwritten(address, size, end))
    return false;
  *object = scc_object_at(address);
  const enum scc_exposure exposure = scc_exposure_of(object);
  return exposure == SCC_PRISTINE ||
         (exposure == SCC_FROM_ITS_START && address - margin >= object->start &&
          is_pattern(address - margin, scc_min(address + size + margin, scc_end_of(object))));
}

static bool is_wide_unwritten(uintptr_t address, size_t size, bool is_member,
                              struct scc_object *object) {
  const size_t small_object = 1024;
  const unaligned_word *words = (const unaligned_word *)address;
  if (size > sizeof *words && words[1] != SCC_PATTERN)
    return false;
  *object = scc_object_at(address);
  const bool is_pristine = scc_exposure_of(object) == SCC_PRISTINE;
  if (scc_unwritten.has_legal_pattern && !is_pristine)
    return false;
  // One word in four billion matches by chance, and a program may well scan that many.
  const bool may_be_filled = object->kind == SCC_HEAP || object->kind == SCC_STACK;
  return size > sizeof *words || (may_be_filled && (is_member || object->size <= small_object)) ||
         (scc_contains(object, address + 7) && words[1] == SCC_PATTERN) ||
         (scc_contains(object, address - 4) && words[-1] == SCC_PATTERN);
}

uint64_t scc_make_source(uintptr_t address, const struct scc_object *object, const char *member) {
  uint64_t index = scc_unwritten.origin_count++ % (1 << SCC_ORIGIN_BITS);
  scc_unwritten.origins[index] = (struct scc_origin){address, member, *object};
  return (uint64_t)1 << 63 | index << SCC_ADDRESS_BITS | address;
}

uint64_t scc_source_of_load(uintptr_t address, size_t size_and_facts, const char *member) {
  const size_t size = size_and_facts % SCC_LOADS_MEMBER;
  const bool is_member = size_and_facts & SCC_LOADS_MEMBER;
  struct scc_object object;
  if (scc_has_receipt(address, size))
    return 0;
  if (size_and_facts & SCC_LOADS_BOOL) // No valid one looks like the pattern.
    object = scc_object_at(address);
  else if (size < 4 ? !is_narrow_unwritten(address, size, &object)
                    : !is_wide_unwritten(address, size, is_member, &object))
    return 0;
  return scc_make_source(address, &object, member);
}

uint64_t scc_enter_source_at(const struct scc_stub_call *call) {
  return scc_source_of_load(call->arguments[0], call->arguments[1],
                            (const char *)call->arguments[2]);
}
