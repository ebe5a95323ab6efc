// Passes shadows through calls and returns, and finds out whether a callee is checked. The usual case, a
// checked callee and no unwritten argument, takes no call of the runtime. runtime/msan/border.c has the
// other half.
//
//   caller:   state.callee = @f;   call @f(...);   if (state.callee) __scc_resume()
//   @f:       if (state.callee != @f) %caller = __scc_enter(@f);   state.callee = 0
//             ...
//             state.callee = %caller;   ret
#ifndef SCC_PASSES_FOLLOWCALLS_H
#define SCC_PASSES_FOLLOWCALLS_H

#include "Follower.h"

namespace scc {

/// What is known of a module's calls before any is changed.
class CallGraphFacts {
public:
  CallGraphFacts(llvm::Module &M, bool IsBeforeLinkTimeOptimization);

  /// Such a call stays a jump, and leaves it to the callee to answer the caller.
  [[nodiscard]] bool isTailCall(const llvm::Value *Call) const { return TailCalls.contains(Call); }
  /// A function that only this module calls, and never by a jump, needs no handshake.
  [[nodiscard]] bool isClosed(const llvm::Value *F) const { return Closed.contains(F); }
  /// What stands for a callee in the handshake.
  [[nodiscard]] llvm::Value *nameOf(llvm::Value *Callee) const {
    llvm::Value *Other = Names.lookup(Callee);
    return Other ? Other : Callee;
  }

private:
  void nameThroughResolver(llvm::GlobalIFunc &IFunc, bool IsBeforeLinkTimeOptimization);

  llvm::DenseSet<const llvm::Value *> TailCalls, Closed;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> Names;
};

class CallFollower {
public:
  CallFollower(Follower &Values, const CallGraphFacts &Graph);

  /// Returns false if \p I is left to LLVM's pass.
  bool follow(llvm::Instruction &I);
  /// Once LLVM's pass has run.
  void resolveWrittenParameters();
  void lowerPrologue();

private:
  /// An argument or a parameter that has slots in the call state.
  struct Passed {
    unsigned Index, Slot, Slots;
    Sink *Out = nullptr;
    Source *In = nullptr;
  };
  [[nodiscard]] llvm::SmallVector<Passed> layOut(llvm::FunctionType &Type,
                                                 llvm::AttributeList Attributes) const;
  void followCall(llvm::CallBase &Call);
  void announce(llvm::CallBase &Call, llvm::ArrayRef<Passed> Arguments, bool IsVariadic);
  void resumeAfter(llvm::CallBase &Call, bool TakesResult);
  void followReturn(llvm::ReturnInst &Return);
  llvm::Value *field(Builder &B, size_t Offset) const;
  void setCallee(Builder &B, llvm::Value *To) const;

  Follower &Values;
  const CallGraphFacts &Graph;
  llvm::Function &F;
  llvm::GlobalVariable *State;
  llvm::SmallVector<Passed> Parameters;
  /// The parameters that always count as written.
  llvm::SmallVector<Source *> Unpassed;
  llvm::SmallPtrSet<const llvm::Instruction *, 4> ReturnsAfterJumps;
  bool StartsThread;
  /// What the function leaves in the call state as it returns.
  llvm::Value *Caller = nullptr;
};

} // namespace scc

#endif
