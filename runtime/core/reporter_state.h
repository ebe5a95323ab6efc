// What the copies of the core share in order to report as one.
#ifndef SCC_REPORTER_STATE_H
#define SCC_REPORTER_STATE_H

#include <stdint.h>

struct scc_reporter_state {
  _Atomic uint32_t errors;
};

#endif
