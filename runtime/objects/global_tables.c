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
static const struct scc_global_descriptor among_contents = {.magic = SCC_CONTENTS_MAGIC};

// gold ignores SHF_LINK_ORDER and would drop this table, but keeps it for a symbol of this name. GNU
// ld only does that if it has to define the symbol itself.
IN_THIS_MODULE IN_TABLE(SCC_ZEROED_TABLE) const struct scc_global_descriptor scc_among_zeroed
    __asm__("__start_" SCC_ZEROED_TABLE) = {.magic = SCC_ZEROED_MAGIC};

// The table of object files from the first release.
extern IN_THIS_MODULE __attribute__((weak))
const struct scc_global scc_old_table[] __asm__("__start_" SCC_GLOBALS_SECTION),
    scc_old_table_end[] __asm__("__stop_" SCC_GLOBALS_SECTION);

extern IN_THIS_MODULE __attribute__((weak)) const Elf64_Ehdr __ehdr_start;

// A table may touch an end of its segment.
static bool is_readable(uintptr_t address, size_t size) {
  if (!&__ehdr_start) // A linker script has left the headers out.
    return scc_read_safely(&(struct scc_global_descriptor){0}, address, size);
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
static const struct scc_global_descriptor *beside(const struct scc_global_descriptor *here,
                                                  intptr_t step) {
  uintptr_t address = (uintptr_t)here + (uintptr_t)step * sizeof *here;
  __asm__("" : "+r"(address)); // The compiler takes a blank descriptor to be alone.
  const struct scc_global_descriptor *other = (const struct scc_global_descriptor *)address;
  return is_readable(address, sizeof *other) && other->magic == here->magic ? other : 0;
}

static const struct scc_global *start_of(const struct scc_global_descriptor *table) {
  for (const struct scc_global_descriptor *before; (before = beside(table, -1));)
    table = before;
  return &table->global;
}

// The old table comes first, then that of globals with contents, then that of zeroed ones.
static const struct scc_global *after(const struct scc_global *previous) {
  struct scc_range old = {(uintptr_t)scc_old_table, (uintptr_t)scc_old_table_end};
  if (!previous || scc_in_range(old, (uintptr_t)previous)) {
    const struct scc_global *next = previous ? previous + 1 : scc_old_table;
    return scc_in_range(old, (uintptr_t)next) ? next : start_of(&among_contents);
  }
  const struct scc_global_descriptor *here = (const struct scc_global_descriptor *)previous;
  const struct scc_global_descriptor *next = beside(here, 1);
  if (next)
    return &next->global;
  return here->magic == SCC_CONTENTS_MAGIC ? start_of(&scc_among_zeroed) : 0;
}

static bool has_walked;

bool scc_has_walked_tables(void) { return has_walked; }

const struct scc_global *__scc_next_global(const struct scc_global *previous) {
  has_walked = true;
  do
    previous = after(previous);
  while (previous && !previous->size);
  return previous;
}
