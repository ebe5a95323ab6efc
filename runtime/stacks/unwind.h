// Walks a stack by its unwind tables, so that frames without a frame pointer are not lost.
// Takes no lock, allocates nothing and never faults. May use vector registers.
#ifndef SCC_UNWIND_H
#define SCC_UNWIND_H

#include "base/frame.h"

#include <stdbool.h>

// rbx and r12 to r15, which with the frame pointer are all that a call preserves.
enum { SCC_PRESERVED_REGISTERS = 5 };

struct scc_cursor {
  struct scc_frame frame;
  uintptr_t preserved[SCC_PRESERVED_REGISTERS];
  bool knows_preserved;
  bool interrupted; // frame.pc is the next instruction to run, not a return address
  uint8_t signals;  // how many signal frames have been passed
  bool outermost;   // the tables say that this is where the thread began
};

// Moves to the caller, through signal frames too. Falls back on the frame pointer where there are
// no tables. False at the outermost frame, or where the stack makes no sense.
bool scc_unwind_step(struct scc_cursor *cursor);

// Where the cursor's frame ends: its caller's stack pointer. Reads nothing from the stack. 0 for a
// signal's frame.
uintptr_t scc_frame_end(const struct scc_cursor *cursor);

// Whether `pc` is inside a function, where a call could have left it. The first frame of a fiber has
// the start of one in its place, or nothing.
bool scc_is_return_address(uintptr_t pc);

// A cursor for `site`, which is a frame of this thread. Walks there to learn its other registers.
struct scc_cursor scc_cursor_at(const struct scc_frame *site, bool interrupted);

// The first address of the function that contains `pc`, or 0 if no loaded table covers it.
uintptr_t scc_function_start(uintptr_t pc);

#endif
