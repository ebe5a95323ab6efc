// A check of one access as one piece of assembly, with its failure handled out of line.
//
//       cmp entry, reach ; jg slow
//     back:
//       .subsection 1
//     slow:
//       push ... ; call __scc_slow_from_aside ; jmp back
//
// The function keeps the blocks that it had. Extra blocks are most of what checks cost the code
// generator, and they stop it from copying an interpreter's dispatch into each handler.
#ifndef SCC_PASSES_FUSEDCHECKS_H
#define SCC_PASSES_FUSEDCHECKS_H

#include "CheckPlan.h"

namespace scc {

bool canFuse(const Check &C);
void emitFusedCheck(const Check &C);

} // namespace scc

#endif
