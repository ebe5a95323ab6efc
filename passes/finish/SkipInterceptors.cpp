// skip-interceptors: keeps a call that has been checked, or exempted, from being checked again by the
// interceptor that the executable defines for unchecked libraries.
//
//   call i64 @strlen(ptr %s)   becomes   %callee = load ptr, ptr @__scc_direct.strlen
//                                        call i64 %callee(ptr %s)
//
// The slot starts out as the address of `strlen`, so the linker still finds a project's own, and still
// applies --wrap. As the module starts, the runtime points the slot past an interceptor.
#include "libcalls/LibcIndex.h"
#include "support/Counter.h"
#include "support/Pipeline.h"
#include "support/Runtime.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include <scc/abi.h>

#define DEBUG_TYPE "skip-interceptors"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumDirect, "Calls that go past an interceptor");

static bool isIntercepted(const Function &F) {
  return F.isDeclarationForLinker() && libc::isIntercepted(F.getName());
}

static GlobalVariable *slotFor(Function &Callee) {
  Module &M = *Callee.getParent();
  const std::string Name = ("__scc_direct." + Callee.getName()).str();
  if (GlobalVariable *Known = M.getNamedGlobal(Name))
    return Known;
  auto *Slot = new GlobalVariable(M, Callee.getType(), /*isConstant=*/false,
                                  GlobalValue::LinkOnceAnyLinkage, &Callee, Name);
  Slot->setExternallyInitialized(true); // Or link-time optimisation would fold the load.
  Slot->setVisibility(GlobalValue::HiddenVisibility);
  Slot->setComdat(M.getOrInsertComdat(Name));
  Slot->setSection(SCC_DIRECT_CALLS_SECTION);
  Slot->setAlignment(Align(sizeof(void *)));
  exemptGlobal(*Slot);
  return Slot;
}

static void callThroughSlot(CallBase &Call, Function &Callee) {
  if (Call.doesNotThrow())
    Call.setDoesNotThrow();
  Call.setCalledOperand(Builder(&Call).CreateLoad(Callee.getType(), slotFor(Callee)));
  ++NumDirect;
}

/// Whether the code generator would make a call of \p I. A wrong guess only costs time.
static bool becomesCall(const MemIntrinsic &I, const TargetTransformInfo &Target) {
  const auto *Size = dyn_cast<ConstantInt>(I.getLength());
  const Function &F = *I.getFunction();
  if (is_contained({Intrinsic::memcpy_inline, Intrinsic::memset_inline}, I.getIntrinsicID()) ||
      I.getDestAddressSpace() != 0)
    return false;
  if (auto *Transfer = dyn_cast<MemTransferInst>(&I); Transfer && Transfer->getSourceAddressSpace())
    return false;
  if (!Size)
    return true;
  if (F.hasOptNone())
    return isa<MemSetInst>(I) || Size->getValue().ugt(32);
  const uint64_t MostStores = (F.hasOptSize() ? 4ULL : 8ULL) << (isa<MemSetInst>(I) ? 1 : 0);
  const uint64_t Bits = Target.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector);
  return Size->getValue().ugt(MostStores * std::max<uint64_t>(Bits, 64) / 8);
}

static void replaceIntrinsic(MemIntrinsic &I) {
  Builder B(&I);
  auto *Set = dyn_cast<MemSetInst>(&I);
  const StringRef Name = Set ? "memset" : isa<MemCpyInst>(I) ? "memcpy" : "memmove";
  FunctionCallee Library = I.getModule()->getOrInsertFunction(
      Name, B.getPtrTy(), B.getPtrTy(), Set ? B.getInt32Ty() : I.getArgOperand(1)->getType(),
      B.getInt64Ty());
  auto *Callee = dyn_cast<Function>(Library.getCallee());
  if (!Callee || !isIntercepted(*Callee))
    return;
  CallInst *Call = B.CreateCall(
      Library,
      {I.getRawDest(), Set ? B.CreateZExt(Set->getValue(), B.getInt32Ty()) : I.getArgOperand(1),
       B.CreateZExtOrTrunc(I.getLength(), B.getInt64Ty())});
  Call->setDoesNotThrow();
  Call->setTailCall(I.isTailCall());
  callThroughSlot(*Call, *Callee);
  I.eraseFromParent();
}

/// The code generator turns a short comparison into a few loads, which no call can beat.
static bool mayBeExpanded(const CallBase &Call, const Function &Callee) {
  if (Call.isNoBuiltin() || Call.getFunction()->hasOptNone() || Call.arg_size() != 3 ||
      (Callee.getName() != "memcmp" && Callee.getName() != "bcmp"))
    return false;
  const auto *Size = dyn_cast<ConstantInt>(Call.getArgOperand(2));
  return Size && Size->getValue().ule(Callee.getName() == "bcmp" ? 32 : 16);
}

PreservedAnalyses SkipInterceptorsPass::run(Module &M, ModuleAnalysisManager &Analyses) {
  auto &Functions = Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M) {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      auto *Call = dyn_cast<CallBase>(&I);
      auto *Callee = Call ? dyn_cast<Function>(Call->getCalledOperand()) : nullptr;
      if (auto *Intrinsic = dyn_cast<MemIntrinsic>(&I)) {
        if (becomesCall(*Intrinsic, Functions.getResult<TargetIRAnalysis>(F)))
          replaceIntrinsic(*Intrinsic);
      } else if (Callee && isIntercepted(*Callee) && !mayBeExpanded(*Call, *Callee)) {
        callThroughSlot(*Call, *Callee);
      }
    }
  }
  return PreservedAnalyses::none();
}
