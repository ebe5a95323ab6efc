#include "mirrors.h"

#include "locals.h"
#include "shared/shadow.h"

bool scc_is_stale_mirror(const struct scc_record *record) {
  return record->object.unconfirmed && !scc_mirrors_live_local(&record->object);
}

struct scc_record *scc_record_to_nest_in(uintptr_t address) {
  if (scc_control.services.file_loose_block)
    scc_control.services.file_loose_block(address);
  struct scc_record *record = scc_outermost_record(address);
  if (record && !scc_is_stale_mirror(record))
    return record;
  if (record)
    scc_drop_record(record);
  struct scc_object object;
  if (scc_is_slot(address))
    scc_control.services.describe_slot(address, &object);
  else if (!scc_has_shadow(address) || !scc_find_local(address, &object))
    return 0;
  if (!scc_is_live(&object) || !scc_contains(&object, address))
    return 0;
  object.nests = true;
  if (object.unconfirmed)
    scc_flag_local(&object);
  else
    scc_control.services.flag_slot(&object);
  struct scc_range extent = {object.start, object.start + scc_padded_size(object.size)};
  // Adding the record clears the shadow of all that it overlaps, and other locals may live there.
  for (struct scc_record *old; (old = scc_record_from(extent.low)) && old->node.low < extent.high &&
                               scc_is_stale_mirror(old);)
    scc_drop_record(old);
  return scc_add_record(0, &object, extent);
}
