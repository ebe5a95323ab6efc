// Inline assembly that is put together along with its operands.
//
//   Code.add("push " + Code.value(Base));      // "push $0", with Base as an input
//   Code.emit(B);
#ifndef SCC_PASSES_ASSEMBLY_H
#define SCC_PASSES_ASSEMBLY_H

#include "Runtime.h"

namespace scc {

/// The code may change the flags, and push once it has skipped the red zone. It has no memory operands:
/// a push would move one that is on the stack, and `lea` would lose a thread-local's segment.
class Assembly {
public:
  /// How the code refers to \p V, which is an immediate or in a register.
  std::string value(llvm::Value *V);
  /// The same, but never an immediate.
  std::string inRegister(llvm::Value *V);
  /// A register that no other operand uses. If there is only one, it holds the code's result.
  std::string scratch(unsigned Number = 0);

  void add(const llvm::Twine &Line);
  void call(const EntryPoint &Entry);
  /// A leaf function keeps data below its stack pointer, and link-time optimisation may inline this
  /// code into any function.
  void skipRedZone(const llvm::Function &F);
  /// After a call that leaves its result on the stack.
  void popResult();
  /// The callee reads or writes what the code around it does.
  void touchMemory() { TouchesMemory = true; }

  /// The result is an i64, unless \p Narrower is given.
  llvm::CallInst *emit(llvm::IRBuilderBase &B, llvm::Type *Narrower = nullptr) const;

private:
  bool LacksRedZone = false, TouchesMemory = false;
  const EntryPoint *Callee = nullptr;
  std::string Code;
  llvm::SmallVector<llvm::Value *, 4> Inputs;
  unsigned Scratches = 0;
};

} // namespace scc

#endif
