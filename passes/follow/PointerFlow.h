// Finds the pointers that lie on a way from some source to an access, across the module's calls.
//
//   void reset(struct player *p) { p->score = 0; }        ...       reset(&team[i]);
//
// If the sources are sums with a variable offset, then `&team[i]`, `p` and `&p->score` are carriers.
// What is known about the source is worth passing along them, and nowhere else.
#ifndef SCC_PASSES_POINTERFLOW_H
#define SCC_PASSES_POINTERFLOW_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/InstrTypes.h"

namespace scc {

struct FlowRules {
  llvm::function_ref<bool(llvm::Instruction &)> IsSource;
  /// What stands for the variable at an address, or null if a pointer is lost there.
  llvm::function_ref<llvm::Value *(llvm::Value *Address)> VariableAt;
  bool FollowsResults = false;
  /// Whether other files follow pointers into and out of a function too, so that they may have the
  /// source or the access. That leaves out references, which the runtime remembers if they stray.
  llvm::function_ref<bool(const llvm::Function &)> IsShared = nullptr;
};

class PointerFlow {
public:
  PointerFlow(llvm::Module &M, const FlowRules &Rules);

  bool carries(const llvm::Value *V) const { return Carriers.contains(nodeOf(V)); }
  bool returnsCarrier(const llvm::Function &F) const { return Carriers.contains(contentsOf(&F)); }
  bool holdsCarrier(const llvm::Value *Variable) const {
    return Carriers.contains(contentsOf(Variable));
  }

  /// Whether the callee looks for a note (Notes.h) on that argument, or may do so in another file.
  bool wantsNote(const llvm::CallBase &Call, unsigned Index) const;
  /// Whether the callee may leave a note on its result, and that leads to an access.
  bool hasNoteOnResult(const llvm::CallBase &Call) const {
    return carries(&Call) && Followed.contains(&Call);
  }

private:
  /// A value; or with the bit set, a variable's contents or a function's result.
  using Node = llvm::PointerIntPair<const llvm::Value *, 1, bool>;
  static Node nodeOf(const llvm::Value *V) { return {V, false}; }
  static Node contentsOf(const llvm::Value *V) { return {V, true}; }

  void addInstruction(llvm::Instruction &I, const FlowRules &Rules);
  void addCall(llvm::CallBase &Call, const FlowRules &Rules);
  void addStep(Node From, Node To);

  llvm::DenseMap<Node, llvm::SmallVector<Node, 2>> Forwards, Backwards;
  llvm::SmallVector<Node> Sources, Sinks;
  llvm::DenseSet<Node> Carriers;
  /// The calls whose results come from a function that follows pointers.
  llvm::DenseSet<const llvm::CallBase *> Followed;
  llvm::DenseSet<const llvm::Use *> ArgumentsToOtherFiles;
};

} // namespace scc

#endif
