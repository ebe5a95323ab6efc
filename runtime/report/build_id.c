#include "build_id.h"

#include "base/find_object.h"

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
static const Elf64_Nhdr *find_note(uintptr_t address) {
  scc_found_object module;
  if (scc_find_object((void *)address, &module))
    return 0;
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

void scc_append_build_id(struct scc_text *text, uintptr_t address) {
  static const char digits[] = "0123456789abcdef";
  const Elf64_Nhdr *note = find_note(address);
  if (!note)
    return;
  const uint8_t *id = (const uint8_t *)(note + 1) + sizeof "GNU";
  scc_append_text(text, " (BuildId: ");
  for (size_t i = 0; i < note->n_descsz; i++)
    scc_append(text, (const char[]){digits[id[i] >> 4], digits[id[i] & 15]}, 2);
  scc_append_text(text, ")");
}
