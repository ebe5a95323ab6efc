// The runtime's entry points as constants, made from <scc/entry_points.def>:
//
//   callRuntime(B, runtime::__scc_rebase, {To, From});
//
// A wrong name or number of arguments does not compile. The call's types, its convention and what it
// may do all come from the list.
#ifndef SCC_PASSES_ENTRYPOINTS_H
#define SCC_PASSES_ENTRYPOINTS_H

#include "llvm/IR/IRBuilder.h"

#include <scc/abi.h>

namespace scc {

/// On a call of ours that ends no object, but for the function's own locals (see noteEnding). What
/// was checked before the call still holds after it.
inline constexpr llvm::StringLiteral HarmlessAttribute = "scc-harmless";

struct EntryPoint {
  llvm::StringLiteral Name;
  llvm::FunctionType *(*TypeIn)(llvm::LLVMContext &);
  /// SCC_MAY_FREE and so on.
  unsigned Facts;

  [[nodiscard]] llvm::FunctionCallee declareIn(llvm::Module &M) const;
};

template <size_t ParameterCount> struct EntryPointTaking : EntryPoint {};

namespace detail {

template <typename T> llvm::Type *typeFor(llvm::LLVMContext &Context) {
  if constexpr (std::is_void_v<T>)
    return llvm::Type::getVoidTy(Context);
  else if constexpr (std::is_pointer_v<T>)
    return llvm::PointerType::getUnqual(Context);
  else
    return llvm::Type::getScalarTy<T>(Context);
}

template <bool IsVariadic, typename Result, typename... Parameters>
llvm::FunctionType *functionType(llvm::LLVMContext &Context) {
  return llvm::FunctionType::get(typeFor<Result>(Context), {typeFor<Parameters>(Context)...},
                                 IsVariadic);
}

template <typename Result, typename... Parameters>
constexpr EntryPointTaking<sizeof...(Parameters)>
describe(Result (* /*Prototype*/)(Parameters...), llvm::StringLiteral Name, unsigned Facts) {
  return {{Name, functionType<false, Result, Parameters...>, Facts}};
}

template <typename Result, typename... Parameters>
constexpr EntryPoint describe(Result (* /*Prototype*/)(Parameters..., ...),
                              llvm::StringLiteral Name, unsigned Facts) {
  return {Name, functionType<true, Result, Parameters...>, Facts};
}

} // namespace detail

namespace runtime {
#define SCC_ENTRY(RESULT, NAME, PARAMETERS, FACTS)                                                 \
  inline constexpr auto NAME = detail::describe(decltype(&::NAME){}, #NAME, FACTS);
#include <scc/entry_points.def>
} // namespace runtime

/// Null if the runtime has no such entry point.
const EntryPoint *findEntryPoint(llvm::StringRef Name);

/// Whether \p F is an entry point that a pass has declared.
inline bool isEntryPoint(const llvm::Function &F) {
  return F.isDeclaration() && F.hasHiddenVisibility() && findEntryPoint(F.getName());
}

/// For an entry point that is variadic, or that is chosen while compiling. Integers and pointers are
/// converted to the parameters' types. The call counts as our code (see isOurs).
llvm::CallInst *callEntryPoint(llvm::IRBuilderBase &B, const EntryPoint &Entry,
                               llvm::ArrayRef<llvm::Value *> Args);

template <size_t Count>
llvm::CallInst *callRuntime(llvm::IRBuilderBase &B, const EntryPointTaking<Count> &Entry,
                            llvm::Value *const (&Args)[Count]) {
  return callEntryPoint(B, Entry, Args);
}

inline llvm::CallInst *callRuntime(llvm::IRBuilderBase &B, const EntryPointTaking<0> &Entry) {
  return callEntryPoint(B, Entry, {});
}

} // namespace scc

#endif
