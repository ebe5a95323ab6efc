#include "LibcOperands.h"

#include "Unwritten.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;
using namespace scc::libc;

CallInst *scc::libc::callChecker(Builder &B, StringRef Name, ArrayRef<Value *> Arguments) {
  const EntryPoint *Checker = findEntryPoint(("__scc_libc_" + Name).str());
  if (!Checker)
    report_fatal_error("the table of library functions calls '" + Name +
                       "', which is not in library_calls.def");
  return callEntryPoint(B, *Checker, Arguments);
}

Value *Evaluator::source(const Expression &E) const {
  if (E.What == Expression::Result)
    return &Call;
  if (E.What == Expression::This)
    return Call.getArgOperand(Found.This);
  if (E.What != Expression::Parameter)
    return nullptr;
  const std::optional<unsigned> Position = Found.Positions[E.Value];
  return Position ? Call.getArgOperand(*Position) : nullptr;
}

std::optional<int64_t> Evaluator::constant(const Expression &E) {
  if (E.contains([&](const Expression &Part) {
        const Value *V = source(Part);
        return V ? !isa<ConstantInt, ConstantPointerNull>(V)
                 : is_contained({Expression::Function, Expression::State, Expression::Layout},
                                Part.What);
      }))
    return std::nullopt;
  Builder Folder(&Call);
  return cast<ConstantInt>(number(Folder, E))->getSExtValue();
}

/// A product that wraps is as far out of bounds as can be.
static Value *multiply(Builder &B, Value *Left, Value *Right) {
  const auto *Factor = dyn_cast<ConstantInt>(Right);
  if (Factor && Factor->isOne())
    return Left;
  if (const auto *Known = dyn_cast<ConstantInt>(Left); Known && Factor)
    return B.getInt64(SaturatingMultiply(Known->getZExtValue(), Factor->getZExtValue()));
  Value *Both = B.CreateBinaryIntrinsic(Intrinsic::umul_with_overflow, Left, Right);
  return B.CreateSelect(B.CreateExtractValue(Both, 1), B.getInt64(INT64_MAX),
                        B.CreateExtractValue(Both, 0));
}

static Value *applyOperator(Builder &B, StringRef Name, ArrayRef<Value *> Operands) {
  Value *Left = Operands[0];
  Value *Right = Operands[1];
  auto Truth = [&](Value *Bit) { return B.CreateZExt(Bit, B.getInt64Ty()); };
  const auto Comparison = StringSwitch<CmpInst::Predicate>(Name)
                              .Case("==", CmpInst::ICMP_EQ)
                              .Case("!=", CmpInst::ICMP_NE)
                              .Case("<", CmpInst::ICMP_SLT)
                              .Case("min", CmpInst::ICMP_SLT)
                              .Case("<=", CmpInst::ICMP_SLE)
                              .Case(">", CmpInst::ICMP_SGT)
                              .Case("max", CmpInst::ICMP_SGT)
                              .Case(">=", CmpInst::ICMP_SGE)
                              .Case("exceeds", CmpInst::ICMP_UGT)
                              .Default(CmpInst::BAD_ICMP_PREDICATE);
  if (Comparison != CmpInst::BAD_ICMP_PREDICATE) {
    Value *Holds = B.CreateICmp(Comparison, Left, Right);
    return Name == "min" || Name == "max" ? B.CreateSelect(Holds, Left, Right) : Truth(Holds);
  }
  if (Name == "?")
    return B.CreateSelect(B.CreateIsNotNull(Left), Right, Operands[2]);
  if (Name == "in") {
    Value *Any = B.getFalse();
    for (Value *Each : Operands.drop_front())
      Any = B.CreateOr(B.CreateICmpEQ(Left, Each), Any);
    return Truth(Any);
  }
  if (Name == "*")
    return multiply(B, Left, Right);
  if (Name == "/")
    return B.CreateUDiv(Left, B.CreateSelect(B.CreateIsNull(Right), B.getInt64(1), Right));
  if (Name == "+" && Left == B.getInt64(0))
    return Right;
  return B.CreateBinOp(StringSwitch<Instruction::BinaryOps>(Name)
                           .Case("+", Instruction::Add)
                           .Case("-", Instruction::Sub)
                           .Case("&", Instruction::And)
                           .Case("|", Instruction::Or)
                           .Case("or", Instruction::Or),
                       Left, Right);
}

/// As __scc_libc_track_output takes it.
static Value *layoutOf(Builder &B, const CallBase &Call, unsigned Position) {
  const Attribute Padding = Call.getParamAttr(Position, PaddingAttribute);
  if (!Padding.isValid())
    return B.getInt64(0);
  SmallVector<uint32_t> Numbers;
  for (const StringRef Digits : split(Padding.getValueAsString(), '_'))
    Digits.getAsInteger(10, Numbers.emplace_back());
  Numbers.append(2, 0);
  Constant *Contents = ConstantDataArray::get(B.getContext(), Numbers);
  auto *Layout =
      new GlobalVariable(*B.GetInsertBlock()->getModule(), Contents->getType(),
                         /*isConstant=*/true, GlobalValue::PrivateLinkage, Contents, "scc.layout");
  exemptGlobal(*Layout);
  return B.createAddress(Layout);
}

Value *Evaluator::state(Builder &B, const Expression &E) {
  Value *&Slot = States[E.Operands.front().Value];
  if (!Slot)
    Slot = B.createSlot(ArrayType::get(B.getInt64Ty(), E.Value / sizeof(int64_t)), "state");
  return Slot;
}

Value *Evaluator::number(Builder &B, const Expression &E) {
  if (Value *V = source(E)) {
    if (V->getType()->isVoidTy())
      return B.getInt64(0);
    if (V->getType()->isPointerTy())
      return B.createAddress(V);
    const bool IsUnsigned =
        E.What == Expression::Parameter && Found.Parameters[E.Value].What == Parameter::Unsigned;
    return B.CreateIntCast(V, B.getInt64Ty(), !IsUnsigned);
  }
  SmallVector<Value *, 3> Operands;
  switch (E.What) {
  case Expression::CharacterSize:
    return B.getInt64((Found.Style & SCC_WIDE) ? sizeof(wchar_t) : 1);
  case Expression::Style:
    return B.getInt64(Found.Style);
  case Expression::Referent:
    return B.getInt64(Call.getParamDereferenceableBytes(Found.Positions[E.Value].value_or(0)));
  case Expression::Layout:
    return layoutOf(B, Call, Found.Positions[E.Value].value_or(0));
  case Expression::Old: {
    Builder Before(&Call);
    return number(Before, E.Operands.front());
  }
  case Expression::Operator:
    for (const Expression &Each : E.Operands)
      Operands.push_back(number(B, Each));
    return applyOperator(B, E.Name, Operands);
  case Expression::Function:
    for (const Expression &Each : E.Operands)
      Operands.push_back(Each.What == Expression::State ? state(B, Each) : number(B, Each));
    return callChecker(B, E.Name, Operands);
  default:
    return B.getInt64(E.Value);
  }
}
