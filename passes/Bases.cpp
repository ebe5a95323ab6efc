#include "Bases.h"

#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace scc;

BaseFinder::BaseFinder(Function &) {}

Value *BaseFinder::baseOf(Value *Pointer) {
  while (auto *Step = dyn_cast<GEPOperator>(Pointer))
    Pointer = Step->getPointerOperand();
  return Pointer;
}
