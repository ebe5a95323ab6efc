#include "deliver.h"

#include "dangling.h"
#include "evidence.h"
#include "lookup/frames.h"
#include "objects/arguments.h"
#include "shared/vectors.h"

struct confirmation {
  const struct scc_access *access;
  const struct scc_place *origin, *target;
  struct scc_report *report;
  bool holds;
};

static bool confirm_place(const struct confirmation *c, const struct scc_place *place,
                          uintptr_t address) {
  struct scc_object local = place->outer;
  if (!local.unconfirmed)
    return true;
  if (!scc_confirm_local(&local, address, &c->access->site->frame))
    return false;
  struct scc_object *mentions[] = {&c->report->object, &c->report->neighbour};
  for (size_t i = 0; i < 2; i++)
    if (mentions[i]->unconfirmed && mentions[i]->start == place->outer.start)
      *mentions[i] = local;
  return true;
}

static void confirm_both(void *argument) {
  struct confirmation *c = argument;
  c->holds = confirm_place(c, c->target, c->access->address) &&
             confirm_place(c, c->origin, c->access->base);
  if (c->holds)
    scc_consider_dangling(c->access, c->report);
}

bool scc_confirm(const struct scc_access *access, const struct scc_place *origin,
                 const struct scc_place *target, struct scc_report *report) {
  struct confirmation confirmation = {access, origin, target, report, true};
  if (origin->outer.unconfirmed || target->outer.unconfirmed)
    scc_with_vectors_saved(confirm_both, &confirmation);
  return confirmation.holds;
}

static void send_report(void *argument) {
  const struct scc_report *report = argument;
  const struct scc_circumstances circumstances = scc_gather_circumstances(report);
  const enum scc_verdict verdict = scc_reconsider(report, &circumstances);
  if (verdict == SCC_PROCESS_TITLE)
    scc_join_argument_strings();
  else if (verdict == SCC_WRONG)
    scc_report(report);
}

void scc_deliver(const struct scc_access *access, struct scc_report *report) {
  report->action = access->use >= SCC_ESCAPE  ? SCC_ESCAPING
                   : access->use == SCC_WRITE ? SCC_WRITING
                                              : SCC_READING;
  report->site = access->site->frame;
  report->function = access->site->function;
  report->by_library = access->site->is_in_library;
  report->address = access->address;
  report->size = access->size;
  scc_with_vectors_saved(send_report, report);
}
