// fill-unwritten: gives new locals and blocks a value that says that they have none.
//
//   %p = call ptr @malloc(i64 %n)     is followed by    call void @__scc_begin_unwritten(ptr %p, i64 %n)
//   the start of a local's scope      is followed by    a store or a memset of garbage (Markers.h)
//
// It precedes the optimiser, which would turn their contents into undef.
#include "Markers.h"
#include "analysis/Bases.h"
#include "analysis/Objects.h"
#include "register/Locals.h"
#include "support/Counter.h"
#include "support/Pipeline.h"
#include "support/SignatureRewriter.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include <scc/abi.h>

#define DEBUG_TYPE "fill-unwritten"

using namespace llvm;
using namespace scc;
using namespace scc::unwritten;

SCC_COUNTER(NumLocals, "Locals filled");
SCC_COUNTER(NumBlocks, "Allocations filled");

static void fillLocalAt(Instruction *Place, const DebugLoc &Location, AllocaInst &Local) {
  const DataLayout &Layout = Local.getDataLayout();
  Builder B(Place);
  B.SetCurrentDebugLocation(Location);
  locateAtDeclaration(B, Local);
  Type *Contents = Local.getAllocatedType();
  const std::optional<TypeSize> Fixed = Local.getAllocationSize(Layout);
  Constant *Bound =
      createBound(*Local.getModule(), Local, Fixed ? Fixed->getFixedValue() : UINT64_MAX);
  if (isPlainVariable(&Local) && !Contents->isAggregateType()) {
    if (isTracked(Contents) && !Contents->isIntegerTy(1))
      B.CreateStore(
          B.CreateBitOrPointerCast(
              createGarbage(B, B.getIntNTy(Layout.getTypeSizeInBits(Contents)), Bound), Contents),
          &Local);
    return;
  }
  Value *Size = B.CreateMul(B.CreateZExtOrTrunc(Local.getArraySize(), B.getInt64Ty()),
                            B.getInt64(Layout.getTypeAllocSize(Contents)));
  B.CreateMemSet(&Local, createGarbage(B, B.getInt8Ty(), Bound), Size, Local.getAlign());
}

/// As a parameter's is.
static bool isSetAtOnce(const AllocaInst &Local) {
  return any_of(Local.users(), [&](const User *U) {
    return isa<StoreInst>(U) && isa<Argument>(U->getOperand(0)) &&
           U->getOperand(0)->getType() == Local.getAllocatedType();
  });
}

static void fillLocal(AllocaInst &Local, Instruction *Prologue) {
  if (isOurs(Local) || Local.getAddressSpace() != 0 || Local.isSwiftError() || isSetAtOnce(Local) ||
      Local.getMetadata(LLVMContext::MD_coro_outside_frame) || Local.getName() == "__promise")
    return;
  SmallVector<Instruction *> Places;
  for (User *U : Local.users())
    if (auto *Call = dyn_cast<IntrinsicInst>(U);
        Call && Call->getIntrinsicID() == Intrinsic::lifetime_start)
      Places.push_back(Call);
  for (Instruction *Start : Places)
    fillLocalAt(Start->getNextNode(), Start->getDebugLoc(), Local);
  if (Places.empty())
    fillLocalAt(Local.isStaticAlloca() ? Prologue : Local.getNextNode(), Local.getDebugLoc(),
                Local);
  ++NumLocals;
}

namespace {
/// Positions among an allocator's arguments.
struct Allocator {
  unsigned Size;
  std::optional<unsigned> Count = std::nullopt;
  bool Moves = false;
  bool StoresResult = false;
};
} // namespace

static std::optional<Allocator> allocatorCalledBy(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration())
    return std::nullopt;
  StringRef Name = Callee->getName();
  if (Name.consume_front("_Znwm") || Name.consume_front("_Znam")) {
    Name.consume_front("St11align_val_t");
    Name = Name.empty() || Name == "RKSt9nothrow_t" ? "malloc" : "";
  }
  const auto Found = StringSwitch<std::optional<Allocator>>(Name)
                         .Cases({"malloc", "valloc"}, Allocator{0})
                         .Cases({"aligned_alloc", "memalign"}, Allocator{1})
                         .Case("realloc", Allocator{1, std::nullopt, true})
                         .Case("reallocarray", Allocator{2, 1, true})
                         .Case("posix_memalign", Allocator{2, std::nullopt, false, true})
                         .Default(std::nullopt);
  // Old code declares these in all sorts of ways.
  const bool Fits =
      Found && Found->Size < Call.arg_size() && !Call.isMustTailCall() &&
      Call.getArgOperand(Found->Size)->getType()->isIntegerTy(64) &&
      (Found->StoresResult ? Call.getType()->isIntegerTy() : Call.getType()->isPointerTy());
  return Fits ? Found : std::nullopt;
}

static void fillBlock(CallBase &Call, const Allocator &Kind) {
  Builder B(&*insertionPointAfter(Call));
  B.SetCurrentDebugLocation(Call.getDebugLoc());
  Value *Size = Call.getArgOperand(Kind.Size);
  if (Kind.Count)
    Size = B.CreateMul(Size, B.CreateZExtOrTrunc(Call.getArgOperand(*Kind.Count), Size->getType()));
  Value *Block = &Call;
  if (Kind.StoresResult)
    Block = B.CreateSelect(B.CreateIsNull(&Call), B.CreateLoad(B.getPtrTy(), Call.getArgOperand(0)),
                           ConstantPointerNull::get(B.getPtrTy()));
  CallInst *Fill = nullptr;
  if (Kind.Moves) {
    Builder Before(&Call);
    Value *Old = Call.getArgOperand(0);
    Fill = callRuntime(B, runtime::__scc_grow_unwritten,
                       {Block, Size, Before.createAddress(Old),
                        callRuntime(Before, runtime::__scc_block_size, {Old})});
  } else {
    Fill = callRuntime(B, runtime::__scc_begin_unwritten, {Block, Size});
  }
  Fill->setMemoryEffects(MemoryEffects::inaccessibleOrArgMemOnly());
  ++NumBlocks;
}

PreservedAnalyses FillUnwrittenPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  for (Function &F : make_filter_range(M, willBeChecked)) {
    Instruction *Prologue = gatherStaticAllocas(F);
    for (Instruction *I : to_vector(make_pointer_range(instructions(F)))) {
      if (auto *Local = dyn_cast<AllocaInst>(I); Local && reportsUses(F))
        fillLocal(*Local, Prologue);
      else if (auto *Call = dyn_cast<CallBase>(I))
        if (const std::optional<Allocator> Kind = allocatorCalledBy(*Call))
          fillBlock(*Call, *Kind);
    }
  }
  return PreservedAnalyses::none();
}
