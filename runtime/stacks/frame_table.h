// Reads a module's .eh_frame: what a function does with its caller's registers at one address.
#ifndef SCC_FRAME_TABLE_H
#define SCC_FRAME_TABLE_H

#include <stdbool.h>
#include <stdint.h>

// DWARF's numbers.
enum { SCC_RBX = 3, SCC_RBP = 6, SCC_RSP = 7, SCC_R12 = 12, SCC_RIP = 16, SCC_REGISTERS };

// Stands for the offset of a register that was left as it was, or that cannot be recovered.
enum { SCC_UNCHANGED = 0, SCC_LOST = 1 };

struct scc_frame_rules {
  // The caller's stack pointer is this register plus this offset.
  unsigned base_register; // SCC_REGISTERS if it takes an expression
  int64_t base_offset;
  int32_t saved_at[SCC_REGISTERS]; // relative to the caller's stack pointer
};

// Returns the first address of the function around `pc`, or 0. `rules` may be null.
uintptr_t scc_find_frame_rules(uintptr_t pc, struct scc_frame_rules *rules);

#endif
