#include "SelfRelative.h"

#include "analysis/Bases.h"
#include "support/Runtime.h"
#include "support/SignatureRewriter.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

#include <map>

using namespace llvm;
using namespace scc;

namespace {

/// A call that the search has followed into its callee, as it must for `(char *)this + offset()`.
struct Frame {
  CallBase *Call;
  const Frame *Caller;
};

struct Term {
  Value *V;
  /// Null in the function where the search began.
  const Frame *In;

  Term operand(unsigned Index) const { return {cast<User>(V)->getOperand(Index), In}; }
};

/// Sees through the variables and the accessors of unoptimised code.
class Matcher {
public:
  bool isSelfRelative(Instruction &Pointer);

private:
  using Test = function_ref<bool(Term)>;

  bool anySource(Term T, Test Holds);
  ArrayRef<Value *> valuesOf(Value *VariableOrFunction);
  bool areEqual(Term A, Term B);
  bool isStartOfHolder(Term Pointer, Term Word);
  bool isLoadedThrough(Term Offset, Term Pointer);
  bool isSelfRelativeSum(Term Sum);

  std::map<Value *, SmallVector<Value *, 1>> Values;
  unsigned Budget = 0;
};

} // namespace

/// All that is stored in a plain variable, or returned by a small function.
ArrayRef<Value *> Matcher::valuesOf(Value *VariableOrFunction) {
  constexpr size_t MostBlocks = 4;
  const auto [Entry, IsNew] = Values.try_emplace(VariableOrFunction);
  if (!IsNew)
    return Entry->second;
  if (auto *F = dyn_cast<Function>(VariableOrFunction); F && F->size() <= MostBlocks) {
    for (BasicBlock &Block : *F)
      if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
        append_range(Entry->second, Return->operand_values());
  } else if (isPlainVariable(VariableOrFunction)) {
    for (User *U : VariableOrFunction->users())
      if (auto *Store = dyn_cast<StoreInst>(U))
        Entry->second.push_back(Store->getValueOperand());
  }
  return Entry->second;
}

/// Whether \p Holds for \p T, or for anything that it may be a copy of.
bool Matcher::anySource(Term T, Test Holds) {
  if (Budget == 0)
    return false;
  --Budget;
  if (Holds(T))
    return true;
  auto AnyOf = [&](auto &&Sources, const Frame *In) {
    return any_of(Sources, [&](Value *Source) { return anySource({Source, In}, Holds); });
  };
  if (auto *Parameter = dyn_cast<Argument>(T.V))
    return T.In &&
           anySource({T.In->Call->getArgOperand(Parameter->getArgNo()), T.In->Caller}, Holds);
  if (auto *Load = dyn_cast<LoadInst>(T.V); Load && isa<AllocaInst>(Load->getPointerOperand()))
    return AnyOf(valuesOf(Load->getPointerOperand()), T.In);
  if (isa<PHINode, SelectInst>(T.V))
    return AnyOf(choicesOf(*cast<Instruction>(T.V)), T.In);
  auto *Call = dyn_cast<CallBase>(T.V);
  const Frame Inner{Call, T.In};
  return Call && Call->getCalledFunction() && AnyOf(valuesOf(Call->getCalledFunction()), &Inner);
}

/// Whether the two are spelled alike, as `s->header` is in `(char *)s->header + s->header->offset`.
bool Matcher::areEqual(Term A, Term B) {
  return anySource(A, [&](Term Left) {
    return anySource(B, [&](Term Right) {
      if (Left.V == Right.V && (Left.In == Right.In || isa<Constant>(Left.V)))
        return true;
      const auto *First = dyn_cast<Instruction>(Left.V);
      const auto *Second = dyn_cast<Instruction>(Right.V);
      return First && Second && !isa<AllocaInst, PHINode>(First) &&
             First->isSameOperationAs(Second) &&
             all_of(seq(First->getNumOperands()), [&](unsigned Index) {
               return areEqual(Left.operand(Index), Right.operand(Index));
             });
    });
  });
}

/// Clang folds `global.buffer` into `global` if the buffer comes first.
static bool isGlobalBuffer(const Value *Pointer) {
  const auto *Global = dyn_cast<GlobalVariable>(Pointer);
  for (Type *T = Global ? Global->getValueType() : nullptr; T && T->getNumContainedTypes();
       T = T->getContainedType(0))
    if (T->isArrayTy() && T->getArrayElementType()->isIntegerTy(8))
      return true;
  return false;
}

