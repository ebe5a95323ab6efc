// All of this may run before relocation, so it uses no libc and no pointer in static data.
#include "modules.h"

#include "base/sys.h"

#include <fcntl.h>

struct scc_module scc_read_module(const struct link_map *map) {
  struct scc_module module = {.bias = map->l_addr};
  for (const Elf64_Dyn *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
    // The loader has added the bias, unless the section is read-only.
    uintptr_t value = entry->d_un.d_val;
    const void *address = (const void *)(value < module.bias ? value + module.bias : value);
    if (entry->d_tag == DT_SYMTAB)
      module.symbols = address;
    else if (entry->d_tag == DT_VERSYM)
      module.versions = address;
    else if (entry->d_tag == DT_GNU_HASH)
      module.gnu_hash = address;
    else if (entry->d_tag == DT_HASH)
      module.sysv_hash = address;
    else if (entry->d_tag == DT_STRTAB)
      module.strings = address;
    else if (entry->d_tag == DT_STRSZ)
      module.strings_size = value;
  }
  return module;
}

static bool is_match(const struct scc_module *module, uint32_t index, const char *name) {
  enum { NOT_THE_DEFAULT = 0x8000 };
  const Elf64_Sym *symbol = &module->symbols[index];
  return symbol->st_value && ELF64_ST_BIND(symbol->st_info) != STB_LOCAL &&
         !(module->versions && module->versions[index] & NOT_THE_DEFAULT) &&
         scc_is_same_text(module->strings + symbol->st_name, name);
}

static uint32_t find_by_gnu_hash(const struct scc_module *module, const char *name) {
  uint32_t hash = 5381;
  for (const char *next = name; *next; next++)
    hash = hash * 33 + (uint8_t)*next;
  const uint32_t *header = module->gnu_hash;
  uint32_t bucket_count = header[0], first_hashed = header[1], filter_words = header[2];
  const uint32_t *buckets = header + 4 + (size_t)filter_words * 2;
  for (uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0; index; index++) {
    uint32_t link = buckets[bucket_count + index - first_hashed]; // The low bit ends a chain.
    if ((link ^ hash) >> 1 == 0 && is_match(module, index, name))
      return index;
    if (link & 1)
      break;
  }
  return STN_UNDEF;
}

// The older table is rare enough to be used only for the number of symbols.
static uint32_t find_by_scan(const struct scc_module *module, const char *name) {
  for (uint32_t index = 1; module->sysv_hash && index < module->sysv_hash[1]; index++)
    if (is_match(module, index, name))
      return index;
  return STN_UNDEF;
}

const Elf64_Sym *scc_find_symbol(const struct scc_module *module, const char *name) {
  uint32_t index = module->gnu_hash ? find_by_gnu_hash(module, name) : find_by_scan(module, name);
  return index ? &module->symbols[index] : 0;
}

void *scc_code_of(const struct scc_module *module, const Elf64_Sym *symbol) {
  uintptr_t address = module->bias + symbol->st_value;
  return ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC ? ((void *(*)(void))address)()
                                                         : (void *)address;
}

bool scc_mentions(const struct scc_module *module, const char *name) {
  for (size_t at = 0; at < module->strings_size; at += scc_length(module->strings + at) + 1)
    if (scc_is_same_text(module->strings + at, name))
      return true;
  return false;
}

static const Elf64_Ehdr *find_loader(void) {
  uintptr_t base = 0, program_headers = 0;
  long file = scc_syscall(SYS_open, "/proc/self/auxv", O_RDONLY | O_CLOEXEC);
  for (Elf64_auxv_t entry = {0}; scc_syscall(SYS_read, file, &entry, sizeof entry) > 0;) {
    if (entry.a_type == AT_BASE)
      base = entry.a_un.a_val;
    else if (entry.a_type == AT_PHDR)
      program_headers = entry.a_un.a_val;
  }
  scc_syscall(SYS_close, file);
  // There is no base when the loader is run as a program.
  return (const Elf64_Ehdr *)(base ? base : scc_round_down(program_headers, SCC_PAGE));
}

static const struct r_debug *ask_loader(void) {
  const Elf64_Ehdr *loader = find_loader();
  if (!loader)
    scc_die("a library calls libc while it is being relocated, which needs /proc; mount it");
  struct link_map map = {.l_addr = (uintptr_t)loader};
  const Elf64_Phdr *segments = (const Elf64_Phdr *)(map.l_addr + loader->e_phoff);
  for (size_t i = 0; i < loader->e_phnum; i++)
    if (segments[i].p_type == PT_DYNAMIC)
      map.l_ld = (Elf64_Dyn *)(map.l_addr + segments[i].p_vaddr);
  struct scc_module module = scc_read_module(&map);
  return scc_code_of(&module, scc_find_symbol(&module, "_r_debug"));
}

const struct link_map *scc_first_module(void) {
  extern Elf64_Dyn _DYNAMIC[] __attribute__((visibility("hidden")));
  const struct r_debug *volatile debug = &_r_debug; // null before relocation
  for (const Elf64_Dyn *entry = _DYNAMIC; entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_DEBUG && entry->d_un.d_ptr) // Only an executable has one.
      debug = (const struct r_debug *)entry->d_un.d_ptr;
  return (debug ? debug : ask_loader())->r_map;
}
