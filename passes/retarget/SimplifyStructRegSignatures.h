#ifndef SCC_PASSES_SIMPLIFYSTRUCTREGSIGNATURES_H
#define SCC_PASSES_SIMPLIFYSTRUCTREGSIGNATURES_H

#include "llvm/IR/PassManager.h"

#include <cstdint>

namespace scc {

/// Internal changes only functions that no other module can call, so the ABI holds.
enum class SignatureScope : std::uint8_t { Everything, Internal };

/// Takes struct and array values out of function signatures.
class SimplifyStructRegSignaturesPass
    : public llvm::PassInfoMixin<SimplifyStructRegSignaturesPass> {
public:
  explicit SimplifyStructRegSignaturesPass(SignatureScope Reach) : Reach(Reach) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses) const;
  static bool isRequired() { return true; }

private:
  SignatureScope Reach;
};

} // namespace scc

#endif
