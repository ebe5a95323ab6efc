// keep-unwritten: chooses the functions that follow values, and keeps the optimiser from giving
// unwritten ones a value. It would turn `phi(undef, 5)` into 5, and the error would be gone.
//
//   %port = alloca i32   gets   %none = call i32 @scc.unwritten.i32(ptr @scc.variable)
//                               store i32 %none, ptr %port
#include "Marks.h"
#include "support/Options.h"
#include "support/Pipeline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueSymbolTable.h"

using namespace llvm;
using namespace scc;

/// As in "job.retries". Clang names a member's address after it, and numbers any repeats.
static std::string memberAt(const Value *Address) {
  const auto *Step = dyn_cast<GetElementPtrInst>(Address);
  if (Step && Step->getSourceElementType()->isArrayTy())
    return memberAt(Step->getPointerOperand());
  const auto *Owner = Step ? dyn_cast<StructType>(Step->getSourceElementType()) : nullptr;
  if (!Owner || !Owner->hasName() || Step->getNumIndices() != 2 || !Step->hasName() ||
      Step->getName().contains('.'))
    return "";
  StringRef Name = Step->getName();
  const ValueSymbolTable &Names = *Step->getFunction()->getValueSymbolTable();
  for (StringRef Stem = Name; Stem.size() > 1 && isDigit(Stem.back());)
    if (Stem = Stem.drop_back(); Names.lookup(Stem))
      Name = Stem;
  return (Owner->getName().split('.').second.split('.').first + "." + Name).str();
}

namespace {
struct Scalar {
  Type *Of;
  uint64_t Offset;
};
} // namespace

/// False if there are so many that the local is likely to stay in memory.
static bool listScalars(Type *T, uint64_t Offset, const DataLayout &Layout,
                        SmallVectorImpl<Scalar> &Found) {
  constexpr size_t MostScalars = 16;
  if (auto *Struct = dyn_cast<StructType>(T)) {
    return all_of(seq(Struct->getNumElements()), [&](unsigned Index) {
      Type *Member = Struct->getElementType(Index);
      // Clang spells padding out as bytes at the end of a packed struct.
      const bool IsPadding = Struct->isPacked() && Index + 1 == Struct->getNumElements() &&
                             Member->isArrayTy() && Member->getArrayElementType()->isIntegerTy(8);
      return IsPadding ||
             listScalars(Member, Offset + Layout.getStructLayout(Struct)->getElementOffset(Index),
                         Layout, Found);
    });
  }
  if (auto *Array = dyn_cast<ArrayType>(T)) {
    Type *Element = Array->getElementType();
    return Array->getNumElements() <= MostScalars &&
           all_of(seq(Array->getNumElements()), [&](uint64_t Index) {
             return listScalars(Element, Offset + (Index * Layout.getTypeAllocSize(Element)),
                                Layout, Found);
           });
  }
  Found.push_back({T, Offset});
  return Found.size() <= MostScalars;
}

/// Leaves out parameters and clang's own bookkeeping, and what goes to another file and so stays in memory.
static bool mayBecomeUndef(const AllocaInst &Local) {
  const StringRef Name = Local.getName();
  if (!Local.isStaticAlloca() || Local.isArrayAllocation() || isOurs(Local) ||
      Name.contains(".addr") || Name.contains(".slot") || Name.starts_with("cleanup.") ||
      Name.starts_with("cond-cleanup."))
    return false;
  // An empty class is one byte that nothing writes.
  Type *T = Local.getAllocatedType();
  if (T->isStructTy() && Local.getDataLayout().getTypeAllocSize(T) == 1)
    return false;
  return none_of(Local.users(), [](const User *U) {
    const Function *Callee = isa<CallBase>(U) ? cast<CallBase>(U)->getCalledFunction() : nullptr;
    return Callee && Callee->isDeclaration() && !Callee->isIntrinsic();
  });
}

static void startUnwritten(AllocaInst &Local, Instruction *Prologue) {
  SmallVector<Scalar> Scalars;
  if (!listScalars(Local.getAllocatedType(), 0, Local.getDataLayout(), Scalars))
    return;
  SmallVector<Instruction *> Places = scopeStartsOf(Local);
  if (Places.empty())
    Places.push_back(Prologue);
  DenseMap<uint64_t, std::string> Members;
  for (User *U : Local.users())
    if (APInt Offset(64, 0);
        isa<GetElementPtrInst>(U) &&
        cast<GetElementPtrInst>(U)->accumulateConstantOffset(Local.getDataLayout(), Offset) &&
        Offset.isNonNegative())
      Members[Offset.getZExtValue()] = memberAt(U);
  for (const Scalar &Each : Scalars) {
    Constant *Description = describeVariable(Local, Each.Offset, Members.lookup(Each.Offset));
    for (Instruction *Place : Places) {
      IRBuilder<> B(Place);
      B.CreateAlignedStore(createUnwritten(B, Each.Of, Description),
                           B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), &Local, Each.Offset),
                           commonAlignment(Local.getAlign(), Each.Offset));
    }
  }
}

static void keepUnwritten(Function &F) {
  SmallVector<AllocaInst *> Locals;
  for (Instruction *I : to_vector(make_pointer_range(instructions(F)))) {
    if (auto *Load = dyn_cast<LoadInst>(I))
      setText(*Load, MemberMetadata, memberAt(Load->getPointerOperand()));
    else if (auto *Call = dyn_cast<CallBase>(I))
      markBlock(*Call);
    else if (auto *Local = dyn_cast<AllocaInst>(I); Local && mayBecomeUndef(*Local))
      Locals.push_back(Local);
  }
  if (F.hasOptNone() || !reportsValues(F))
    return;
  Instruction *Prologue = gatherStaticAllocas(F);
  for (AllocaInst *Local : Locals)
    startUnwritten(*Local, Prologue);
}

PreservedAnalyses KeepUnwrittenPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  // Clang's own run of LLVM's pass then stays out.
  if (!M.getModuleFlag("nosanitize_memory"))
    M.addModuleFlag(Module::Override, "nosanitize_memory", 1);
  SmallPtrSet<const Function *, 2> Resolvers;
  for (const GlobalIFunc &IFunc : M.ifuncs())
    Resolvers.insert(IFunc.getResolverFunction());
  for (Function &F : make_filter_range(M, isOpen)) {
    // A function that is only exempt from the other checks has sanitize_memory from clang.
    const bool MayUseUnwritten = F.hasFnAttribute(MayUseUnwrittenAttribute);
    const bool Follows =
        !Resolvers.contains(&F) &&
        (!isExempt(F) || (!options::Freestanding && (reportsValues(F) || MayUseUnwritten)));
    if (Follows && !MayUseUnwritten)
      F.addFnAttr(Attribute::SanitizeMemory);
    else
      F.removeFnAttr(Attribute::SanitizeMemory);
    if (Follows) {
      F.addFnAttr(FollowsValuesAttribute);
      keepUnwritten(F);
    }
  }
  return PreservedAnalyses::none();
}
