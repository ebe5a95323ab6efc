// How passes refer to the runtime, and how they tell checked code from what they have added.
#ifndef SCC_PASSES_RUNTIME_H
#define SCC_PASSES_RUNTIME_H

#include "EntryPoints.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

namespace scc {

/// Whether \p F is a definition that `prepare` chose and that has not been instrumented yet.
bool isChecked(const llvm::Function &F);

/// The same, or a body that is only there to be inlined into such a definition.
bool willBeChecked(const llvm::Function &F);

/// Whether \p F has a body that a pass may still add to. It may be exempt from checks.
bool isOpen(const llvm::Function &F);

/// Goes by the names of its functions.
bool isCxx(const llvm::Module &M);

/// What `seal` leaves on a function that has been instrumented.
inline constexpr llvm::StringLiteral SealedAttribute = "scc-sealed";
/// On a function whose source makes aligned vector reads, which may overhang their object.
inline constexpr llvm::StringLiteral VectorReadsAttribute = "scc-vector-reads";
/// On a declaration of the program's that only shares its name with a function of libc's.
inline constexpr llvm::StringLiteral NamesakeAttribute = "scc-own";
/// On a function that keeps the value shadow up. Only with sanitize_memory does it also report.
inline constexpr llvm::StringLiteral FollowsValuesAttribute = "scc-follows-values";
/// On a function whose uses of unwritten values are not to be reported.
inline constexpr llvm::StringLiteral MayUseUnwrittenAttribute = "scc-may-use-unwritten";
/// On a library call whose check has seen its pointers, so that they do not escape.
inline constexpr llvm::StringLiteral NoEscapeMetadata = "scc.no_escape";
/// On an argument that follow-pointers has compared with its base, and lets escape itself.
inline constexpr llvm::StringLiteral HasBaseAttribute = "bases";
/// On the storage of a global, whose alias has the name and the true size.
inline constexpr llvm::StringLiteral PaddedMetadata = "scc.padded";
/// On a call of a library function that writes nothing but what the runtime is told of.
inline constexpr llvm::StringLiteral DescribedMetadata = "scc.described";
/// On a copy of ours that moves the program's own data, whose value shadow must go with it.
inline constexpr llvm::StringLiteral CarriesValuesMetadata = "scc.carries";
/// On an instruction of ours that ends a local.
inline constexpr llvm::StringLiteral EndsObjectMetadata = "scc.ends";

inline bool followsValues(const llvm::Function &F) {
  return !F.isDeclarationForLinker() && isOpen(F) && F.hasFnAttribute(FollowsValuesAttribute);
}

inline bool reportsValues(const llvm::Function &F) {
  return F.hasFnAttribute(llvm::Attribute::SanitizeMemory);
}

/// Keeps \p I from being checked, and the pointers that it uses from counting as escaped.
template <typename InstructionT> InstructionT *makeOurs(InstructionT *I) {
  I->setNoSanitizeMetadata();
  return I;
}

inline bool isOurs(const llvm::Instruction &I) {
  return I.hasMetadata(llvm::LLVMContext::MD_nosanitize);
}

/// A builder for instrumentation: all that it inserts counts as ours.
class Builder : public llvm::IRBuilder<llvm::ConstantFolder, llvm::IRBuilderCallbackInserter> {
public:
  /// Inserts before \p Place, under its debug location.
  explicit Builder(llvm::Instruction *Place);

  /// A slot in the entry block.
  llvm::AllocaInst *createSlot(llvm::Type *Type, const llvm::Twine &Name);
  llvm::Value *createSum(llvm::Value *Integer, int64_t Amount) {
    return Amount ? CreateAdd(Integer, getInt64(Amount)) : Integer;
  }
  llvm::Value *createAddress(llvm::Value *Pointer, int64_t Offset = 0) {
    return createSum(CreatePtrToInt(Pointer, getInt64Ty()), Offset);
  }
  /// The address that lies \p Offset bytes into the shadow.
  llvm::Value *createEntryAddress(llvm::Value *Offset);
  /// \p Masked makes it safe for any bit pattern.
  llvm::Value *createShadowLoad(llvm::Value *Address, bool Masked);
  /// A copy of \p Pointer that the optimiser cannot trace, and that is therefore a base.
  llvm::Value *createOpaqueCopy(llvm::Value *Pointer);
};

/// Inline assembly in AT&T syntax, whichever syntax the code around it is written in.
llvm::InlineAsm *createAssembly(llvm::FunctionType *Type, llvm::StringRef Code,
                                llvm::StringRef Constraints, bool HasSideEffects);

/// Assembly that turns the address in \p Register into the number of its granule.
std::string granuleCode(llvm::StringRef Register, bool Masked);
/// The memory operand for the entry of the granule whose number is in \p Register.
std::string entryOperand(llvm::StringRef Register);

/// Moves the fixed-size allocas to the front of the entry block, which may then be split. Returns
/// the instruction that follows them.
llvm::Instruction *gatherStaticAllocas(llvm::Function &F);

/// A string for the runtime to read, which is not itself registered as a global.
llvm::GlobalVariable *createRuntimeString(llvm::Module &M, llvm::StringRef Text);

/// Notes that \p M needs the runtime, though it may call none of its functions.
inline void requireRuntime(llvm::Module &M) { std::ignore = runtime::__scc_init.declareIn(M); }

/// A constant that every module defines, and of which the linker keeps one.
void defineOnce(llvm::Module &M, llvm::StringRef Name, llvm::Constant *Value);

/// Keeps \p Global from being padded and registered.
void exemptGlobal(llvm::GlobalVariable &Global);
bool isExempt(const llvm::GlobalVariable &Global);

/// Whether a C++ initialiser constructs \p Global, or for a declaration, may do so.
bool isConstructedAtRunTime(const llvm::GlobalVariable &Global);
void setConstructedAtRunTime(llvm::GlobalVariable &Global, bool IsSo);

/// Attaches metadata that says all by being there.
template <typename HolderT> void setFlagMetadata(HolderT &Holder, llvm::StringRef Kind) {
  Holder.setMetadata(Kind, llvm::MDNode::get(Holder.getContext(), {}));
}

/// Keeps \p F from being checked.
void exemptFunction(llvm::Function &F);
bool isExempt(const llvm::Function &F);

} // namespace scc

#endif
