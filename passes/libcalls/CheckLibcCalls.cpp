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
#include "IndirectCalls.h"
#include "LibcCall.h"
#include "Unwritten.h"
#include "analysis/Bases.h"
#include "analysis/Objects.h"
#include "support/Counter.h"
#include "support/Options.h"
#include "support/Pipeline.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#define DEBUG_TYPE "check-libc-calls"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumChecks, "Checks around library calls");
SCC_COUNTER(NumIndirect, "Calls through a pointer that may lead to a library function");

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

static void checkIndirectCall(const LibraryCall &Each) {
  SmallVector<Value *, 4> Bases;
  for (Value *Base : Each.Bases)
    if (Base)
      Bases.push_back(Base);
  libc::IndirectCalls::check(*Each.Call, Bases);
  ++NumIndirect;
}

static void checkFunction(Function &F, const libc::IndirectCalls &Pointers) {
  EliminateUnreachableBlocks(F); // BaseFinder would, after their calls have been collected.
  std::vector<LibraryCall> Direct;
  std::vector<LibraryCall> Indirect;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || isOurs(I))
      continue;
    if (std::optional<libc::Match> Found = libc::findMatch(*Call)) {
      if (!isChecked(F)) { // Exempt from all but the check of its values.
        Found->Checks.clear();
        Found->Replacements.clear();
      }
      if (options::Uninitialized)
        addTrackers(*Call, *Found, reportsValues(F));
      dropNeedlessChecks(*Call, *Found);
      if (!Found->Checks.empty() || Found->IsPrimitive)
        Direct.push_back({Call, std::move(*Found), {}});
    } else if (isChecked(F) && Pointers.mayLeadToLibrary(*Call)) {
      Indirect.push_back({Call, {}, {}});
    }
  }
  if (Direct.empty() && Indirect.empty())
    return;
  gatherStaticAllocas(F);
  BaseFinder Bases(F);
  for (LibraryCall &Each : concat<LibraryCall>(Direct, Indirect))
    for (Value *Argument : Each.Call->args())
      Each.Bases.emplace_back(Argument->getType()->isPointerTy() ? Bases.baseOf(Argument)
                                                                 : nullptr);
  for (const LibraryCall &Each : reverse(Indirect))
    checkIndirectCall(Each);
  for (LibraryCall &Each : reverse(Direct))
    checkDirectCall(Each);
}

PreservedAnalyses CheckLibcCallsPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  libc::noteCheckedFunctions(M);
  const libc::IndirectCalls Pointers(M);
  for (Function &F : M)
    if (isChecked(F) || followsValues(F))
      checkFunction(F, Pointers);
  return PreservedAnalyses::none();
}