/// Whether \p Pointer is the address \p Word, or that of a struct or an array around the word.
bool Matcher::isStartOfHolder(Term Pointer, Term Word) {
  return areEqual(Pointer, Word) || anySource(Word, [&](Term Part) {
           return isa<GEPOperator>(Part.V) && !isGlobalBuffer(Part.operand(0).V) &&
                  isStartOfHolder(Pointer, Part.operand(0));
         });
}

/// Whether \p Offset is loaded through \p Pointer. It may be adjusted, or have tag bits cleared.
bool Matcher::isLoadedThrough(Term Offset, Term Pointer) {
  return anySource(Offset, [&](Term Source) {
    if (const auto *Load = dyn_cast<LoadInst>(Source.V))
      return valuesOf(Load->getOperand(0)).empty() && isStartOfHolder(Pointer, Source.operand(0));
    const auto *Operation = dyn_cast<BinaryOperator>(Source.V);
    if (!Operation)
      return false;
    const auto *Mask = dyn_cast<ConstantInt>(Operation->getOperand(1));
    return (is_contained({Instruction::Add, Instruction::Sub}, Operation->getOpcode()) ||
            (Operation->getOpcode() == Instruction::And && Mask && Mask->isNegative())) &&
           (isLoadedThrough(Source.operand(0), Pointer) ||
            isLoadedThrough(Source.operand(1), Pointer));
  });
}

bool Matcher::isSelfRelativeSum(Term Sum) {
  const auto *Step = dyn_cast<GetElementPtrInst>(Sum.V);
  if (!Step || !Step->getSourceElementType()->isIntegerTy(8) || Step->getNumIndices() != 1 ||
      !Step->getOperand(1)->getType()->isIntegerTy(64))
    return false;
  // In `(char *)s->offsets + s->offsets[i]` the array has decayed to its first element.
  Term Pointer = Sum.operand(0);
  if (const auto *Decay = dyn_cast<GetElementPtrInst>(Pointer.V);
      Decay && Decay->hasAllZeroIndices() && Decay->getSourceElementType()->isArrayTy() &&
      Decay->getResultElementType()->isIntegerTy(64))
    Pointer = Pointer.operand(0);
  return isLoadedThrough(Sum.operand(1), Pointer);
}

bool Matcher::isSelfRelative(Instruction &Pointer) {
  constexpr unsigned MostSteps = 400;
  Budget = MostSteps;
  return anySource({&Pointer, nullptr}, [&](Term Source) { return isSelfRelativeSum(Source); });
}

static bool addsVariable(const Instruction &I) {
  return isa<GetElementPtrInst>(I) && !cast<GetElementPtrInst>(I).hasAllConstantIndices();
}

/// A helper may make the sum, as in `add_bytes(header, header->offset)`.
static bool passesOffset(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && !Call->isMustTailCall() && any_of(Call->args(), [](const Value *Argument) {
           return Argument->getType()->isIntegerTy(64) && !isa<Constant>(Argument);
         });
}

static void detach(Instruction &Pointer) {
  dropWrapFlags(&Pointer);
  auto *Call = dyn_cast<CallBase>(&Pointer);
  Builder B(Call ? &*insertionPointAfter(*Call) : Pointer.getNextNode());
  Value *Copy = B.createOpaqueCopy(&Pointer);
  Pointer.replaceUsesWithIf(Copy, [&](const Use &U) { return U.getUser() != Copy; });
}

static unsigned detachAmong(Module &M, function_ref<bool(const Instruction &)> IsCandidate) {
  SmallVector<Instruction *> Found;
  Matcher Search;
  for (Function &F : M)
    if (isOpen(F) && !isExempt(F))
      for (Instruction &I : instructions(F))
        if (I.getType() == PointerType::getUnqual(M.getContext()) && !isOurs(I) && IsCandidate(I) &&
            Search.isSelfRelative(I))
          Found.push_back(&I);
  for (Instruction *Pointer : Found)
    detach(*Pointer);
  return Found.size();
}

unsigned scc::detachSelfRelativePointers(Module &M) {
  // Sums first, so that a call of `bytes()` is not found as well as the sum inside it.
  const unsigned Sums = detachAmong(M, addsVariable);
  return Sums + detachAmong(M, passesOffset);
}
