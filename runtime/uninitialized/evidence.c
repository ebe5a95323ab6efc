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

// Compiled code leaves receipts for small stores, and for whole aligned words. A member is not written in
// any other way. Elsewhere a longer write may have begun or ended here, and matched by chance.
static bool is_narrow_unwritten(uintptr_t address, size_t size, bool is_member,
                                struct scc_object *object) {
  const uintptr_t margin = 3, word = scc_round_down(address, 4);
  const int64_t entry = scc_entry(address);
  if (entry == SCC_UNKNOWN || !is_pattern(address, address + size) ||
      (scc_is_end(entry) && scc_is_surely_exposed((uintptr_t)entry)) ||
      !is_pattern(word, scc_is_end(entry) ? scc_min(word + 4, (uintptr_t)entry) : word + 4))
    return false;
  *object = scc_object_at(address);
  const enum scc_exposure exposure = scc_exposure_of(object);
  if (exposure == SCC_PRISTINE && is_member)
    return true;
  const uintptr_t low = scc_max(address - margin, object->start);
  return exposure != SCC_EXPOSED && (exposure == SCC_PRISTINE || low == address - margin) &&
         is_pattern(low, scc_min(address + size + margin, scc_end_of(object)));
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

uint64_t scc_make_source(uintptr_t address, const struct scc_object *object, const char *member,
                         bool is_beyond_doubt) {
  uint64_t index = scc_unwritten.origin_count++ % (1 << SCC_ORIGIN_BITS);
  scc_unwritten.origins[index] = (struct scc_origin){address, member, *object};
  return (uint64_t)is_beyond_doubt << 63 | index << SCC_ADDRESS_BITS | address;
}

uint64_t scc_source_of_load(uintptr_t address, size_t size_and_facts, const char *member) {
  const size_t size = size_and_facts % SCC_LOADS_MEMBER;
  const bool is_member = size_and_facts & SCC_LOADS_MEMBER;
  struct scc_object object;
  if (scc_has_receipt(address, size))
    return 0;
  if (size_and_facts & SCC_LOADS_BOOL) // No valid one looks like the pattern.
    object = scc_object_at(address);
  else if (!(size < 4 ? is_narrow_unwritten : is_wide_unwritten)(address, size, is_member, &object))
    return 0;
  return scc_make_source(address, &object, member, size >= 4 || (size_and_facts & SCC_LOADS_BOOL));
}

uint64_t scc_enter_source_at(const struct scc_stub_call *call) {
  return scc_source_of_load(call->arguments[0], call->arguments[1],
                            (const char *)call->arguments[2]);
}
