#include "marks.h"

#include "locals.h"
#include "registry.h"
#include "shadow.h"

static void cache_mark(const struct scc_object *object) {
  uint64_t end = object->kind == SCC_NO_OBJECT ? SCC_UNKNOWN : scc_end_of(object);
  *scc_mark_slot(end) = end | (uint64_t)object->unconfirmed << SCC_MARK_FLEETING_BIT;
}

static void mark_record(const struct scc_object *object) {
  if (!scc_lock_registry())
    return;
  struct scc_record *record = scc_outermost_record(object->start);
  if (record)
    record = scc_innermost_record(record, object->start);
  for (; record; record = record->parent)
    if (record->object.start == object->start && record->object.size == object->size)
      record->object.marked = true;
  scc_unlock_registry();
}

void scc_mark(const struct scc_object *object) {
  if (object->kind == SCC_NO_OBJECT) {
    scc_control.unknown_is_marked = true;
  } else if (!object->marked) {
    struct scc_object marked = *object;
    marked.marked = true;
    if (object->unconfirmed)
      scc_flag_local(&marked);
    else if (object->kind == SCC_HEAP && scc_in_slabs(object->start))
      scc_control.services.flag_slot(&marked);
    mark_record(object);
  }
  cache_mark(object);
}

bool scc_is_marked(const struct scc_object *object) {
  bool marked = object->kind == SCC_NO_OBJECT ? scc_control.unknown_is_marked : object->marked;
  if (marked)
    cache_mark(object);
  return marked;
}
