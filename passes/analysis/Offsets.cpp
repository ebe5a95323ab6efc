#include "Offsets.h"

#include "Bases.h"

#include "support/LlvmVersions.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace scc;

/// What may be added or multiplied without a thought for wrapping.
constexpr uint64_t Modest = uint64_t{1} << 47;

static uint64_t add(uint64_t A, uint64_t B) {
  if (A > Rising || B > Rising || (A > Modest && A != Rising) || (B > Modest && B != Rising))
    return Unbounded;
  return std::min(A + B, Rising);
}

static uint64_t multiply(uint64_t A, uint64_t B) {
  constexpr uint64_t LargestElement = 1 << 16;
  if (std::max(A, B) == Rising)
    return std::min(A, B) <= LargestElement ? Rising : Unbounded;
  const uint64_t Product = SaturatingMultiply(A, B);
  return Product <= Modest ? Product : Unbounded;
}

/// The largest that \p Operand can be, going by the branches that lead straight to its user.
static uint64_t largestAfterBranches(const Use &Operand) {
  constexpr unsigned MostBlocks = 4;
  if (!isa<Instruction>(Operand.getUser()) || !Operand->getType()->isIntegerTy() ||
      isa<Constant>(Operand))
    return Unbounded;
  ConstantRange Possible = ConstantRange::getFull(Operand->getType()->getIntegerBitWidth());
  const BasicBlock *Block = cast<Instruction>(Operand.getUser())->getParent();
  for (unsigned Steps = 0; Steps < MostBlocks && Block->getSinglePredecessor(); ++Steps) {
    const BasicBlock *Taken = std::exchange(Block, Block->getSinglePredecessor());
    const auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    const auto *Test =
        Branch && Branch->isConditional() ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
    const auto *Limit = Test ? dyn_cast<ConstantInt>(Test->getOperand(1)) : nullptr;
    // `samesign` takes the program to be correct, and lets the comparison be made either way.
    if (Limit && Test->getOperand(0) == Operand && !Test->hasPoisonGeneratingFlags())
      Possible = Possible.intersectWith(
          ConstantRange::makeExactICmpRegion(
              Branch->getSuccessor(0) == Taken ? Test->getPredicate() : Test->getInversePredicate(),
              Limit->getValue()),
          ConstantRange::Unsigned);
  }
  const uint64_t Largest = Possible.getUnsignedMax().getLimitedValue();
  return !Possible.isEmptySet() && Largest <= Modest ? Largest : Unbounded;
}

/// The largest element of the constant table that \p Load reads, as in `block[zigzag[i]]`.
static uint64_t largestInTable(const LoadInst &Load) {
  constexpr uint64_t MostElements = 1024;
  const auto *Table = dyn_cast<GlobalVariable>(getUnderlyingObject(Load.getPointerOperand()));
  if (!Table || !Table->isConstant() || !Table->hasDefinitiveInitializer() || Load.isVolatile() ||
      !Load.getType()->isIntegerTy())
    return Unbounded;
  const auto *Elements = dyn_cast<ConstantDataArray>(Table->getInitializer());
  if (!Elements || Elements->getElementType() != Load.getType() ||
      Elements->getNumElements() > MostElements)
    return Unbounded;
  // A load from between two elements could be anything.
  const auto Size = static_cast<int64_t>(Elements->getElementByteSize());
  const std::optional<Subscript> Place = asSubscript(Load.getOperand(0), Table);
  if (Size > 1 && (!Place || Place->Scale % Size || Place->Offset % Size))
    return Unbounded;
  uint64_t Largest = 0;
  for (const unsigned Index : seq<unsigned>(Elements->getNumElements()))
    Largest = std::max(Largest, Elements->getElementAsInteger(Index));
  return Largest;
}

namespace {

class ValueBounds {
public:
  /// Never above the largest value of the type.
  uint64_t largest(const Value *V) {
    const unsigned Bits = V->getType()->getScalarSizeInBits();
    const uint64_t OfType = Bits >= 64 ? Unbounded : maxUIntN(Bits);
    if (const auto *Constant = dyn_cast<ConstantInt>(V))
      return Constant->getValue().getLimitedValue();
    const auto *I = dyn_cast<Instruction>(V);
    if (!I || Budget == 0)
      return OfType;
    --Budget;
    return std::min(ofInstruction(*I), OfType);
  }

private:
  uint64_t ofMerge(const Instruction &Merge);
  uint64_t ofInstruction(const Instruction &I);

  SmallPtrSet<const Value *, 4> Assumed;
  unsigned Budget = 24;
};

} // namespace

