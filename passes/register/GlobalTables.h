// The descriptors that tell the runtime about globals.
//
// The linker gathers the descriptors of all files into tables, and --gc-sections must still be able
// to drop a global that only its descriptor names. No one way to arrange that suits every linker:
//
// - A global with contents refers to its descriptor from its gap, and nothing else keeps either.
// - A global in .bss can refer to nothing. Its descriptor is tied to it by SHF_LINK_ORDER, which lld
//   and GNU ld follow. gold and mold keep that whole table, which costs only address space.
//
// runtime/objects/global_tables.c has the other half.
#ifndef SCC_PASSES_GLOBALTABLES_H
#define SCC_PASSES_GLOBALTABLES_H

#include "llvm/ADT/ArrayRef.h"

#include <string>

namespace llvm {
class Constant;
class GlobalValue;
class GlobalVariable;
class Instruction;
class Module;
} // namespace llvm

namespace scc {

/// See struct scc_global.
struct Descriptor {
  llvm::Constant *Target;
  uint64_t Size;
  std::string Name;
  unsigned Flags;
  /// The global's name, if the loader may bind that to another module's definition.
  llvm::GlobalValue *Symbol = nullptr;
};

enum class TableKind { WithContents, Zeroed };

llvm::GlobalVariable *createTable(llvm::Module &M, TableKind Kind,
                                  llvm::ArrayRef<Descriptor> Descriptors);

/// A constant that holds the address of \p Symbol, as the loader binds it.
llvm::GlobalVariable *createPointerTo(llvm::GlobalValue &Symbol);

/// An i64 that needs no relocation at run time.
llvm::Constant *createDistance(llvm::Constant *From, llvm::Constant *To);

/// The name of the source file. Its address tells this module from all others.
llvm::GlobalVariable *fileNameOf(llvm::Module &M);

/// Returns the `ret` of a new, empty constructor that runs once the runtime has registered the globals,
/// and before the program's own.
llvm::Instruction *createEarlyConstructor(llvm::Module &M, llvm::StringRef Name);

} // namespace scc

#endif
