#include "evidence.h"

#include "lookup/frames.h"
#include "lookup/library.h"
#include "lookup/lookup.h"
#include "objects/arguments.h"
#include "objects/detached.h"
#include "objects/marks.h"

bool scc_gather_evidence(const struct scc_access *access, enum scc_patience patience,
                         struct scc_evidence *evidence) {
  if (patience == SCC_PATIENTLY)
    scc_catch_up_marks();
  bool stable = scc_look_up(access->base, &evidence->origin, patience);
  stable &= scc_look_up(access->address, &evidence->target, patience);
  struct scc_object *target = &evidence->target.object;
  target->marked |= scc_control.registry.has_lost_marks ||
                    (target->kind == SCC_NO_OBJECT && scc_is_in_marked_range(access->address));
  struct scc_place other;
  if (scc_steps_back_from_start(access, &evidence->origin.object)) {
    stable &= scc_look_up(access->base - 1, &other, patience);
    evidence->predecessor = other.object;
  }
  if (access->use == SCC_VECTOR_READ) {
    uintptr_t last = access->address + access->size - 1;
    stable &= scc_look_up(last, &other, patience);
    evidence->ends_in_live_object = scc_is_in_live_object(&other, last);
  }
  evidence->is_on_other_stack = access->site->is_in_library && evidence->target.outer.unconfirmed &&
                                scc_is_on_other_stack(access->address, &access->site->frame);
  return stable;
}

// Defined under -fsanitize=address, and false under -fsanitize-address-use-after-return=never.
SCC_OPTIONAL extern const bool __scc_may_detach;

struct scc_circumstances scc_gather_circumstances(const struct scc_report *report) {
  const struct scc_options *options = &scc_control.options;
  const struct scc_object *object = &report->object;
  const bool reads_from_local = report->action == SCC_READING && report->error == SCC_OVERFLOW &&
                                object->kind == SCC_STACK && report->address == object->start;
  return (struct scc_circumstances){
      .options = options,
      .is_process_title = report->action != SCC_ESCAPING &&
                          scc_is_process_title(object, report->address, report->size,
                                               report->action == SCC_WRITING),
      .saves_fiber_stack = reads_from_local &&
                           scc_is_rest_of_fiber_stack(report->address, report->size, &report->site),
      .wants_use_after_return = scc_is_detached(report->address) ||
                                !scc_is_linked(&__scc_may_detach) ||
                                (__scc_may_detach && options->detect_stack_use_after_return)};
}
