// Calls of C++ functions that may be unchecked: their objects, and the characters of a std::string.
#include "cxx_text.h"

#include <link.h>
#include <string.h>

static bool has_layout(size_t style) { return style & (SCC_LIBSTDCXX_STRING | SCC_LIBCXX_STRING); }

static void check_cxx_text(const struct scc_site *site, struct scc_pointer string, size_t style) {
  if (!string.address || !has_layout(style))
    return;
  // libc++ may poison the unused part of a short string.
  scc_check_bytes(site, string, style & SCC_LIBCXX_STRING ? 1 : 4 * sizeof(size_t), SCC_READ);
  struct scc_text text = scc_text_of(string.address, style);
  // They are in a block of their own, so the first tells whether all are still there.
  if (!text.is_inside)
    scc_check_bytes(site, scc_loaded(text.characters), scc_character_size(style), SCC_READ);
}

void __scc_libc_cxx_text(const char *f, SCC_POINTER(string), size_t style) {
  check_cxx_text(SCC_SITE(f), SCC_PAIR(string), style);
}

void __scc_libc_cxx_position(const char *f, SCC_POINTER(string), size_t index, size_t style) {
  (void)string_base;
  if (!has_layout(style))
    return;
  struct scc_text text = scc_text_of(string, style);
  if (index > text.length) {
    uintptr_t address = (uintptr_t)text.characters + index * scc_character_size(style);
    struct scc_pointer iterator = scc_loaded((const void *)address);
    // If it leads to live memory, then it has jumped there from this string.
    if (scc_room(iterator.address))
      iterator.base = text.characters;
    scc_check_bytes(SCC_SITE(f), iterator, scc_character_size(style), SCC_READ);
  }
}

static bool lists(const ElfW(Nhdr) * note, uint32_t callee) {
  const uint32_t *fingerprints =
      (const uint32_t *)((const char *)(note + 1) + sizeof SCC_NOTE_NAME);
  if (note->n_type != SCC_NOTE_OF_FUNCTIONS || note->n_namesz != sizeof SCC_NOTE_NAME ||
      memcmp(note + 1, SCC_NOTE_NAME, sizeof SCC_NOTE_NAME) != 0)
    return false;
  for (size_t i = 0; i < note->n_descsz / sizeof *fingerprints; i++)
    if (fingerprints[i] == callee)
      return true;
  return false;
}

static int module_defines(struct dl_phdr_info *module, size_t size, void *callee) {
  (void)size;
  for (size_t i = 0; i < module->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
    if (segment->p_type != PT_NOTE)
      continue;
    uintptr_t at = module->dlpi_addr + segment->p_vaddr, end = at + segment->p_memsz;
    while (at + sizeof(ElfW(Nhdr)) <= end) {
      const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)at;
      at += sizeof *note + scc_round_up(note->n_namesz, sizeof(uint32_t)) +
            scc_round_up(note->n_descsz, sizeof(uint32_t));
      if (at <= end && lists(note, *(const uint32_t *)callee))
        return true;
    }
  }
  return false;
}

// Only the first byte, since a class may end in an array that is allocated short.
static void judge_object(const struct scc_site *site, struct scc_pointer object, size_t callee) {
  // Searching the notes takes long, so it must not happen for every live object with an odd base.
  uint32_t fingerprint = (uint32_t)callee;
  if (callee && scc_room(object.address))
    scc_room(object.base); // Fills in the shadow, for the next time.
  else if (!callee || !dl_iterate_phdr(module_defines, &fingerprint))
    scc_judge_bytes(site, object, 1, SCC_READ);
}

void __scc_libc_cxx_object(const char *f, SCC_POINTER(object), size_t callee) {
  if (!scc_surely_fits(SCC_PAIR(object), 1))
    judge_object(SCC_SITE(f), SCC_PAIR(object), callee);
}

void __scc_libc_cxx_reference(const char *f, SCC_POINTER(object), size_t callee) {
  if (!scc_surely_fits(SCC_PAIR(object), 1) && scc_room((const char *)object - 1) != 1)
    judge_object(SCC_SITE(f), SCC_PAIR(object), callee);
}
