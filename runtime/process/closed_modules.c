// Keeps the stored stacks true when dlclose unloads a library. Their addresses in it would otherwise
// belong to no module, or to the next one that is loaded there.
#include "libc_function.h"
#include "report/modules.h"
#include "shared/metadata.h"
#include "stacks/depot.h"

#include <link.h>

SCC_DECLARE_LIBC_FUNCTION(dlclose);

struct watched_module {
  struct watched_module *next;
  struct scc_range code;
  const struct scc_module *module;
  scc_stack_id oldest_stack; // that can have a frame in it
};

struct kept_module {
  struct scc_module module;
  struct kept_module *next;
};

// Guarded by the loader's lock, as dl_iterate_phdr takes it.
static struct watched_module *watched_modules, *spare_modules;
static struct kept_module *kept_modules;
static scc_stack_id next_stack_at_last_look;

static bool is_same_module(const struct scc_module *a, const struct scc_module *b) {
  return a->bias == b->bias && scc_is_same_text(a->path, b->path) &&
         scc_is_same_text(a->build_id, b->build_id);
}

static const struct scc_module *keep_module(const struct scc_module *module) {
  struct kept_module *kept = kept_modules;
  while (kept && !is_same_module(&kept->module, module))
    kept = kept->next;
  if (!kept) {
    kept = scc_allocate_metadata(sizeof *kept);
    *kept = (struct kept_module){*module, kept_modules};
    kept->module.self = &kept->module;
    kept->module.path = scc_keep_text(module->path);
    kept_modules = kept;
  }
  return &kept->module;
}

static int watch_module(struct dl_phdr_info *info, size_t size, void *unused) {
  (void)size;
  (void)unused;
  struct scc_range code = {UINTPTR_MAX, 0};
  for (const ElfW(Phdr) *p = info->dlpi_phdr; p < info->dlpi_phdr + info->dlpi_phnum; p++)
    if (p->p_type == PT_LOAD && p->p_flags & PF_X)
      code = (struct scc_range){scc_min(code.low, info->dlpi_addr + p->p_vaddr),
                                scc_max(code.high, info->dlpi_addr + p->p_vaddr + p->p_memsz)};
  struct watched_module *watched = watched_modules;
  while (watched && watched->code.low != code.low)
    watched = watched->next;
  struct scc_module module;
  if (watched || !scc_find_module(&code.low, &module))
    return 0;
  watched = spare_modules ? spare_modules : scc_allocate_metadata(sizeof *watched);
  spare_modules = watched->next;
  *watched =
      (struct watched_module){watched_modules, code, keep_module(&module), next_stack_at_last_look};
  watched_modules = watched;
  return 0;
}

static void rewrite_stack(struct scc_stack *stack, const struct watched_module *closed) {
  for (uintptr_t *pc = stack->pcs; pc < stack->pcs + stack->depth; pc++) {
    if (!scc_in_range(closed->code, *pc))
      continue;
    *pc = scc_closed_address(closed->module, (uint32_t)(*pc - closed->module->bias));
    stack->hash = 0; // The same addresses are another stack from now on.
  }
}

// The stacks in a bucket are newest first.
static void rewrite_stacks(const struct watched_module *closed) {
  for (size_t bucket = 0; bucket < 1 << SCC_BUCKET_BITS; bucket++)
    for (scc_stack_id id = ((_Atomic scc_stack_id *)SCC_DEPOT_ADDRESS)[bucket];
         id && id >= closed->oldest_stack; id = scc_stack_by_id(id)->next)
      rewrite_stack((struct scc_stack *)scc_stack_by_id(id), closed);
}

static void look_before_closing(void) {
  scc_stack_id next_stack = scc_next_stack_id();
  dl_iterate_phdr(watch_module, 0);
  next_stack_at_last_look = next_stack;
}

static void look_after_closing(void) {
  for (struct watched_module **link = &watched_modules, *watched; (watched = *link);) {
    struct scc_module module;
    if (scc_find_module(&watched->code.low, &module) && is_same_module(&module, watched->module)) {
      link = &watched->next;
      continue;
    }
    rewrite_stacks(watched);
    *link = watched->next;
    watched->next = spare_modules;
    spare_modules = watched;
  }
}

// That lock also keeps the modules loaded meanwhile.
static int look(struct dl_phdr_info *info, size_t size, void *is_done) {
  (void)info;
  (void)size;
  (is_done ? look_after_closing : look_before_closing)();
  return 1;
}

SCC_REPLACES int dlclose(void *handle) {
  dl_iterate_phdr(look, 0);
  int result = SCC_LIBC_FUNCTION(dlclose)(handle);
  dl_iterate_phdr(look, &result);
  return result;
}
