// What a report says about an error.
#ifndef SCC_WORDING_H
#define SCC_WORDING_H

#include "report.h"

// The report's kind, as in "heap-buffer-overflow". An overlap's kind follows its function's name.
const char *scc_kind_of(const struct scc_report *report);

// Whether `text` is a kind, or a part of one that suppressions may name.
bool scc_is_kind(const char *text);

// These add a report to the open draft: first the kind, the address and the access, then the rest.
void scc_print_headline(const struct scc_report *report);
void scc_print_details(const struct scc_report *report);

// Adds the functions that hold the most of the stack. `site` is where a signal struck.
void scc_print_largest_frames(const struct scc_frame *site);

// Adds a sentence and the known stacks, for the program that asks about an address.
void scc_print_whereabouts(uintptr_t address, const struct scc_object *object);

// "malloc", "operator new" or "operator new[]", for an enum scc_allocator.
const char *scc_allocator_name(unsigned allocator);

#endif
