// check-libc-calls: checks what a library call reads and writes, each pointer against its base.
//
//   call ptr @strcpy(ptr %to, ptr %from)
// becomes
//   call void @__scc_libc_copy(ptr @"strcpy", ptr %to.base, ptr %to, ptr %from.base, ptr %from, ...)
//   call ptr @strcpy(ptr %to, ptr %from)
//
// LibcTable.def says which function needs which checks. The program still calls the function itself:
// if the runtime made the call, a project's own `getline` would not be pulled out of its archive.
#include "CxxCalls.h"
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

namespace {

struct LibraryCall {
  CallBase *Call;
  libc::Match Found;
  /// One for each argument. A base may be the result of another call that gets a wrapper.
  SmallVector<WeakTrackingVH, 4> Bases;
};

} // namespace

static void checkDirectCall(LibraryCall &Each) {
  CallBase &Call = *Each.Call;
  auto BaseOf = [&](Builder &B, Value *Pointer) -> Value * {
    Value *Base = Each.Bases[find(Call.args(), Pointer)->getOperandNo()];
    const std::optional<KnownObject> Object = knownObject(Base, Call.getDataLayout());
    if (Object && !Object->Registered)
      return createBoundedBase(B, Base, createBound(*Call.getModule(), *Base, Object->Size));
    return Object && Base != Pointer ? createInnerBase(B, Base, Object->Size) : Base;
  };
  NumChecks += Each.Found.Checks.size();
  CallBase &Left = checkCall(Call, Each.Found, BaseOf);
  if (Each.Found.IsPrimitive) // What it is given does not escape.
    setFlagMetadata(Left, NoEscapeMetadata);
}

/// Whether the call has the shape of a function in runtime/calls/indirect.c.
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

  Arguments.push_back(Call.arg_size() > 2 ? Call.getArgOperand(2) : B.getInt64(0));
  CallInst *Direct = callEntryPoint(Path.cold(), runtime::__scc_libc_indirect, Arguments);
  PHINode *Callee = Builder(&Call).CreatePHI(Direct->getType(), 2);
  Callee->addIncoming(Direct, Direct->getParent());
  Callee->addIncoming(Call.getCalledOperand(), Direct->getParent()->getSinglePredecessor());
  Call.setCalledOperand(Callee);
  ++NumIndirect;
}

static void checkFunction(Function &F) {
  EliminateUnreachableBlocks(F); // BaseFinder would, after their calls have been collected.
  std::vector<LibraryCall> Direct;
  SmallVector<CallBase *> Indirect;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || isOurs(I))
      continue;
    if (std::optional<libc::Match> Found = libc::findMatch(*Call)) {
      dropNeedlessChecks(*Call, *Found);
      if (!Found->Checks.empty() || Found->IsPrimitive)
        Direct.push_back({Call, std::move(*Found), {}});
    } else if (mayCallStringFunction(*Call)) {
      Indirect.push_back(Call);
    }
  }
  if (Direct.empty() && Indirect.empty())
    return;
  gatherStaticAllocas(F);
  BaseFinder Bases(F);
  for (CallBase *Call : reverse(Indirect))
    checkIndirectCall(*Call, Bases);
  for (LibraryCall &Each : Direct)
    for (Value *Argument : Each.Call->args())
      Each.Bases.emplace_back(Argument->getType()->isPointerTy() ? Bases.baseOf(Argument)
                                                                 : nullptr);
  for (LibraryCall &Each : reverse(Direct))
    checkDirectCall(Each);
}

PreservedAnalyses CheckLibcCallsPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  libc::noteCheckedFunctions(M);
  for (Function &F : make_filter_range(M, isChecked))
    checkFunction(F);
  return PreservedAnalyses::none();
}
