// How we use LLVM's MemorySanitizer pass: as the calculator that works out each value's shadow from its
// operands'. It is kept away from loads, stores, calls and returns, which unchecked code shares with us.
// Shadows go in and come out through probes, which are calls of a function that does not exist:
//
//   %v = load i32, ptr %p, !nosanitize     the pass follows a source with loads of the result's shadow
//   %w = call i32 @scc.probe()             and origin, which we then replace
//   %sum = add i32 %w, 1
//   call void @scc.probe(i32 %sum)         and puts stores of an argument's before a sink
#ifndef SCC_PASSES_PROBES_H
#define SCC_PASSES_PROBES_H

#include "support/Runtime.h"

#include "llvm/IR/PassManager.h"

#include <deque>

namespace scc {

struct Source {
  llvm::CallInst *Probe;
  llvm::Value *Real;
  /// Stand-ins, once the pass has run.
  llvm::Instruction *Shadow = nullptr, *Origin = nullptr;

  void resolve(llvm::Value *NewShadow, llvm::Value *NewOrigin) const;
};

struct Sink {
  llvm::CallInst *Probe;
  /// Once the pass has run. Each is missing where it would be 0.
  llvm::StoreInst *ShadowStore = nullptr, *OriginStore = nullptr;

  [[nodiscard]] llvm::Value *shadow() const;
  [[nodiscard]] llvm::Value *origin() const;
  [[nodiscard]] bool isWritten() const;
};

/// The probes of one function.
class Probes {
public:
  /// Takes over the uses of \p V.
  Source &addSource(llvm::Value &V, llvm::Instruction *Before);
  Sink &addSink(llvm::Value *V, llvm::Instruction *Before);

  /// After the pass: finds what it has made of each probe.
  void harvest();

private:
  std::deque<Source> Sources;
  std::deque<Sink> Sinks;
};

bool isProbe(const llvm::Instruction &I);

/// Removes the probes, and all that the pass has meant for its own runtime.
void eraseProbes(llvm::Function &F);

/// Runs the pass on the functions that follow values.
void runMemorySanitizer(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses);

/// Last of all. runtime/msan/border.c says why.
void reachVariadicArraysByPointer(llvm::Module &M);

llvm::Type *shadowTypeOf(llvm::Type *T, const llvm::DataLayout &Layout);
/// Whether any bit of \p Shadow is set.
llvm::Value *isSet(llvm::IRBuilderBase &B, llvm::Value *Shadow);

} // namespace scc

#endif
