// Writes the module as our passes first see it and as they leave it, for -fscc-keep-bitcode.
// For main.c the files are main.before.bc and main.after.bc.
#include "support/Options.h"
#include "support/Pipeline.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace scc;

static PreservedAnalyses keep(const Module &M, StringRef Suffix) {
  std::string Path = options::KeepBitcode;
  if (StringRef(Path).ends_with("/"))
    Path += M.getSourceFileName() == "-" ? "stdin" : sys::path::stem(M.getSourceFileName());
  Error Failure = writeToOutput(Path + Suffix.str(), [&](raw_ostream &Out) {
    WriteBitcodeToFile(M, Out);
    return Error::success();
  });
  if (Failure)
    M.getContext().emitError("cannot keep the bitcode: " + toString(std::move(Failure)));
  return PreservedAnalyses::all();
}

PreservedAnalyses KeepBitcodeBeforePass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  return keep(M, ".before.bc");
}

PreservedAnalyses KeepBitcodeAfterPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  return keep(M, ".after.bc");
}
