// What a report says about an error.
#ifndef SCC_WORDING_H
#define SCC_WORDING_H

#include "draft.h"

// The report's kind as it is shown, as in "heap-buffer-overflow", and as it would be without
// asan_wording. An overlap's kind follows its function's name.
const char *scc_kind_of(const struct scc_report *report);
const char *scc_own_kind_of(const struct scc_report *report);

// From kinds.def. The weakness may be empty.
const char *scc_meaning_of(enum scc_error error);
const char *scc_weakness_of(const struct scc_report *report);

// Whether `text` is a kind, or a part of one that suppressions may name.
bool scc_is_kind(const char *text);

// These add a report to the open draft: first the kind, the address and the access, then the rest.
void scc_print_headline(const struct scc_report *report);
void scc_print_details(const struct scc_report *report);

// And these its parts.
void scc_print_explanation(const struct scc_report *report);
void scc_print_uninitialized(const struct scc_report *report);
void scc_print_hints(const struct scc_report *report);
void scc_print_address(uintptr_t address, const struct scc_object *object);
void scc_print_origins(const struct scc_object *object);
void scc_print_kept_pointer(const struct scc_object *block);
// As in "a 40-byte heap block" or "the 8-byte local 'name'".
void scc_print_object(const struct scc_object *object);

// Adds the functions that hold the most of the stack. `site` is where a signal struck.
void scc_print_largest_frames(const struct scc_frame *site);

// "malloc", "operator new" or "operator new[]", for an enum scc_allocator.
const char *scc_allocator_name(unsigned allocator);

// Poison does not say who made it, so the storage of annotated containers is remembered, by a hash.
static inline uintptr_t *scc_container_slot(uintptr_t start) {
  return &scc_workspace.containers[start * 0x9e3779b97f4a7c15 >> (64 - SCC_CONTAINER_BITS)];
}

static inline bool scc_is_container(uintptr_t start) {
  return scc_workspace.has_container &&
         (!scc_workspace.has_other_poison || *scc_container_slot(start) == start);
}

#endif
