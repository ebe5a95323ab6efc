// check-libc-calls: checks what a library call reads and writes, each pointer against its base.
//
//   call ptr @strcpy(ptr %to, ptr %from)
// becomes
//   call void @__scc_libc_copy(ptr @"strcpy", ptr %to.base, ptr %to, ptr %from.base, ptr %from, ...)
//   call ptr @strcpy(ptr %to, ptr %from)
//
// The call itself stays: redirecting it would stop a project's own `getline` from being pulled out
// of its archive.
#include "LibcCall.h"
#include "analysis/Bases.h"
#include "analysis/Objects.h"
#include "support/ColdPath.h"
#include "support/Counter.h"
#include "support/Pipeline.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#define DEBUG_TYPE "check-libc-calls"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumChecks, "Checks around library calls");
SCC_COUNTER(NumIndirect, "Calls through a pointer that may lead to a mem or str function");

static void checkDirectCall(CallBase &Call, const libc::Match &Found, BaseFinder &Bases) {
  auto BaseOf = [&](Builder &B, Value *Pointer) -> Value * {
    Value *Base = Bases.baseOf(Pointer);
    const std::optional<KnownObject> Object = knownObject(Base, Call.getDataLayout());
    if (Object && !Object->Registered)
      return createBoundedBase(B, Base, createBound(*Call.getModule(), *Base, Object->Size));
    return Object && Base != Pointer ? createInnerBase(B, Base, Object->Size) : Base;
  };
  NumChecks += checkLibcCall(Call, Found, BaseOf);
  if (Found.Entry->IsPrimitive) // What it is given does not escape.
    Call.setMetadata(HandledMetadata, MDNode::get(Call.getContext(), {}));
}

/// Whether the call has the shape of a function in runtime/libc/indirect.c.
static bool mayCallStringFunction(const CallBase &Call) {
  if (!Call.isIndirectCall() || Call.getFunctionType()->isVarArg() || Call.arg_size() == 0)
    return false;
  // Those are no C++ methods, whose `this` is known to be dereferenceable.
  if (Call.getParamDereferenceableBytes(0))
    return false;
  std::string Shape;
  for (const Type *T : Call.getFunctionType()->subtypes())
    Shape += T == PointerType::getUnqual(Call.getContext()) ? 'p'
             : T->isIntegerTy(32)                           ? 'i'
             : T->isIntegerTy(64)                           ? 'l'
                                                            : '?';
  return is_contained(
      {"pppl", "ppil", "ippl", "ppp", "ipp", "lpp", "lp", "lpl", "pp", "ppl", "ppi"},
      StringRef(Shape));
}

static void checkIndirectCall(CallBase &Call, BaseFinder &Bases) {
  Builder Early(&Call);
  SmallVector<Value *> Arguments{Call.getCalledOperand()};
  for (unsigned Index = 0; Index < 2; ++Index) {
    Value *Argument = Index < Call.arg_size() ? Call.getArgOperand(Index) : Early.getInt64(0);
    append_range(Arguments,
                 std::array{Argument->getType()->isPointerTy() ? Bases.baseOf(Argument) : Argument,
                            Argument});
  }

  ColdPath Path(&Call);
  Builder &B = Path.hot();
  auto *Span = cast<GlobalVariable>(
      Call.getModule()->getOrInsertGlobal("__scc_libc_span", ArrayType::get(B.getInt64Ty(), 2)));
  Span->setVisibility(GlobalValue::HiddenVisibility);
  Value *Offset =
      B.CreateSub(B.createAddress(Call.getCalledOperand()), B.CreateLoad(B.getInt64Ty(), Span));
  Path.enterIf(B.CreateICmpULT(
      Offset, B.CreateLoad(B.getInt64Ty(), B.CreateConstGEP1_64(B.getInt64Ty(), Span, 1))));

  for (Value *&Argument : Arguments)
    if (!Argument->getType()->isPointerTy())
      Argument = Path.cold().CreateIntToPtr(Argument, B.getPtrTy());
  Arguments.push_back(Call.arg_size() > 2 ? Call.getArgOperand(2) : B.getInt64(0));
  markAsHarmless(callRuntime(Path.cold(), "__scc_libc_indirect", Arguments));
  ++NumIndirect;
}

PreservedAnalyses CheckLibcCallsPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  for (Function &F : make_filter_range(M, isChecked)) {
    EliminateUnreachableBlocks(F); // BaseFinder would, after their calls have been collected.
    // An indirect call has no row.
    SmallVector<std::pair<CallBase *, std::optional<libc::Match>>, 0> Calls;
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || isOurs(I))
        continue;
      if (std::optional<libc::Match> Found = libc::findRow(*Call);
          Found || mayCallStringFunction(*Call))
        Calls.emplace_back(Call, std::move(Found));
    }
    if (Calls.empty())
      continue;
    gatherStaticAllocas(F);
    BaseFinder Bases(F);
    for (auto &[Call, Found] : reverse(Calls)) {
      if (Found)
        checkDirectCall(*Call, *Found, Bases);
      else
        checkIndirectCall(*Call, Bases);
    }
  }
  return PreservedAnalyses::none();
}