/// A cycle is assumed to rise, and does if every way round it keeps that true.
uint64_t ValueBounds::ofMerge(const Instruction &Merge) {
  if (!Assumed.insert(&Merge).second)
    return Rising;
  uint64_t Largest = 0;
  for (const Value *Choice : choicesOf(const_cast<Instruction &>(Merge)))
    Largest = std::max(Largest, largest(Choice));
  Assumed.erase(&Merge);
  return Largest;
}

uint64_t ValueBounds::ofInstruction(const Instruction &I) {
  auto Operand = [&](unsigned Index) {
    return std::min(largest(I.getOperand(Index)), largestAfterBranches(I.getOperandUse(Index)));
  };
  auto NotNegative = [&](uint64_t Largest) {
    const unsigned Bits = I.getOperand(0)->getType()->getScalarSizeInBits();
    return Bits <= 64 && Largest <= static_cast<uint64_t>(maxIntN(Bits)) ? Largest : Unbounded;
  };
  const auto *Right = I.getNumOperands() == 2 ? dyn_cast<ConstantInt>(I.getOperand(1)) : nullptr;
  const uint64_t Amount = Right ? Right->getValue().getLimitedValue() : 0;
  // Doubling a counter each time round would wrap it at once.
  auto Scaled = [&](uint64_t A, uint64_t B) {
    return !Assumed.empty() && std::max(A, B) == Rising ? Unbounded : multiply(A, B);
  };
  switch (I.getOpcode()) {
  case Instruction::ZExt:
  case Instruction::Freeze:
  case Instruction::Trunc:
  case Instruction::UDiv:
    return Operand(0);
  case Instruction::SExt:
    return NotNegative(Operand(0));
  case Instruction::And:
    return std::min(Operand(0), Operand(1));
  case Instruction::Add:
  case Instruction::Or:
  case Instruction::Xor:
    return add(Operand(0), Operand(1));
  case Instruction::Mul:
    return Scaled(Operand(0), Operand(1));
  case Instruction::Shl:
    return Right && Amount < 48 ? Scaled(Operand(0), uint64_t{1} << Amount) : Unbounded;
  case Instruction::LShr:
  case Instruction::AShr: {
    const uint64_t Shifted =
        I.getOpcode() == Instruction::AShr ? NotNegative(Operand(0)) : Operand(0);
    const bool Keeps = Shifted == Rising || Amount >= 64 ||
                       (Shifted == Unbounded && I.getOpcode() == Instruction::AShr);
    return Keeps || I.getType()->getScalarSizeInBits() > 64 ? Shifted : Shifted >> Amount;
  }
  case Instruction::URem:
    return Amount ? Amount - 1 : Operand(1);
  case Instruction::PHI:
  case Instruction::Select:
    return ofMerge(I);
  case Instruction::Load:
    return largestInTable(cast<LoadInst>(I));
  default:
    break;
  }
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  const Intrinsic::ID Kind = Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
  if (Kind == Intrinsic::umin)
    return std::min(Operand(0), Operand(1));
  if (is_contained({Intrinsic::ctlz, Intrinsic::cttz, Intrinsic::ctpop}, Kind))
    return I.getType()->getScalarSizeInBits();
  return Unbounded;
}

uint64_t scc::largestValue(const Value *Integer) { return ValueBounds().largest(Integer); }

std::optional<IndexedAddress> scc::asIndexedAddress(Value *Address) {
  auto *Step = dyn_cast<GetElementPtrInst>(Address);
  ScaledIndices Indices;
  APInt Rest(64, 0);
  if (!Step || !Step->collectOffset(Step->getDataLayout(), 64, Indices, Rest) ||
      Indices.size() != 1 || !Rest.isZero())
    return std::nullopt;
  const auto &[Index, Scale] = Indices.front();
  if (!Index->getType()->isIntegerTy(64) || !Scale.isPowerOf2() || Scale.ugt(8))
    return std::nullopt;
  return IndexedAddress{Step->getPointerOperand(), Index, Scale.getSExtValue()};
}

