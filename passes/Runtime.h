// How passes refer to the runtime, and how they tell checked code from their own additions.
#ifndef SCC_PASSES_RUNTIME_H
#define SCC_PASSES_RUNTIME_H

#include "llvm/IR/IRBuilder.h"

namespace scc {

/// Whether \p F is a definition that `prepare` chose and that has not been instrumented yet.
bool isChecked(const llvm::Function &F);

/// Calls the runtime's function \p Name, declaring it from the types of \p Args. The runtime is
/// linked into every module, so the call is direct. It counts as our own code.
llvm::CallInst *callRuntime(llvm::IRBuilderBase &B, llvm::StringRef Name, llvm::Type *Result,
                            llvm::ArrayRef<llvm::Value *> Args,
                            llvm::CallingConv::ID Convention = llvm::CallingConv::C);

inline llvm::CallInst *callRuntime(llvm::IRBuilderBase &B, llvm::StringRef Name,
                                   llvm::ArrayRef<llvm::Value *> Args) {
  return callRuntime(B, Name, B.getVoidTy(), Args);
}

/// Keeps \p I from being checked, and the pointers that it uses from counting as escaped.
template <typename InstructionT> InstructionT *markAsOurs(InstructionT *I) {
  I->setNoSanitizeMetadata();
  return I;
}

inline bool isOurs(const llvm::Instruction &I) {
  return I.hasMetadata(llvm::LLVMContext::MD_nosanitize);
}

/// A string for the runtime to read, which is not itself registered as a global.
llvm::GlobalVariable *createRuntimeString(llvm::Module &M, llvm::StringRef Text);

/// Keeps \p Global from being padded and registered.
void exemptGlobal(llvm::GlobalVariable &Global);

} // namespace scc

#endif
