// reg-byval-args: registers each by-value argument whose address escapes. The caller's copy has no
// gap, so the function works on a copy of its own.
//
//   define void @f(ptr byval(%S) %s) {
//     %s.room = alloca [N x i8], align 32
//     call void @__scc_begin_local(i64 %tag, ptr %s.copy, i64 SIZE)
//     call void @llvm.memcpy(ptr %s.copy, ptr %s, ...)
//     ...
//     call void @__scc_end_local(ptr %s.copy)   ; on every way out
#include "DetachedFrame.h"
#include "Locals.h"
#include "analysis/Objects.h"
#include "support/AsmRegisters.h"
#include "support/Counter.h"
#include "support/Pipeline.h"

#include "llvm/IR/Module.h"

#include <scc/abi.h>

#define DEBUG_TYPE "reg-byval-args"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumRegistered, "By-value arguments registered");

static void registerArgument(Argument &Parameter, const LocalUses &Uses) {
  Function &F = *Parameter.getParent();
  const uint64_t Size = Parameter.getPassPointeeByValueCopySize(F.getDataLayout());
  const Align Alignment = Parameter.getParamAlign().valueOrOne();
  const uint64_t Margin = marginFor(Alignment);
  const std::string Name = sourceName(Parameter);

  Builder B(gatherStaticAllocas(F));
  locateAtDeclaration(B, Parameter);
  const bool MayRealign = !asmNeedsFrameRegisters(F);
  DetachedFrame Frame(F);
  Frame.add(Parameter, Uses, Size, Alignment);
  Frame.acquire(B, MayRealign);
  Instruction *Copy = nullptr;
  if (Frame.holds(Parameter)) {
    Copy = Frame.relocate(B, Parameter);
  } else {
    AllocaInst *Slot =
        B.createSlot(ArrayType::get(B.getInt8Ty(), Margin + scc_padded_size(Size)), Name + ".room");
    Copy = cast<Instruction>(
        B.CreatePtrAdd(alignRoom(B, *Slot, Align(Margin), MayRealign), B.getInt64(Margin)));
  }
  Copy->setName(Name + ".copy");
  noteLocalStart(*Copy, Size);
  Parameter.replaceAllUsesWith(Copy);
  callRuntime(B, runtime::__scc_begin_local, {createTag(B, Name, Size), Copy, B.getInt64(Size)});
  setFlagMetadata(*B.CreateMemCpy(Copy, Align(Margin), &Parameter, Alignment, Size),
                  CarriesValuesMetadata);

  // `tail` promises that the callee sees no alloca, and may have been given the argument.
  for (User *U : Copy->users())
    if (auto *Call = dyn_cast<CallInst>(U); Call && !Call->isMustTailCall())
      Call->setTailCall(false);
  for (Instruction *Exit : findExits(F)) {
    B.SetInsertPoint(Exit);
    noteEnding(*callRuntime(B, runtime::__scc_end_local, {Copy}));
    Frame.release(B);
  }
  ++NumRegistered;
}

PreservedAnalyses RegByvalArgsPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  bool Changed = false;
  for (Function &F : make_filter_range(M, isChecked)) {
    if (F.isPresplitCoroutine())
      continue;
    for (Argument &Parameter : F.args()) {
      if (Parameter.hasByValAttr() && findUses(Parameter).needsRegistering() &&
          !(isAsmMemoryOperand(Parameter) && asmNeedsFrameRegisters(F))) {
        registerArgument(Parameter, findUses(Parameter));
        Changed = true;
      }
    }
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
