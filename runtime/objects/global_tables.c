// Finds this module's tables of globals.
//
// The usual way, __start_SECTION and __stop_SECTION, makes most linkers keep the whole section, and
// with it every global. So this file puts a blank descriptor into each table, and the table is the
// run of descriptors around that one which end in the same magic number.
#include "globals.h"

#include "base/sys.h"

#include <elf.h>

#define IN_THIS_MODULE __attribute__((visibility("hidden")))
#define IN_TABLE(name) __attribute__((section(name), aligned(_Alignof(struct scc_global))))

IN_TABLE(SCC_CONTENTS_TABLE)
static const struct scc_global among_contents = {.magic = SCC_CONTENTS_MAGIC};

// gold ignores SHF_LINK_ORDER and would drop this table, but keeps it for a symbol of this name. GNU
// ld only does that if it has to define the symbol itself.
IN_THIS_MODULE IN_TABLE(SCC_ZEROED_TABLE) const struct scc_global scc_among_zeroed
    __asm__("__start_" SCC_ZEROED_TABLE) = {.magic = SCC_ZEROED_MAGIC};

extern IN_THIS_MODULE __attribute__((weak)) const Elf64_Ehdr __ehdr_start;

// A table may touch an end of its segment.
static bool is_readable(uintptr_t address, size_t size) {
  if (!&__ehdr_start) // A linker script has left the headers out.
    return scc_read_safely(&(struct scc_global){0}, address, size);
  const Elf64_Phdr *first = (const Elf64_Phdr *)((uintptr_t)&__ehdr_start + __ehdr_start.e_phoff);
  uintptr_t bias = (uintptr_t)&__ehdr_start;
  for (const Elf64_Phdr *segment = first; segment < first + __ehdr_start.e_phnum; segment++) {
    if (segment->p_type != PT_LOAD)
      continue;
    bias -= segment->p_offset ? 0 : segment->p_vaddr; // This one comes first.
    uintptr_t start = bias + segment->p_vaddr;
    if (address >= start && address + size <= start + segment->p_memsz)
      return segment->p_flags & PF_R;
  }
  return false;
}

// `step` is 1 or -1. Null beyond the table's end.
static const struct scc_global *beside(const struct scc_global *here, intptr_t step) {
  uintptr_t address = (uintptr_t)here + (uintptr_t)step * sizeof *here;
  __asm__("" : "+r"(address)); // The compiler takes a blank descriptor to be alone.
  const struct scc_global *other = (const struct scc_global *)address;
  return is_readable(address, sizeof *other) && other->magic == here->magic ? other : 0;
}

static const struct scc_global *start_of(const struct scc_global *table) {
  for (const struct scc_global *before; (before = beside(table, -1));)
    table = before;
  return table;
}

// The table of globals with contents comes first, and then that of zeroed ones.
static const struct scc_global *after(const struct scc_global *previous) {
  if (!previous)
    return start_of(&among_contents);
  const struct scc_global *next = beside(previous, 1);
  return next || previous->magic != SCC_CONTENTS_MAGIC ? next : start_of(&scc_among_zeroed);
}

const struct scc_global *scc_next_global(const struct scc_global *previous) {
  do
    previous = after(previous);
  while (previous && !previous->size);
  return previous;
}
