// qsort moves elements by its own means. To give each its state back afterwards, this keeps a copy of them
// all, and finds each one's old self by its bytes. Meanwhile the states stay where they were. That is right
// for an element's first comparison, and once it has moved, its bytes are not the ones that were unwritten.
#include "tracking.h"

#include <string.h>

struct sort {
  char *array, *copy;
  size_t count, size;
  size_t *table; // by hash: one more than an index into the copy
  size_t mask;
  struct scc_scratch scratch;
};

_Static_assert(sizeof(struct sort) <= SCC_STATE_SIZE, "compiled code makes room for it");

static bool have_same_state(const char *one, const char *other, size_t size) {
  return !memcmp(scc_value_shadow((uintptr_t)one), scc_value_shadow((uintptr_t)other), size);
}

// The slot that has an element with these bytes, or else an empty one.
static size_t *slot_for(const struct sort *sort, const char *element) {
  uint64_t hash = 0;
  for (size_t i = 0; i < sort->size; i++)
    hash = (hash + (uint8_t)element[i]) * 0x9e3779b97f4a7c15;
  for (size_t i = hash >> 24;; i++) {
    size_t *slot = &sort->table[i & sort->mask];
    if (!*slot || !memcmp(sort->copy + (*slot - 1) * sort->size, element, sort->size))
      return slot;
  }
}

// Unless another element has the same byte at the same offset, and moves there.
static void forget_ambiguous_bytes(const struct sort *sort) {
  const uint8_t *end = (const uint8_t *)sort->array + sort->count * sort->size;
  for (size_t offset = 0; offset < sort->size; offset++) {
    const uint8_t *first = (const uint8_t *)sort->array + offset;
    bool is_written_somewhere[UINT8_MAX + 1] = {0};
    for (const uint8_t *byte = first; byte < end; byte += sort->size)
      is_written_somewhere[*byte] |= *scc_value_shadow((uintptr_t)byte) != UINT8_MAX;
    for (const uint8_t *byte = first; byte < end; byte += sort->size)
      if (is_written_somewhere[*byte] && !scc_are_written(byte, 1))
        scc_note_written(byte, 1);
  }
}

void __scc_libc_track_sort(const char *f, const void *array, size_t count, size_t size,
                           void *state) {
  (void)f;
  struct sort *sort = state;
  *sort = (struct sort){.array = (char *)array, .count = count, .size = size};
  const size_t bytes = count * size;
  // Mostly only padding is unwritten, which is the same in every place.
  if (count < 2 || !bytes || scc_part_in_object(array, bytes) != bytes ||
      have_same_state(array, sort->array + size, bytes - size))
    return;
  sort->mask = (SIZE_MAX >> __builtin_clzll(count)) * 2 + 1;
  sort->table = scc_take_scratch(&sort->scratch, 0, 0, (sort->mask + 1) * sizeof(size_t) + bytes);
  if (!sort->table) {
    scc_note_written(array, bytes);
    return;
  }
  sort->copy = (char *)(sort->table + sort->mask + 1);
  scc_copy_values(sort->copy, array, bytes);
  memcpy(sort->copy, array, bytes);
  for (size_t i = 0; i < count; i++) {
    size_t *slot = slot_for(sort, sort->copy + i * size);
    *slot = *slot ? *slot : i + 1;
    // There will be no telling these two apart.
    char *first = sort->copy + (*slot - 1) * size;
    if (!have_same_state(first, sort->copy + i * size, size))
      scc_note_written(first, size);
  }
  forget_ambiguous_bytes(sort);
}

void __scc_libc_track_sorted(const char *f, void *state) {
  (void)f;
  const struct sort *sort = state;
  if (!sort->table)
    return;
  for (char *element = sort->array; element < sort->array + sort->count * sort->size;
       element += sort->size) {
    const size_t found = *slot_for(sort, element);
    if (found)
      scc_copy_values(element, sort->copy + (found - 1) * sort->size, sort->size);
    else // The comparison has changed it.
      scc_note_written(element, sort->size);
  }
  scc_note_written(sort->copy, sort->count * sort->size);
  scc_drop_scratch(&sort->scratch);
}