std::optional<Subscript> scc::asSubscript(Value *Address, const Value *Base) {
  constexpr unsigned MostSteps = 4;
  constexpr unsigned MostBits = 24;
  ScaledIndices Indices;
  APInt Rest(64, 0);
  for (unsigned Steps = 0; Address != Base; ++Steps, Address = stepBack(Address)) {
    const auto *Step = dyn_cast<GetElementPtrInst>(Address);
    if (Steps == MostSteps || !Step || !stepBack(Address) ||
        !Step->collectOffset(Step->getDataLayout(), 64, Indices, Rest))
      return std::nullopt;
  }
  if (Indices.size() != 1 || !Rest.isSignedIntN(MostBits))
    return std::nullopt;
  const auto &[Index, Scale] = Indices.front();
  if (!Index->getType()->isIntegerTy(64) || Scale.isZero() || !Scale.isIntN(MostBits))
    return std::nullopt;
  return Subscript{Index, Scale.getSExtValue(), Rest.getSExtValue()};
}

static uint64_t largestStep(const GEPOperator &Step, const DataLayout &Layout) {
  uint64_t Largest = 0;
  const Use *Next = Step.idx_begin();
  for (auto Index = gep_type_begin(Step); Index != gep_type_end(Step); ++Index) {
    const Use &Operand = *Next++;
    if (StructType *Struct = Index.getStructTypeOrNull()) {
      Largest = add(Largest, Layout.getStructLayout(Struct)->getElementOffset(
                                 cast<ConstantInt>(Operand)->getZExtValue()));
      continue;
    }
    // A narrow index is sign-extended.
    const uint64_t Count = std::min(largestValue(Operand), largestAfterBranches(Operand));
    const unsigned Bits = std::min(Operand->getType()->getScalarSizeInBits(), 64U);
    if (Count > static_cast<uint64_t>(maxIntN(Bits)))
      return Unbounded;
    Largest =
        add(Largest, multiply(Count, Index.getSequentialElementStride(Layout).getKnownMinValue()));
  }
  return Largest;
}

/// What \p Base is whenever \p Choice is chosen. The two may be merged side by side.
static const Value *baseBeside(const Use &Choice, const Value *Base) {
  const auto *Merge = cast<Instruction>(Choice.getUser());
  const auto *Phi = dyn_cast<PHINode>(Base);
  if (Phi && isa<PHINode>(Merge) && Phi->getParent() == Merge->getParent())
    return Phi->getIncomingValueForBlock(cast<PHINode>(Merge)->getIncomingBlock(Choice));
  const auto *Select = dyn_cast<SelectInst>(Base);
  if (Select && isa<SelectInst>(Merge) && Select->getCondition() == Merge->getOperand(0))
    return Select->getOperand(Choice.getOperandNo());
  return Base;
}

uint64_t OffsetBounds::search(Value *Address, const Value *Base) {
  constexpr unsigned MostSteps = 512;
  if (Address == Base)
    return 0;
  if (const auto Found = Known.find({Address, Base}); Found != Known.end())
    return Found->second;
  if (!Visited.insert({Address, Base}).second)
    return Rising; // If it is not, the first visit will say so.
  if (Visited.size() > MostSteps)
    return Unbounded;
  if (Value *Before = stepBack(Address)) {
    const auto *Step = dyn_cast<GEPOperator>(Address);
    return add(Step ? largestStep(*Step, Layout) : 0, search(Before, Base));
  }
  if (!isa<PHINode, SelectInst>(Address))
    return Unbounded;
  auto *Merge = cast<Instruction>(Address);
  uint64_t Largest = 0;
  for (const Use &Choice : choicesOf(*Merge))
    if (Largest != Unbounded)
      Largest = std::max(Largest, search(Choice, baseBeside(Choice, Base)));
  return Largest;
}

uint64_t OffsetBounds::largestOffset(Value *Address, const Value *Base) {
  Visited.clear();
  const uint64_t Largest = search(Address, Base);
  if (Address != Base)
    Known[{Address, Base}] = Largest;
  return Largest;
}

bool OffsetBounds::staysWithin(Value *Anchor, uint64_t Reach, const Value *Base, uint64_t Size) {
  return SaturatingAdd(largestOffset(Anchor, Base), Reach) <= Size;
}

Value *OffsetBounds::anchorOf(Value *Address, const Value *Base, int64_t &Offset) const {
  // Bounded, since a long function may be one chain of increments.
  constexpr unsigned MostSteps = 16;
  constexpr unsigned MostBits = 40;
  for (unsigned Steps = 0; Steps < MostSteps && Address != Base && stepBack(Address); ++Steps) {
    const auto *Step = dyn_cast<GEPOperator>(Address);
    APInt Amount(64, 0);
    if (!Step || !Step->accumulateConstantOffset(Layout, Amount) || !Amount.isSignedIntN(MostBits))
      break;
    Offset += Amount.getSExtValue();
    Address = stepBack(Address);
  }
  return Address;
}
