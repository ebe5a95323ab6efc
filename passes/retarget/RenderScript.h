// What the RenderScript passes share: recovering the source's types, which bitcode has lost.
#ifndef SCC_PASSES_RENDERSCRIPT_H
#define SCC_PASSES_RENDERSCRIPT_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace llvm {
class CallBase;
class Function;
class LLVMContext;
class StructType;
class Type;
class Value;
} // namespace llvm

namespace scc::rs {

inline constexpr unsigned ObjectSize = 32;
inline constexpr unsigned ObjectAlignment = 8;
/// Of three or four `long`s or `double`s.
inline constexpr unsigned WideVectorSize = 32;

/// "rs_allocation" and so on if \p T is one of the five, whatever suffix its name has; else empty.
llvm::StringRef objectName(const llvm::Type *T);
bool isObjectName(llvm::StringRef Name);

/// The module's own type of that name, or else a new one.
llvm::StructType *objectType(llvm::LLVMContext &Context, llvm::StringRef Name);

/// The type that \p Pointer points to, as far as allocas, globals and GEPs tell.
llvm::Type *pointeeOf(const llvm::Value *Pointer);

/// The parameter types in the mangled name of \p F, as C++ spells them.
std::optional<llvm::SmallVector<std::string>> sourceParameters(const llvm::Function &F);

/// Makes a definition take the objects in its mangled name as the calls in other modules pass them.
void takeObjectsByValue(llvm::Function &F);

/// \p T may be null.
bool isWideVector(const llvm::Type *T);
/// For one of sourceParameters' spellings.
bool isWideVectorName(llvm::StringRef Spelling);

/// The parameters of \p F that are wide vectors in the source. Warns of those that may be.
llvm::SmallVector<unsigned> findWideArguments(const llvm::Function &F);

} // namespace scc::rs

#endif
