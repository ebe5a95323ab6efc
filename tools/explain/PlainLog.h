// Turns a saved log back into records, as far as naming its frames needs.
#ifndef SCC_EXPLAIN_PLAINLOG_H
#define SCC_EXPLAIN_PLAINLOG_H

#include "Record.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace scc::explain {

void readPlainLog(llvm::StringRef Log, llvm::function_ref<void(const Record &)> Take);

} // namespace scc::explain

#endif
