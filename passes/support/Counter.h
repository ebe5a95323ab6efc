// LLVM's STATISTIC counts nothing in a release build, and -fscc-stats needs the numbers.
#ifndef SCC_PASSES_COUNTER_H
#define SCC_PASSES_COUNTER_H

#include "llvm/ADT/Statistic.h"

#define SCC_COUNTER(NAME, DESCRIPTION)                                                             \
  static llvm::TrackingStatistic NAME(DEBUG_TYPE, #NAME, DESCRIPTION)

#endif
