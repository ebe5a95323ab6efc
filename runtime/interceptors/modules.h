// Reads the symbol tables of the loaded modules. dlsym cannot stand in for this: it cannot be reached
// before our own module is relocated, and it locks, allocates and forgets the last dlerror.
#ifndef SCC_MODULES_H
#define SCC_MODULES_H

#include <link.h>
#include <stdbool.h>

struct scc_module {
  uintptr_t bias;
  const Elf64_Sym *symbols;
  const Elf64_Versym *versions;
  const uint32_t *gnu_hash, *sysv_hash;
  const char *strings;
  size_t strings_size;
};

// The executable, which the others follow in the order in which the loader searches them.
const struct link_map *scc_first_module(void);

static inline bool scc_is_this_module(const struct link_map *map) {
  extern Elf64_Dyn _DYNAMIC[] __attribute__((visibility("hidden")));
  return map->l_ld == _DYNAMIC;
}

struct scc_module scc_read_module(const struct link_map *map);

// The default version of `name`, if the module gives it an address. That may be an undefined symbol:
// an executable that is no PIE lets its PLT entry stand for a function whose address it takes.
const Elf64_Sym *scc_find_symbol(const struct scc_module *module, const char *name);

// What a call of the defined `symbol` runs.
void *scc_code_of(const struct scc_module *module, const Elf64_Sym *symbol);

// Whether the module defines or asks for a symbol or a version of this name.
bool scc_mentions(const struct scc_module *module, const char *name);

#endif
