#include "misuse.h"

#include "lookup/frames.h"
#include "lookup/lookup.h"
#include "report/report.h"
#include "shared/control.h"
#include "shared/shadow.h"

static const char *deallocator_name(enum scc_allocator allocator) {
  return allocator == SCC_NEW         ? "operator delete"
         : allocator == SCC_NEW_ARRAY ? "operator delete[]"
                                      : "free";
}

static bool is_wrong_delete(const struct scc_object *block, struct scc_release release) {
  if (release.size != SCC_UNSIZED && release.size != block->size)
    return true;
  return release.allocator != SCC_MALLOC && release.alignment != block->alignment &&
         block->allocator != SCC_MALLOC;
}

bool scc_vet_free(void *p, struct scc_release release, const struct scc_frame *site,
                  struct scc_object *block) {
  uintptr_t address = (uintptr_t)p;
  bool is_block = scc_find_block(address, block) && block->start == address;
  bool is_live = is_block && block->state == SCC_LIVE;
  enum scc_error error;
  if (!is_block)
    error = SCC_BAD_FREE;
  else if (!is_live)
    error = SCC_DOUBLE_FREE;
  else if (block->allocator != release.allocator && scc_control.options.alloc_dealloc_mismatch)
    error = SCC_ALLOC_DEALLOC_MISMATCH;
  else if (is_wrong_delete(block, release) && scc_control.options.new_delete_type_mismatch)
    error = SCC_DELETE_SIZE_MISMATCH;
  else
    return true;

  struct scc_report report = {.error = error,
                              .action = SCC_FREEING,
                              .site = *site,
                              .function = deallocator_name(release.allocator),
                              .address = address,
                              .size = release.size == SCC_UNSIZED ? 0 : release.size,
                              .other_size = release.alignment,
                              .object = *block};
  if (block->kind != SCC_HEAP) {
    scc_describe(address, &report.object);
    if (report.object.unconfirmed && !scc_confirm_local(&report.object, address, site))
      report.object.kind = SCC_NO_OBJECT;
  }
  scc_report(&report);
  return is_live;
}

size_t scc_vet_usable_size(void *p, const struct scc_frame *site) {
  struct scc_object block;
  bool is_live = scc_find_block((uintptr_t)p, &block) && block.state == SCC_LIVE;
  if (p && !(is_live && block.start == (uintptr_t)p) &&
      scc_control.options.check_malloc_usable_size)
    scc_report(&(struct scc_report){.error = SCC_BAD_USABLE_SIZE,
                                    .action = SCC_CALLING,
                                    .site = *site,
                                    .function = "malloc_usable_size",
                                    .address = (uintptr_t)p,
                                    .object = block});
  return is_live ? block.size : 0;
}

size_t scc_largest_allocation(void) {
  size_t megabytes = scc_control.options.max_allocation_size_mb;
  return megabytes && megabytes < SCC_ADDRESS_LIMIT >> 20 ? megabytes << 20 : SCC_ADDRESS_LIMIT;
}

void *scc_reject_allocation(enum scc_error error, const char *function, size_t size, size_t other,
                            const struct scc_frame *site) {
  const struct scc_options *options = &scc_control.options;
  bool may_fail = options->allocator_may_return_null == SCC_AUTO
                      ? error != SCC_ALLOCATION_TOO_BIG || !options->max_allocation_size_mb
                      : options->allocator_may_return_null;
  if (!may_fail && scc_control.constructors_started)
    scc_report(&(struct scc_report){.error = error,
                                    .action = SCC_CALLING,
                                    .site = *site,
                                    .function = function,
                                    .size = size,
                                    .other_size = other});
  return 0;
}

void *scc_fail_allocation(size_t size, const struct scc_frame *site) {
  const size_t beyond_any_machine = (size_t)1 << 40; // as ASan has it
  size_t most = scc_min(scc_largest_allocation(), beyond_any_machine);
  return scc_reject_allocation(size > most ? SCC_ALLOCATION_TOO_BIG : SCC_OUT_OF_MEMORY, 0, size,
                               most, site);
}
