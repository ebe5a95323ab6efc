// Says where a sweep (heap/quarantine/sweep.h) has found a pointer to a freed block. That is often the one to clear.
#include "report/wording.h"

#include "lookup/lookup.h"
#include "shared/control.h"
#include "stacks/depot.h"

void scc_print_kept_pointer(const struct scc_object *block) {
  if (block->kind != SCC_HEAP || block->state != SCC_FREED ||
      !scc_control.services.find_dangling_pointer)
    return;
  const uintptr_t place = scc_control.services.find_dangling_pointer(block->start);
  if (!place)
    return;
  struct scc_object holder;
  scc_describe(place, &holder);
  // A frame may have gone since, and left its place to another.
  const bool is_known =
      holder.kind != SCC_NO_OBJECT && holder.kind != SCC_STACK && scc_contains(&holder, place);
  scc_print("A pointer to the block was kept at 0x%lx", place);
  if (is_known) {
    scc_print(", %zu bytes into ", place - holder.start);
    scc_print_object(&holder);
  }
  scc_print(".\n");
  if (is_known && holder.allocated_at) {
    scc_begin_line("heading");
    scc_print("its holder was allocated by thread T%u at:\n",
              scc_stack_by_id(holder.allocated_at)->thread);
    scc_print_recorded_stack("holder", holder.allocated_at);
  }
}
