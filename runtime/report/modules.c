#include "modules.h"

#include "base/find_object.h"
#include "draft.h"
#include "shared/control.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

static const Elf64_Nhdr *find_in_segment(const Elf64_Phdr *segment, uintptr_t bias) {
  uintptr_t at = bias + segment->p_vaddr, end = at + segment->p_memsz;
  uintptr_t alignment = scc_max(segment->p_align, 4);
  while (at + sizeof(Elf64_Nhdr) < end) {
    const Elf64_Nhdr *note = (const Elf64_Nhdr *)at;
    if (note->n_type == NT_GNU_BUILD_ID && scc_is_same_text((const char *)(note + 1), "GNU"))
      return note;
    at = scc_round_up((uintptr_t)(note + 1) + note->n_namesz, alignment);
    at = scc_round_up(at + note->n_descsz, alignment);
  }
  return 0;
}

// dl_iterate_phdr would take the loader's lock.
static const Elf64_Nhdr *find_note(scc_found_object module) {
  const Elf64_Phdr *segments = (const Elf64_Phdr *)getauxval(AT_PHDR);
  size_t count = getauxval(AT_PHNUM);
  if (*module.dlfo_link_map->l_name) {
    Elf64_Ehdr header;
    if (!scc_read_safely(&header, (uintptr_t)module.dlfo_map_start, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_phoff + header.e_phnum * sizeof *segments > SCC_PAGE)
      return 0;
    segments = (const Elf64_Phdr *)((const char *)module.dlfo_map_start + header.e_phoff);
    count = header.e_phnum;
  }
  const Elf64_Nhdr *note = 0;
  for (size_t i = 0; i < count && !note; i++)
    if (segments[i].p_type == PT_NOTE)
      note = find_in_segment(&segments[i], module.dlfo_link_map->l_addr);
  return note;
}

bool scc_find_module(uintptr_t *address, struct scc_module *module) {
  static const char digits[] = "0123456789abcdef";
  // A wrecked stack may hold anything.
  uintptr_t place = (*address << 1 >> 33) * 16;
  const struct scc_module *closed = (const struct scc_module *)(SCC_METADATA_ADDRESS + place);
  if (*address >> 63 && place < scc_control.metadata_used && closed->self == closed) {
    *module = *closed;
    *address = module->bias + (uint32_t)*address;
    return true;
  }
  scc_found_object found;
  if (scc_find_object((void *)*address, &found))
    return false;
  const struct link_map *map = found.dlfo_link_map;
  *module = (struct scc_module){.path = *map->l_name ? map->l_name : scc_executable_path(),
                                .bias = map->l_addr};
  const Elf64_Nhdr *note = find_note(found);
  for (size_t i = 0; note && i < scc_min(note->n_descsz, sizeof module->build_id / 2); i++) {
    uint8_t byte = ((const uint8_t *)(note + 1))[sizeof "GNU" + i];
    module->build_id[2 * i] = digits[byte >> 4];
    module->build_id[2 * i + 1] = digits[byte & 15];
  }
  return true;
}
