// What a report says about an error.
#ifndef SCC_WORDING_H
#define SCC_WORDING_H

#include "report.h"

// The report's kind, as in "heap-buffer-overflow". An overlap's kind follows its function's name.
const char *scc_kind_of(const struct scc_report *report);

// Whether `text` is a kind, or a part of one that suppressions may name.
bool scc_is_kind(const char *text);

// Adds the whole report to the open draft.
void scc_print_report(const struct scc_report *report);

// Adds a sentence and the known stacks, for the program that asks about an address.
void scc_print_whereabouts(uintptr_t address, const struct scc_object *object);

// "malloc", "operator new" or "operator new[]", for an enum scc_allocator.
const char *scc_allocator_name(unsigned allocator);

#endif
