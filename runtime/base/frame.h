// The registers that identify a stack frame.
#ifndef SCC_FRAME_H
#define SCC_FRAME_H

#include <stdint.h>

struct scc_frame {
  uintptr_t pc; // a return address, unless whoever passes the frame says otherwise
  uintptr_t sp; // as it will be after the return
  uintptr_t fp;
};

// The frame of whoever called the current function, which must not be inlined.
#define SCC_CALLER()                                                                               \
  ((struct scc_frame){(uintptr_t)__builtin_return_address(0),                                      \
                      (uintptr_t)__builtin_frame_address(0) + 16,                                  \
                      *(const uintptr_t *)__builtin_frame_address(0)})

#endif
