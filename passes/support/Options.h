// The plugin's options. The driver turns each -fscc-NAME into -scc-NAME.
#ifndef SCC_PASSES_OPTIONS_H
#define SCC_PASSES_OPTIONS_H

#include "llvm/Support/CommandLine.h"

#include <string>

namespace scc::options {

enum class HeapKind { Runtime, System };

extern llvm::cl::list<std::string> Allocators;
extern llvm::cl::opt<std::string> BuiltInOptions;
extern llvm::cl::opt<bool> EagerChecks;
extern llvm::cl::opt<std::string> Explain;
extern llvm::cl::opt<bool> Fields;
extern llvm::cl::opt<bool> Freestanding;
extern llvm::cl::opt<HeapKind> Heap;
extern llvm::cl::list<std::string> IgnoreLists;
extern llvm::cl::opt<std::string> KeepBitcode;
extern llvm::cl::opt<bool> NoContainers;
extern llvm::cl::opt<bool> NoMembers;
extern llvm::cl::opt<bool> PointerCompare;
extern llvm::cl::opt<bool> PointerSubtract;
extern llvm::cl::opt<bool> RenderScript;
extern llvm::cl::opt<bool> ReplaceAsan;
extern llvm::cl::opt<bool> Stats;
extern llvm::cl::opt<bool> StrictPointers;
extern llvm::cl::opt<unsigned> TrackOrigins;
extern llvm::cl::opt<bool> Uninitialized;
extern llvm::cl::opt<bool> UseAfterReturn;
extern llvm::cl::opt<bool> UseAfterReturnByOption;

} // namespace scc::options

#endif
