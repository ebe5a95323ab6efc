// The one place that changes a function's signature. A pass describes the change, then applies it
// to the function and to each call; names, attributes, metadata and debug information follow.
#ifndef SCC_PASSES_SIGNATUREREWRITER_H
#define SCC_PASSES_SIGNATUREREWRITER_H

#include "llvm/IR/InstrTypes.h"

namespace scc {

class SignatureRewriter {
public:
  /// Starts from a change that changes nothing.
  explicit SignatureRewriter(llvm::FunctionType *Original);

  /// Adds a parameter. \p Position counts the parameters as they now stand.
  void insertParameter(unsigned Position, llvm::Type *Type, llvm::StringRef Name,
                       llvm::AttributeSet Attributes = {});

  /// Gives the original parameter \p Index another type and attributes, and a suffix to its name.
  void retypeParameter(unsigned Index, llvm::Type *Type, llvm::StringRef Suffix,
                       llvm::AttributeSet Attributes);

  /// Drops the original parameter \p Index, which the body must no longer use.
  void removeParameter(unsigned Index);

  void setReturnType(llvm::Type *Type) { ReturnType = Type; }

  /// Computes what the body knew as \p Old from the retyped parameter \p New.
  using Recover = llvm::function_ref<llvm::Value *(llvm::Argument &Old, llvm::Argument &New)>;

  /// Replaces and erases \p Old. Its calls and its returns are left for the caller to mend.
  llvm::Function &rewrite(llvm::Function &Old, Recover RecoverArgument = nullptr) const;

  /// Supplies the argument for an inserted parameter (\p Old is null) or a retyped one.
  using Supply = llvm::function_ref<llvm::Value *(unsigned Position, llvm::Value *Old)>;

  /// Builds the new call or invoke just before \p Old, which the caller then replaces and erases.
  llvm::CallBase &rewrite(llvm::CallBase &Old, Supply SupplyArgument) const;

private:
  struct Parameter {
    llvm::Type *Type;
    std::optional<unsigned> OriginalIndex;
    bool Changed = false;
    std::string NameSuffix = {};
    llvm::AttributeSet Attributes = {};
  };

  llvm::FunctionType *type() const;
  llvm::AttributeList attributes(llvm::AttributeList Old, unsigned NumArguments) const;

  llvm::FunctionType *Original;
  llvm::Type *ReturnType;
  llvm::SmallVector<Parameter, 8> Parameters;
};

/// Whether every call of \p F is in sight and may be rewritten with it.
bool hasPrivateSignature(const llvm::Function &F);

/// Whether \p U is a call that the code generator may turn into a jump.
bool isInTailPosition(const llvm::User *U);

/// The first place that runs after \p Call returns and at no other time. Splits an invoke's edge.
llvm::BasicBlock::iterator insertionPointAfter(llvm::CallBase &Call);

} // namespace scc

#endif
