// Moves locals off the stack, so that they stay dead after their function returns. See
// runtime/objects/detached.h.
//
//   %fallback = alloca [160 x i8], align 32
//   store {ptr %fallback, i64 0}, ptr %fallback                           ; struct scc_fallback
//   ...
//   %frame = call ptr @__scc_detach_frame(ptr %fallback, i64 1, i32 0)   ; 1 is the class of its size
//   %a = getelementptr i8, ptr %frame, i64 32
//   %b = getelementptr i8, ptr %frame, i64 96
//   ...
//   store atomic ptr null, ptr (load %fallback) release   ; on every way out
#ifndef SCC_PASSES_DETACHEDFRAME_H
#define SCC_PASSES_DETACHEDFRAME_H

#include "Locals.h"

namespace scc {

class DetachedFrame {
public:
  explicit DetachedFrame(llvm::Function &F);

  /// Finds room for \p Local, an alloca or a by-value argument of \p F, if it should be detached.
  void add(llvm::Value &Local, const LocalUses &Uses, uint64_t Size, llvm::Align Alignment);
  [[nodiscard]] bool holds(const llvm::Value &Local) const { return Offsets.contains(&Local); }

  /// These two do nothing for an empty frame. The release must follow the end of each local.
  void acquire(Builder &B, bool MayRealign);
  void release(Builder &B) const;

  /// The new address of \p Local, where debuggers are told to look for it too.
  llvm::Instruction *relocate(Builder &B, llvm::Value &Local) const;
  /// The same address for code that may run without the local having begun. It is then in the fallback.
  llvm::Value *addressForEnding(Builder &B, const llvm::Value &Local) const;

  /// Moves the acquisition, once the locals are in place, to the paths that use them. Many functions need
  /// theirs only to handle an error.
  void sinkAcquisition();

private:
  llvm::Value *loadFrame(Builder &B) const;

  llvm::Function &F;
  bool IsPossible;
  llvm::SmallDenseMap<const llvm::Value *, uint64_t> Offsets;
  uint64_t Length = 0;
  llvm::Align Strictest;
  llvm::Value *Fallback = nullptr;
  llvm::Instruction *Frame = nullptr;
};

} // namespace scc

#endif
