// To catch a use after return, a function moves the locals whose address escapes off the stack, into
// a detached frame. Frames are slots in a ring of their size, so a frame's memory stays dead until the
// ring comes round. ASan calls this the fake stack.
//
//   on the stack:  | fallback: room for the same locals, used if no slot is free |
//                    | ^     the first word of each points to the other
//                    v |
//   in a ring:     | slot: header, local, gap, header, local, gap ...            |
#ifndef SCC_DETACHED_H
#define SCC_DETACHED_H

#include "base/addresses.h"
#include "base/sys.h"

static inline bool scc_is_detached(uintptr_t address) {
  return address - SCC_DETACHED_ADDRESS < SCC_DETACHED_SIZE;
}

// If `address` is in a frame that has not been released, sets `frame` to that and returns the
// address of its fallback. Otherwise returns null.
void *scc_find_detached_frame(uintptr_t address, struct scc_range *frame);

// Visits the frames that may be in use.
void scc_for_each_detached_frame(void (*visit)(struct scc_range frame, void *context),
                                 void *context);

// Control has come back past frames that may not have been released.
void scc_note_landing(void);

// The calling thread is ending, so another may have its rings.
void scc_leave_rings(void);

// Whether functions detach their locals, or ever have.
bool scc_detaches_frames(void);

// The calling thread detaches nothing while the changes add up to more than zero. Nor do the threads
// that share its rings.
void scc_suspend_detaching(int change);

#endif
