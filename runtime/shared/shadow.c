#include "shadow.h"

// Below this many pages, storing zeros is cheaper than a system call and the faults after it.
enum { FEWEST_PAGES_TO_DISCARD = 4 };

void scc_fill_words(int64_t *words, size_t count, int64_t value) {
  // `rep stos` is slow to start.
  if (count >= 32) {
    __asm__ volatile("rep stosq" : "+D"(words), "+c"(count) : "a"(value) : "memory");
    return;
  }
  for (size_t i = 0; i < count; i++)
    words[i] = value;
}

void scc_fill_shadow(uintptr_t start, uintptr_t end, int64_t entry) {
  if (start >= end)
    return;
  SCC_ASSERT(scc_is_valid_entry(entry) && end <= SCC_ADDRESS_LIMIT);
  SCC_ASSERT(!scc_is_end(entry) || (start <= (uintptr_t)entry && (uintptr_t)entry <= end));
  int64_t *first = scc_entry_address(start);
  scc_fill_words(first, (size_t)(scc_entry_address(end - 1) + 1 - first), entry);
}

// Writes only what is set, so that untouched shadow costs no memory.
static void clear_entries(int64_t *entry, const int64_t *end) {
  for (; entry < end; entry++)
    if (*entry != SCC_UNFILLED)
      *entry = SCC_UNFILLED;
}

void scc_clear_shadow(uintptr_t start, uintptr_t end) {
  if (start >= end)
    return;
  int64_t *first = scc_entry_address(start), *last = scc_entry_address(end - 1) + 1;
  SCC_ASSERT(first < last);
  uintptr_t low = scc_round_up((uintptr_t)first, SCC_PAGE);
  uintptr_t high = scc_round_down((uintptr_t)last, SCC_PAGE);
  if (high >= low + FEWEST_PAGES_TO_DISCARD * SCC_PAGE && scc_discard(low, high - low)) {
    clear_entries(first, (int64_t *)low);
    first = (int64_t *)high;
  }
  clear_entries(first, last);
}
