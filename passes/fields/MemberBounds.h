// Works out, as the program runs, which array member a pointer was made from.
//
//   char *to = account.name;        to's bound is (account.name, "8 bytes at offset 0")
//   to = done ? 0 : to + 1;         a select of bounds, in which a null pointer has none
//   cursor->at = to;                kept in a slot beside the function's other locals
//
// Before the optimiser this is a lot of code, but most of it folds to constants.
#ifndef SCC_PASSES_MEMBERBOUNDS_H
#define SCC_PASSES_MEMBERBOUNDS_H

#include "follow/PointerFlow.h"
#include "support/Runtime.h"

#include <map>

namespace scc {

/// Names the places where a function keeps pointers. Two addresses that are spelled alike, such as
/// `a->at` and `b->at`, may get one name: a bound is only believed for the very pointer that was stored.
class Cursors {
public:
  explicit Cursors(llvm::Module &M);

  llvm::Value *at(llvm::Value *Address);

  /// Whether \p I may store a pointer in a place that the function knows by another name.
  bool mayMoveAny(const llvm::Instruction &I) const;

private:
  /// The functions that store pointers only in their own variables.
  llvm::DenseSet<const llvm::Function *> Harmless;
  llvm::DenseMap<std::pair<const llvm::Function *, llvm::hash_code>, llvm::Value *> Names;
};

struct MemberBound {
  llvm::Value *Start;
  /// A constant that says what the member is like. A pointer without a bound has one too.
  llvm::Value *Facts;

  /// How many bytes from the start an access may reach.
  llvm::Value *limit(Builder &B) const;
  llvm::Value *size(Builder &B) const;
  llvm::Value *offsetInStruct(Builder &B) const;
  /// Whether the member, or one of the like arrays that follow it, ends \p Length bytes from its start.
  llvm::Value *endsRunAt(Builder &B, llvm::Value *Length) const;
  /// A struct scc_bound.
  llvm::Value *forRuntime(Builder &B) const;
};

class MemberBounds {
public:
  MemberBounds(llvm::Function &F, const PointerFlow &Flow, Cursors &Places);

  /// May add instructions, but no blocks.
  MemberBound of(llvm::Value *Pointer);

private:
  struct Slots {
    llvm::AllocaInst *Start, *Facts;
    /// The pointer that was stored, and the clock then. Null if nobody else can change the place.
    llvm::AllocaInst *Pointer, *Time;
  };

  MemberBound none() const;
  MemberBound receive(llvm::Argument &Parameter);
  MemberBound compute(llvm::Value *Pointer);
  MemberBound ofStep(llvm::GetElementPtrInst &Step);
  MemberBound ofLoad(llvm::LoadInst &Load);
  MemberBound choose(Builder &B, llvm::Value *Condition, MemberBound IfSo, MemberBound IfNot) const;
  const Slots &slotsFor(llvm::Value *Place);
  void keep(llvm::StoreInst &Store);

  llvm::Function &F;
  const PointerFlow &Flow;
  Cursors &Places;
  llvm::DenseMap<llvm::Value *, MemberBound> Known;
  std::map<llvm::Value *, Slots> Kept;
  /// Counts the times that somebody else may have stored a pointer in one of the places.
  llvm::AllocaInst *Clock = nullptr;
};

} // namespace scc

#endif
