// A note tells a function something about a pointer that it is passed, or a caller about one that is
// returned. It lies in memory beside the call:
//
//   note = {base, checksum(player, base)};        void reset(struct player *p) {
//   reset(player);                                  base = note.checksum fits p ? note.base : p;
//
// So a function keeps its one body, its symbol and its signature, and the linker, the loader or objcopy
// may put any other in its place. That one leaves the note unread. A note is believed only by the function
// and thread that it was written for, only for the very pointer, and only once.
#ifndef SCC_PASSES_NOTES_H
#define SCC_PASSES_NOTES_H

#include "support/Runtime.h"

namespace scc {

class Note {
public:
  /// A position beside those of the parameters.
  static constexpr unsigned Result = ~0U;

  /// Holds a base. That is seldom written, so threads share it, and to look for it costs one comparison.
  static Note forBase(llvm::Function &F, unsigned Position);
  /// Holds the two words of a member's bound. Each call writes those, so each thread has its own.
  static Note forBound(llvm::Function &F, unsigned Position);

  void write(Builder &B, llvm::Value *Pointer, llvm::ArrayRef<llvm::Value *> Contents) const;
  void erase(Builder &B) const;

  /// Whether there is a note at all, for any pointer.
  llvm::Value *isWaiting(Builder &B) const;

  struct Reading {
    /// The contents mean nothing without this.
    llvm::Value *IsValid;
    llvm::SmallVector<llvm::Value *, 2> Contents;
  };
  Reading read(Builder &B, llvm::Value *Pointer) const;

private:
  Note(llvm::GlobalVariable &Storage, uint64_t Reader) : Storage(Storage), Reader(Reader) {}

  unsigned size() const { return Storage.getValueType()->getStructNumElements() - 1; }
  llvm::Value *load(Builder &B, unsigned Word) const;
  void store(Builder &B, unsigned Word, llvm::Value *V) const;
  llvm::Value *disguise(Builder &B, llvm::Value *Pointer) const;
  llvm::Value *checksum(Builder &B, llvm::Value *Pointer,
                        llvm::ArrayRef<llvm::Value *> Contents) const;

  /// The contents, and then the checksum, which is 0 while there is no note.
  llvm::GlobalVariable &Storage;
  /// Stands for the function.
  uint64_t Reader;
};

} // namespace scc

#endif
