// mark-uses: notes which values the source code depends on, before the optimiser invents uses of its own.
//
//   if (job->retries > 2)     gives     %retries = load i32, ptr ...
//                                       call void @scc.use.i32(i32 %retries, i32 SCC_DECIDES)
//
// A use is traced back through its expression to loads and calls. Copying a value is no use, and neither
// is masking it away. A pointer that is dereferenced needs no marker, since the optimiser adds no access.
#include "LibraryUses.h"
#include "Markers.h"
#include "Sources.h"
#include "support/Counter.h"
#include "support/Options.h"
#include "support/Pipeline.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/Passes/PassBuilder.h"

#include <scc/abi.h>

#define DEBUG_TYPE "mark-uses"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace scc;
using namespace scc::unwritten;

SCC_COUNTER(NumMarked, "Uses marked");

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

static void describeLoad(LoadInst &Load) {
  // With these the optimiser would take it for granted that the memory was written.
  Load.setMetadata(LLVMContext::MD_noundef, nullptr);
  Load.setMetadata(LLVMContext::MD_nonnull, nullptr);
  // A bool keeps its range until the end, so that copies of it stay plain copies.
  if (Load.getType()->isIntegerTy(8) && Load.hasOneUse() &&
      Load.user_back()->getName().starts_with("loadedv"))
    setFlagMetadata(Load, BoolMetadata);
  else
    Load.setMetadata(LLVMContext::MD_range, nullptr);
  setText(Load, MemberMetadata, memberAt(Load.getPointerOperand()));
}

namespace {

class UseMarker {
public:
  UseMarker(Instruction &User, unsigned Purpose, StringRef Callee = "")
      : User(User), Purpose(Purpose), Callee(Callee) {}

  void mark(Value *V) { mark(V, UINT64_MAX, &User, 0); }

private:
  /// \p Bits are those of \p V that matter.
  void mark(Value *V, uint64_t Bits, Instruction *Place, unsigned Depth);
  void markOperands(Instruction &I, uint64_t Bits, Instruction *Place, unsigned Depth);

  Instruction &User;
  unsigned Purpose;
  StringRef Callee;
};

} // namespace

void UseMarker::markOperands(Instruction &I, uint64_t Bits, Instruction *Place, unsigned Depth) {
  auto Mark = [&](Value *V, uint64_t Needed) { mark(V, Needed, Place, Depth + 1); };
  Value *Left = nullptr;
  uint64_t Number = 0;
  if (match(&I, m_c_And(m_Value(Left), m_ConstantInt(Number))))
    return Mark(Left, Bits & Number);
  if (match(&I, m_c_Or(m_Value(Left), m_ConstantInt(Number))))
    return Mark(Left, Bits & ~Number);
  if (match(&I, m_Shl(m_Value(Left), m_ConstantInt(Number))))
    return Mark(Left, Number < 64 ? Bits >> Number : 0);
  if (match(&I, m_LShr(m_Value(Left), m_ConstantInt(Number))))
    return Mark(Left, Number < 64 ? Bits << Number : 0);
  if (isa<TruncInst, ZExtInst>(I))
    return Mark(I.getOperand(0), Bits);
  // A mask or a factor that is only known at run time may leave nothing of the other operand.
  const bool TestsOneBit =
      match(&I, m_c_And(m_Value(), m_ZExtOrSExtOrSelf(m_Shl(m_One(), m_Value()))));
  const bool MayAbsorb =
      is_contained({Instruction::And, Instruction::Or, Instruction::Shl}, I.getOpcode()) ||
      match(&I, m_c_Mul(m_Value(), m_Zero()));
  if (I.getOpcode() == Instruction::Shl)
    Mark(I.getOperand(1), UINT64_MAX);
  if (MayAbsorb && !TestsOneBit)
    return;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, GetElementPtrInst>(I) ||
      (Call && Call->doesNotAccessMemory() && Call->getIntrinsicID() != Intrinsic::is_constant &&
       Call->getIntrinsicID() != Intrinsic::objectsize))
    for (Value *Operand : I.operands())
      Mark(Operand, I.getOpcode() == Instruction::Xor ? Bits : UINT64_MAX);
}

