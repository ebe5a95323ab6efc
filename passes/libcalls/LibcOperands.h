// Turns the expressions of a table entry into IR, for one call.
#ifndef SCC_PASSES_LIBCOPERANDS_H
#define SCC_PASSES_LIBCOPERANDS_H

#include "LibcTable.h"
#include "support/Runtime.h"

namespace scc::libc {

/// Calls `__scc_libc_NAME`.
llvm::CallInst *callChecker(Builder &B, llvm::StringRef Name,
                            llvm::ArrayRef<llvm::Value *> Arguments);

class Evaluator {
public:
  Evaluator(llvm::CallBase &Call, const Match &Found) : Call(Call), Found(Found) {}

  /// The argument or the result that \p E names, or else null.
  llvm::Value *source(const Expression &E) const;
  /// The value of \p E, if it is the same in every run. Emits nothing.
  std::optional<int64_t> constant(const Expression &E);
  /// An i64.
  llvm::Value *number(Builder &B, const Expression &E);
  /// The stack slot for an expression of the kind State.
  llvm::Value *state(Builder &B, const Expression &E);

private:
  llvm::CallBase &Call;
  const Match &Found;
  llvm::SmallDenseMap<int64_t, llvm::Value *, 4> States;
};

} // namespace scc::libc

#endif
