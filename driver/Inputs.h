// Sorts a command's inputs as clang will: by the -x in force, or else by extension.
#ifndef SCC_DRIVER_INPUTS_H
#define SCC_DRIVER_INPUTS_H

#include <string>

namespace llvm::opt {
class ArgList;
} // namespace llvm::opt

namespace scc::driver {

struct Inputs {
  bool Any = false;
  /// Some input may be compiled to LLVM IR, or is IR.
  bool Source = false;
  /// Some input would reach the linker, as a header never does.
  bool ForLinker = false;
  /// The name of an input that is compiled for a GPU as well, if any.
  std::string ForDevice;
  /// The name of an input that is the preprocessor's output, if any.
  std::string Preprocessed;
};

Inputs classifyInputs(const llvm::opt::ArgList &Args);

} // namespace scc::driver

#endif