void UseMarker::mark(Value *V, uint64_t Bits, Instruction *Place, unsigned Depth) {
  constexpr unsigned MostDepth = 12;
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !isTracked(V->getType()) || isOurs(*I) || Depth > MostDepth)
    return;
  if (V->getType()->isIntegerTy())
    Bits &= maskTrailingOnes<uint64_t>(V->getType()->getIntegerBitWidth());
  if (!Bits)
    return;
  if (isa<LoadInst>(I) || (isa<CallBase>(I) && !isa<IntrinsicInst>(I))) {
    if (I == Place) // An invoke, whose result goes straight to a phi.
      return;
    Builder B(Place);
    // A branch has the line of its whole statement.
    B.SetCurrentDebugLocation(I->getDebugLoc() && Purpose == SCC_DECIDES ? I->getDebugLoc()
                                                                         : User.getDebugLoc());
    CallInst *Marker = createUse(B, V, Purpose);
    Marker->setMetadata(MemberMetadata, I->getMetadata(MemberMetadata));
    setText(*Marker, CalleeMetadata, Callee);
    ++NumMarked;
  } else if (auto *Merge = dyn_cast<PHINode>(I)) {
    // As from `a && b`, whose branch follows at once.
    if (Merge->getParent() == Place->getParent())
      for (auto [Choice, Block] : zip(Merge->incoming_values(), Merge->blocks()))
        if (Block->getSingleSuccessor())
          mark(Choice, Bits, Block->getTerminator(), Depth + 1);
  } else {
    markOperands(*I, Bits, Place, Depth);
  }
}

static void markIndices(Instruction &Access, Value *Address) {
  while (auto *Step = dyn_cast<GetElementPtrInst>(Address)) {
    for (Value *Index : Step->indices())
      UseMarker(Access, SCC_ADDRESSES).mark(Index);
    Address = Step->getPointerOperand();
  }
}

static void markUsesBy(Instruction &I) {
  const auto *Branch = dyn_cast<BranchInst>(&I);
  if ((Branch && Branch->isConditional()) || isa<SwitchInst, SelectInst>(I))
    UseMarker(I, SCC_DECIDES).mark(Branch ? Branch->getCondition() : I.getOperand(0));
  else if (Value *Address = getLoadStorePointerOperand(&I))
    markIndices(I, Address);
  else if (auto *Local = dyn_cast<AllocaInst>(&I))
    UseMarker(I, SCC_SIZES).mark(Local->getArraySize());
  else if (auto *Bulk = dyn_cast<MemIntrinsic>(&I))
    UseMarker(I, SCC_SIZES).mark(Bulk->getLength());
  else if (auto *Call = dyn_cast<CallBase>(&I))
    for (const ArgumentUse &Each : usesInLibrary(*Call))
      UseMarker(I, Each.Purpose, Each.Callee).mark(Each.Argument);
}

PreservedAnalyses MarkUsesPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  for (Function &F : make_filter_range(M, willBeChecked)) {
    const auto Body = to_vector(make_pointer_range(instructions(F)));
    for (Instruction *I : Body)
      if (auto *Load = dyn_cast<LoadInst>(I))
        describeLoad(*Load);
    if (F.hasFnAttribute(MayUseUnwrittenAttribute))
      continue;
    // This also keeps the two kinds of function from being inlined into each other.
    F.addFnAttr(Attribute::SanitizeMemory);
    for (Instruction *I : Body)
      if (!isOurs(*I))
        markUsesBy(*I);
  }
  return PreservedAnalyses::none();
}

namespace {

/// A marker keeps a local in memory if it is given its address, and a loop from being vectorised.
struct PruneUsesPass : PassInfoMixin<PruneUsesPass> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    if (!reportsUses(F))
      return PreservedAnalyses::all();
    const DominatorTree &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
    Dominators.updateDFSNumbers();
    DenseMap<const Value *, const BasicBlock *> LastUse;
    bool Changed = false;
    for (const DomTreeNode *Node : depth_first(Dominators.getRootNode())) {
      for (Instruction &I : make_early_inc_range(*Node->getBlock())) {
        if (!isUse(&I))
          continue;
        const BasicBlock *&Last = LastUse[I.getOperand(0)];
        if ((Last && Dominators.dominates(Last, I.getParent())) ||
            isSurelyWritten(I.getOperand(0))) {
          I.eraseFromParent();
          Changed = true;
        } else {
          Last = I.getParent();
        }
      }
    }
    return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
  }
};

} // namespace

void scc::registerPruneUses(PassBuilder &Pipeline) {
  Pipeline.registerPeepholeEPCallback([](FunctionPassManager &Passes, OptimizationLevel Level) {
    if (options::Uninitialized && Level != OptimizationLevel::O0)
      Passes.addPass(PruneUsesPass());
  });
  // Between inlining and the promotion of the locals whose addresses were passed.
  Pipeline.registerCGSCCOptimizerLateEPCallback(
      [](CGSCCPassManager &Passes, OptimizationLevel Level) {
        if (options::Uninitialized && Level != OptimizationLevel::O0)
          Passes.addPass(createCGSCCToFunctionPassAdaptor(PruneUsesPass()));
      });
}
