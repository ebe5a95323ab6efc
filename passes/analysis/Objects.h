// The objects whose size the compiler knows, so that a comparison with a constant checks them.
// For a local or global `int table[8]`, `table[i]` needs only `i < 8`, and no load from the shadow.
#ifndef SCC_PASSES_OBJECTS_H
#define SCC_PASSES_OBJECTS_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace llvm {
class Constant;
class DataLayout;
class IRBuilderBase;
class Instruction;
class Module;
class Value;
} // namespace llvm

namespace scc {

struct KnownObject {
  uint64_t Size;
  /// The runtime knows it too. Otherwise a failed check has to describe it, with createBound.
  bool Registered;
};

std::optional<KnownObject> knownObject(const llvm::Value *Base, const llvm::DataLayout &Layout);

/// The same, if accesses may be checked by the size alone.
std::optional<KnownObject> constantBound(const llvm::Value *Base, const llvm::DataLayout &Layout,
                                         bool IsIndexed);

/// Whether \p Base is a number or a function, and so has no object to be checked against.
bool isBareAddress(const llvm::Value *Base);

/// Notes that \p Start is the address of a local inside its padding. Without a size, its accesses
/// go by the shadow, which also knows its scope.
void noteLocalStart(llvm::Instruction &Start, std::optional<uint64_t> Size);
bool isLocalStart(const llvm::Value *V);

/// The base to give the runtime for a registered object that the compiler knows. One at its very
/// start might belong to the memory before it, which this one cannot.
llvm::Value *createInnerBase(llvm::IRBuilderBase &B, llvm::Value *Start, uint64_t Size);
/// How far into the object that base is.
inline unsigned innerBaseOffset(uint64_t Size) { return Size > 1 ? 1 : 0; }

/// What reports call a local, a by-value argument or a global.
std::string sourceName(const llvm::Value &Object);

/// A struct scc_bound, with its name.
llvm::Constant *createBound(llvm::Module &M, uint64_t Size, unsigned Kind, llvm::StringRef Name);
/// The same for a base that knownObject does not call registered.
llvm::Constant *createBound(llvm::Module &M, const llvm::Value &Base, uint64_t Size);

} // namespace scc

#endif
