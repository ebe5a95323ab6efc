#include "find_object.h"

#if !__GLIBC_PREREQ(2, 35)
// Without a version, this binds to whatever glibc runs the program. A static link leaves it null.
__attribute__((weak, visibility("default"))) int _dl_find_object(void *, scc_found_object *);

static struct link_map *map_of(const struct dl_phdr_info *module) {
  static struct link_map static_program = {.l_name = ""};
  for (struct link_map *map = _r_debug.r_map; map; map = map->l_next)
    if (map->l_name == module->dlpi_name)
      return map;
  static_program.l_addr = module->dlpi_addr;
  return &static_program;
}

// `found` comes with the address as its start.
static int search_module(struct dl_phdr_info *module, size_t size, void *argument) {
  (void)size;
  scc_found_object *found = argument;
  uintptr_t low = UINTPTR_MAX, high = 0, table = 0;
  for (const Elf64_Phdr *p = module->dlpi_phdr; p < module->dlpi_phdr + module->dlpi_phnum; p++) {
    uintptr_t start = module->dlpi_addr + p->p_vaddr;
    if (p->p_type == PT_GNU_EH_FRAME)
      table = start;
    if (p->p_type == PT_LOAD) {
      low = start < low ? start : low;
      high = start + p->p_memsz;
    }
  }
  if ((uintptr_t)found->dlfo_map_start < low || (uintptr_t)found->dlfo_map_start >= high)
    return 0;
  *found = (scc_found_object){0, (void *)low, (void *)high, map_of(module), (void *)table, {0}};
  return 1;
}

int scc_find_object(const void *address, scc_found_object *found) {
  if (_dl_find_object)
    return _dl_find_object((void *)address, found);
  // This takes the loader's lock, so it is the second choice.
  found->dlfo_map_start = (void *)address;
  return dl_iterate_phdr(search_module, found) ? 0 : -1;
}
#endif
