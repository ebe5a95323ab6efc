#include "misuse.h"

#include "lookup/frames.h"
#include "lookup/lookup.h"
#include "report/report.h"
#include "shared/control.h"

static const char *deallocator_name(enum scc_allocator allocator) {
  return allocator == SCC_NEW         ? "operator delete"
         : allocator == SCC_NEW_ARRAY ? "operator delete[]"
                                      : "free";
}

bool scc_vet_free(void *p, enum scc_allocator allocator, size_t size, const struct scc_frame *site,
                  struct scc_object *block) {
  uintptr_t address = (uintptr_t)p;
  bool is_block = scc_find_block(address, block) && block->start == address;
  bool is_live = is_block && block->state == SCC_LIVE;
  enum scc_error error;
  if (!is_block)
    error = SCC_BAD_FREE;
  else if (!is_live)
    error = SCC_DOUBLE_FREE;
  else if (block->allocator != allocator && scc_control.options.alloc_dealloc_mismatch)
    error = SCC_ALLOC_DEALLOC_MISMATCH;
  else if (size != SCC_UNSIZED && size != block->size &&
           scc_control.options.new_delete_type_mismatch)
    error = SCC_DELETE_SIZE_MISMATCH;
  else
    return true;

  struct scc_report report = {.error = error,
                              .action = SCC_FREEING,
                              .site = *site,
                              .function = deallocator_name(allocator),
                              .address = address,
                              .size = size == SCC_UNSIZED ? 0 : size,
                              .object = *block};
  if (block->kind != SCC_HEAP) {
    scc_describe(address, &report.object);
    if (report.object.unconfirmed && !scc_confirm_local(&report.object, address, site))
      report.object.kind = SCC_NO_OBJECT;
  }
  scc_report(&report);
  return is_live;
}
