// Finds where an element is used as an object, in code that has not been optimised.
//
//   v[i] = 1;   v[i].size();   copy = v[i];   auto &e = v[i]; e.x++;          uses
//   &v[n];      (&v[0])[k];    memcpy(&v[0], from, 0);                        none
#ifndef SCC_PASSES_ELEMENTUSES_H
#define SCC_PASSES_ELEMENTUSES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstrTypes.h"

namespace scc {

struct ElementUse {
  llvm::Instruction *At;
  /// SCC_READ or SCC_WRITE.
  unsigned Use;
  /// If there is one, nothing is used unless this is above 0.
  llvm::Value *Length = nullptr;
};

struct ElementType {
  uint64_t Size;
  bool IsClass;
};

class ElementUses {
public:
  /// For an element of an array member. A pointer that is taken to it may go anywhere in the struct, and
  /// looks like a reference once it is in a variable. So neither is followed.
  llvm::SmallVector<ElementUse, 2> ofSubscript(llvm::Value &Element, ElementType Type);

  /// For a container's.
  llvm::SmallVector<ElementUse, 2> ofReference(llvm::Value &Element, ElementType Type,
                                               const llvm::DominatorTree &Dominators);

private:
  struct Search {
    ElementType Type;
    bool FollowsVariables;
    llvm::SmallVector<ElementUse, 2> Found = {};
    bool IsReturned = false;
  };
  /// What a function does with a reference parameter.
  struct Summary {
    bool AlwaysUses = false;
    bool Returns = false;
    unsigned Use = 0;
  };

  void visit(llvm::Value &Pointer, Search &S);
  void visitCall(llvm::CallBase &Call, unsigned Index, Search &S);
  void visitChoice(llvm::PHINode &Choice, const llvm::Use &Incoming, Search &S);
  Summary summarize(llvm::Argument &Parameter, bool IsClass);

  llvm::DenseMap<const llvm::Argument *, Summary> Summaries;
};

/// Leaves out the uses that always follow another. `v[i] += 1` reads first, and that is the access to name.
llvm::SmallVector<ElementUse, 2> keepFirst(llvm::ArrayRef<ElementUse> Uses,
                                           const llvm::DominatorTree &Dominators);

/// Whether \p Use is sure to follow \p Call, with no other call between.
bool followsAtOnce(const llvm::CallBase &Call, const llvm::Instruction &Use);

/// Whether \p Variable is a plain one that only one store sets, as a reference's is.
bool isSetOnce(const llvm::Value *Variable);

/// Goes by the mangled name.
bool isInStandardLibrary(const llvm::Function &F);

struct LibraryFunction {
  /// Such as "operator*" or "clear". It is empty for a function that is not the standard library's.
  std::string Name;
  bool IsConstructor = false;
};
LibraryFunction describeLibraryFunction(const llvm::Function *F);

} // namespace scc

#endif
