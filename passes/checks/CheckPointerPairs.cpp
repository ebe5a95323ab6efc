// check-pointer-pairs: for -fsanitize=pointer-compare and pointer-subtract, has the runtime test that two
// pointers are in one object. It runs before the optimiser, which compares unrelated pointers itself.
//
//   %less = icmp ult ptr %a, %b   gets   call void @__scc_check_pointer_pair(ptr %a, ptr %b)
#include "support/Options.h"
#include "support/Pipeline.h"
#include "support/Runtime.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace scc;

static void checkPair(Instruction &I) {
  const auto *Comparison = dyn_cast<ICmpInst>(&I);
  const bool IsWanted = Comparison ? options::PointerCompare && Comparison->isRelational()
                                   : options::PointerSubtract && I.getOpcode() == Instruction::Sub;
  if (!IsWanted || isOurs(I))
    return;
  std::array<Value *, 2> Pair{I.getOperand(0), I.getOperand(1)};
  for (Value *&Each : Pair) {
    if (auto *Address = dyn_cast<PtrToIntOperator>(Each))
      Each = Address->getPointerOperand();
    if (Each->getType() != PointerType::getUnqual(I.getContext()))
      return;
  }
  Builder B(&I);
  callRuntime(B, runtime::__scc_check_pointer_pair, {Pair[0], Pair[1]});
}

PreservedAnalyses CheckPointerPairsPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  for (Function &F : make_filter_range(M, willBeChecked))
    for_each(instructions(F), checkPair);
  return PreservedAnalyses::none();
}
