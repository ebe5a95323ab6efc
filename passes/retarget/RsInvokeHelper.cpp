// rs-invoke-helper: lets the RenderScript runtime complete each object that an exported function is
// about to be given.
//
//   define void @.helper_f(ptr %arguments) {
//     %a = getelementptr %struct.f, ptr %arguments, i32 0, i32 1
//     call void @_Z11rsSetObjectP13rs_allocationS_(ptr %a, ptr %a)      ; inserted
//     call void @f(i32 %n, ptr %a)
#include "RenderScript.h"
#include "support/Counter.h"
#include "support/LlvmVersions.h"
#include "support/Pipeline.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

#define DEBUG_TYPE "rs-invoke-helper"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumObjects, "Objects completed before an exported function");

constexpr StringLiteral HelperPrefix = ".helper_";

/// The optimiser drops the GEP of the first field, and then only other uses tell its type.
static StringRef objectAtStart(const Argument &Pointer) {
  for (const User *U : Pointer.users()) {
    const auto *Step = dyn_cast<GEPOperator>(U);
    Type *T = Step ? Step->getSourceElementType() : nullptr;
    if (T && T->isStructTy() && rs::objectName(T).empty() && T->getStructNumElements() > 0)
      T = T->getStructElementType(0);
    if (const StringRef Name = rs::objectName(T); !Name.empty())
      return Name;
  }
  return "";
}

static StringRef objectPassed(const CallBase &Call, unsigned Index) {
  const Value *Field = Call.getArgOperand(Index);
  const Argument *Packed = Call.getFunction()->getArg(0);
  if (!Field->getType()->isPointerTy() ||
      Field->stripInBoundsConstantOffsets()->stripPointerCasts() != Packed) {
    const auto *Step = dyn_cast<GEPOperator>(Field);
    if (!Step || Step->getPointerOperand()->stripPointerCasts() != Packed)
      return "";
  }
  if (const StringRef Name = rs::objectName(rs::pointeeOf(Field)); !Name.empty())
    return Name;
  if (const StringRef Name = Field->stripPointerCasts() == Packed ? objectAtStart(*Packed) : "";
      !Name.empty())
    return Name;
  const Function *Callee = Call.getCalledFunction();
  if (const auto Parameters = rs::sourceParameters(*Callee);
      Parameters && Index < Parameters->size())
    return rs::isObjectName((*Parameters)[Index])
               ? rs::objectName(rs::objectType(Call.getContext(), (*Parameters)[Index]))
               : "";
  return Callee->isDeclaration() || Index >= Callee->arg_size()
             ? ""
             : objectAtStart(*Callee->getArg(Index));
}

static bool callsExportedFunction(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  const StringRef Wanted = Call.getFunction()->getName().drop_front(HelperPrefix.size());
  return Callee && (Callee->getName() == Wanted ||
                    Callee->getName().starts_with(("_Z" + Twine(Wanted.size()) + Wanted).str()));
}

static bool completeObjects(CallBase &Call) {
  IRBuilder<> B(&Call);
  bool Changed = false;
  for (const Use &Field : Call.args()) {
    const StringRef Name = objectPassed(Call, Field.getOperandNo());
    if (Name.empty())
      continue;
    const FunctionCallee SetObject = Call.getModule()->getOrInsertFunction(
        ("_Z11rsSetObjectP" + Twine(Name.size()) + Name + "S_").str(), B.getVoidTy(), B.getPtrTy(),
        B.getPtrTy());
    B.CreateCall(SetObject, {Field.get(), Field.get()});
    Changed = true;
    ++NumObjects;
  }
  return Changed;
}

PreservedAnalyses RsInvokeHelperPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  bool Changed = false;
  for (Function &Helper : M) {
    if (!Helper.getName().starts_with(HelperPrefix) || Helper.arg_size() != 1)
      continue;
    for (Instruction &I : instructions(Helper)) {
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && callsExportedFunction(*Call) && completeObjects(*Call)) {
        // The helper now writes through its parameter, and calls the unknown.
        Helper.removeFnAttr(Attribute::Memory);
        for (auto Kind : {Attribute::ReadOnly, Attribute::ReadNone, CapturesAttribute})
          Helper.removeParamAttr(0, Kind);
        Changed = true;
      }
    }
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
