// What a report says about a value that was never written.
#include "report/unwritten.h"
#include "report/wording.h"

#include <scc/abi.h>

static void print_source(const struct scc_unwritten *from) {
  const bool is_local = from->kind == SCC_FROM_LOCAL || from->kind == SCC_FROM_VARIABLE;
  if (from->member)
    scc_print("the member '%s' of ", from->member);
  scc_print(from->name ? "the " : "a ");
  if (from->size != SIZE_MAX)
    scc_print("%zu-byte ", from->size);
  if (is_local)
    scc_print("local");
  else if (from->kind == SCC_FROM_BLOCK)
    scc_print("heap block");
  else if (from->kind == SCC_FROM_DESTRUCTOR)
    scc_print("destroyed object");
  else
    scc_print("range that the program marked as unwritten");
  if (from->name)
    scc_print(" '%s'", from->name);
  if (is_local && from->function)
    scc_print(" in %s", from->function);
  if (from->offset != SIZE_MAX && from->length > 1)
    scc_print(", at bytes %zu to %zu", from->offset, from->offset + from->length - 1);
  else if (from->offset != SIZE_MAX)
    scc_print(", at byte %zu", from->offset);
}

static void print_heading(const char *event) {
  scc_begin_line("heading");
  scc_print("%s at:\n", event);
}

static void print_history(const struct scc_unwritten *from) {
  for (size_t i = 0; i < from->store_count; i++) {
    print_heading("stored to memory");
    scc_print_recorded_stack("stored", from->stored_at[i]);
  }
  if (from->name)
    SCC_ADD_RECORD("object", from->name);
  if (from->allocated_at) {
    print_heading("allocated");
    scc_print_recorded_stack("allocated", from->allocated_at);
  } else if (from->pc) {
    const char *event = from->kind == SCC_FROM_DESTRUCTOR  ? "destroyed"
                        : from->kind == SCC_FROM_POISONING ? "marked"
                        : from->kind == SCC_FROM_BLOCK     ? "allocated"
                                                           : "declared";
    print_heading(event);
    scc_print_lone_frame(event, from->pc);
  }
}

void scc_print_uninitialized(const struct scc_report *report) {
  static const char purposes[][32] = {
      [SCC_DECIDES] = "decides a branch", [SCC_ADDRESSES] = "forms an address",
      [SCC_SIZES] = "gives a size",       [SCC_IS_PASSED] = "is passed to a function",
      [SCC_IS_RETURNED] = "is returned",  [SCC_IS_COMPUTED_WITH] = "is computed with",
      [SCC_IS_SAVED] = "is written out",  [SCC_IS_SENT] = "is sent out"};
  const struct scc_unwritten *from = report->unwritten;
  scc_print("A value that was never written %s.", purposes[report->other_size]);
  if (from->kind != SCC_FROM_UNKNOWN) {
    scc_print(" It comes from ");
    print_source(from);
    scc_print(".");
  }
  scc_print("\n");
  print_history(from);
}
