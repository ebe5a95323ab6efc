// All that the plugins must do differently for each version of LLVM. Other files test no version: they
// use what every one has, or what this header gives them.
#ifndef SCC_PASSES_LLVMVERSIONS_H
#define SCC_PASSES_LLVMVERSIONS_H

#include "llvm/ADT/MapVector.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassManager.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Pass.h"
#include "llvm/Passes/OptimizationLevel.h"
#include "llvm/TargetParser/Triple.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

// Newer names, for the versions that lack them.
namespace llvm {
#if LLVM_VERSION_MAJOR < 20
using DiagnosticInfoGeneric = DiagnosticInfoInlineAsm;
#endif
#if LLVM_VERSION_MAJOR < 22
namespace PatternMatch {
template <typename Pattern> auto m_PtrToIntOrAddr(const Pattern &Pointer) {
  return m_PtrToInt(Pointer);
}
} // namespace PatternMatch
#endif
} // namespace llvm

namespace scc {

/// Keeps ASan's and MSan's passes out of a module with the flag nosanitize_address or _memory.
void honourNoSanitizeFlags(llvm::PassBuilder &Pipeline);

#if LLVM_VERSION_MAJOR >= 20

/// What GEPOperator::collectOffset fills in.
using ScaledIndices = llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4>;

/// For an extension point of the pipeline, whose callback wants to know the phase of LTO.
template <typename Callback> Callback withPhase(Callback AddPasses) { return AddPasses; }

#else

using ScaledIndices = llvm::MapVector<llvm::Value *, llvm::APInt>;

/// Only the module tells the phase, by a flag that clang gives to whatever it writes for LTO.
template <typename Callback> struct PhasedPass : llvm::PassInfoMixin<PhasedPass<Callback>> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses) {
    llvm::ModulePassManager Passes;
    AddPasses(Passes, Level,
              M.getModuleFlag("EnableSplitLTOUnit") ? llvm::ThinOrFullLTOPhase::FullLTOPreLink
                                                    : llvm::ThinOrFullLTOPhase::None);
    return Passes.run(M, Analyses);
  }
  static bool isRequired() { return true; }

  Callback AddPasses;
  llvm::OptimizationLevel Level;
};

template <typename Callback> auto withPhase(Callback AddPasses) {
  return [AddPasses](llvm::ModulePassManager &Passes, llvm::OptimizationLevel Level) {
    Passes.addPass(PhasedPass<Callback>{{}, AddPasses, Level});
  };
}

#endif

#if LLVM_VERSION_MAJOR >= 21

constexpr auto CapturesAttribute = llvm::Attribute::Captures;
inline llvm::Attribute capturesNothing(llvm::LLVMContext &Context) {
  return llvm::Attribute::getWithCaptureInfo(Context, llvm::CaptureInfo::none());
}
inline bool isDeadOnReturn(const llvm::Argument &Parameter) {
  return Parameter.hasAttribute(llvm::Attribute::DeadOnReturn);
}
/// Whether memory may be reached through an operand after its call. A mere comparison keeps nothing.
inline bool mayKeepOperand(const llvm::CallBase &Call, unsigned Number) {
  const llvm::CaptureInfo Captures = Call.getCaptureInfo(Number);
  return llvm::capturesAnyProvenance(Captures.getOtherComponents()) ||
         (llvm::capturesAnyProvenance(Captures.getRetComponents()) && !Call.use_empty());
}
/// A triple in the form that a module takes.
using ModuleTriple = llvm::Triple;

#else

constexpr auto CapturesAttribute = llvm::Attribute::NoCapture;
inline llvm::Attribute capturesNothing(llvm::LLVMContext &Context) {
  return llvm::Attribute::get(Context, CapturesAttribute);
}
inline bool isDeadOnReturn(const llvm::Argument & /*Parameter*/) { return false; }
inline bool mayKeepOperand(const llvm::CallBase &Call, unsigned Number) {
  return !Call.doesNotCapture(Number);
}
using ModuleTriple = std::string;

#endif

/// A triple in the form that the registry of targets takes.
using TargetTriple = std::conditional_t<LLVM_VERSION_MAJOR >= 22, llvm::Triple, std::string>;

/// Until 22, a `musttail` call copies a `byval` argument over the return address.
inline bool canPassOnByJump(const llvm::Function &F) {
  return LLVM_VERSION_MAJOR >= 22 || !F.getAttributes().hasAttrSomewhere(llvm::Attribute::ByVal);
}

/// The mask of a masked load or gather, or store or scatter. Until 22, an alignment precedes it.
inline llvm::Value *maskOf(const llvm::IntrinsicInst &Call) {
  return Call.getArgOperand(Call.arg_size() - (Call.getType()->isVoidTy() ? 1 : 2));
}

inline void moveBefore(llvm::Instruction &Moved, llvm::Instruction &Place) {
  Moved.moveBefore(*Place.getParent(), Place.getIterator());
}

/// The class is a parameter so that this header need not include it.
template <typename Expander, typename ScalarEvolution>
Expander makeExpander(ScalarEvolution &Evolution, const char *Name, bool PreservesLcssa = true) {
#if LLVM_VERSION_MAJOR >= 22
  return Expander(Evolution, Name, PreservesLcssa);
#else
  return Expander(Evolution, Evolution.getDataLayout(), Name, PreservesLcssa);
#endif
}

} // namespace scc

#endif
