#include "LibcCall.h"

#include "analysis/Objects.h"
#include "support/ColdPath.h"
#include "support/SignatureRewriter.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;
using namespace scc::libc;

Value *scc::createBoundedBase(Builder &B, Value *Start, Constant *Bound) {
  AllocaInst *Pair = B.createSlot(ArrayType::get(B.getPtrTy(), 2), "bounded");
  B.CreateStore(Start, Pair);
  B.CreateStore(Bound, B.CreateConstGEP1_64(B.getPtrTy(), Pair, 1));
  return B.CreateIntToPtr(B.CreateAdd(B.createAddress(Pair), B.getInt64(SCC_BOUNDED_BASE)),
                          B.getPtrTy());
}

namespace {

class CallChecker {
public:
  CallChecker(CallBase &Call, const Match &Found, BaseOfArgument BaseOf)
      : Call(Call), Found(Found), BaseOf(BaseOf), Before(&Call) {}

  /// Returns false if the effect needs no check.
  bool emit(const Effect &E);
  /// Comes last, since it splits the block.
  void compareInline();

private:
  Value *source(int Index) const {
    return Index == Operand::Result ? &Call : Found.Arguments[Index];
  }
  bool isNeedless(const Effect &E) const;
  Value *number(Builder &B, const Operand &O);
  Value *pointee(Value *Length);
  Value *condition(Builder &B, const Effect &E);
  Value *pairsOfBases();
  void callFormatChecker(Builder &B, const Effect &E, SmallVectorImpl<Value *> &Arguments);

  CallBase &Call;
  const Match &Found;
  BaseOfArgument BaseOf;
  Builder Before;
  Instruction *After = nullptr;
  SmallVector<CallInst *, 2> RangeChecks;
};

} // namespace

static bool isLiteral(const Value *Pointer) {
  // reg-globals has given the literal a gap, so its terminator is one field in.
  const auto *Alias = dyn_cast<GlobalAlias>(Pointer);
  const auto *Global =
      dyn_cast<GlobalVariable>(Alias && !Alias->isInterposable() ? Alias->getAliasee() : Pointer);
  if (!Global || !Global->isConstant() || !Global->hasDefinitiveInitializer())
    return false;
  const Constant *Contents = Global->getInitializer();
  if (Global->hasMetadata(PaddedMetadata))
    Contents = Contents->getAggregateElement(0U);
  const auto *Characters = dyn_cast<ConstantDataArray>(Contents);
  return Characters && Characters->isString() && Characters->getAsString().contains('\0');
}

static bool isFormat(const Effect &E) { return E.Checker == "printf" || E.Checker == "scanf"; }

bool CallChecker::isNeedless(const Effect &E) const {
  if ((E.Time == When::BeforeAbort && !Found.Capacity) ||
      (E.Time >= When::After && Call.isMustTailCall()))
    return true;
  const Operand &First = E.Operands.front();
  if (E.Checker == "printf" && First.Source == Operand::None &&
      Found.Entry->Prototype.contains('.'))
    return all_of(drop_begin(Found.Arguments, E.Operands.back().Source),
                  [](const Value *V) { return !V->getType()->isPointerTy() || isLiteral(V); });
  if (First.What != Operand::Pointer)
    return false;
  const Value *Pointer = source(First.Source);
  return (E.Operands.size() < 4 && isa<ConstantPointerNull>(Pointer)) ||
         (E.Checker == "string" && E.Operands.back().Addend == 0 && isLiteral(Pointer));
}

/// What a length held before the call. It may be null where its buffer is.
Value *CallChecker::pointee(Value *Length) {
  AllocaInst *Zero = Before.createSlot(Before.getInt32Ty(), "no.length");
  Before.CreateStore(Before.getInt32(0), Zero);
  Value *Readable = Before.CreateSelect(Before.CreateIsNull(Length), Zero, Length);
  return Before.CreateZExt(Before.CreateLoad(Before.getInt32Ty(), Readable), Before.getInt64Ty());
}

Value *CallChecker::number(Builder &B, const Operand &O) {
  if (O.Source == Operand::None)
    return B.getInt64(O.Addend);
  auto Widen = [&](Value *V) {
    return V->getType()->isPointerTy() ? B.createAddress(V) : B.CreateSExt(V, B.getInt64Ty());
  };
  // A product that wraps is as far out of bounds as can be.
  auto Multiply = [&](Value *Left, Value *Right) {
    Value *Both = B.CreateBinaryIntrinsic(Intrinsic::umul_with_overflow, Left, Right);
    return B.CreateSelect(B.CreateExtractValue(Both, 1), B.getInt64(INT64_MAX),
                          B.CreateExtractValue(Both, 0));
  };
  Value *Number = Widen(source(O.Source));
  if (O.Factor != Operand::None)
    Number = Multiply(Number, Widen(source(O.Factor)));
  if (O.Scale != 1)
    Number = Multiply(Number, B.getInt64(O.Scale));
  return O.Addend ? B.CreateAdd(Number, B.getInt64(O.Addend)) : Number;
}

Value *CallChecker::condition(Builder &B, const Effect &E) {
  if (E.Time == When::BeforeAbort) {
    Operand Count = E.Operands[1];
    Count.Scale = 1; // The capacity counts characters too.
    return B.CreateICmpUGT(number(B, Count), Found.Capacity);
  }
  if (E.Time != When::AfterSuccess)
    return nullptr;
  return Call.getType()->isPointerTy() ? B.CreateIsNotNull(&Call) : B.CreateIsNotNeg(&Call);
}

Value *CallChecker::pairsOfBases() {
  SmallVector<Value *> Pairs;
  for (Value *Argument : Found.Arguments) {
    if (Argument->getType() != Before.getPtrTy())
      continue;
    if (Value *Base = BaseOf(Before, Argument); Base != Argument)
      append_range(Pairs, std::array{Argument, Base});
  }
  Constant *Null = ConstantPointerNull::get(Before.getPtrTy());
  if (Pairs.empty())
    return Null;
  Pairs.push_back(Null);
  AllocaInst *Slot = Before.createSlot(ArrayType::get(Before.getPtrTy(), Pairs.size()), "bases");
  for (auto [Index, Each] : enumerate(Pairs))
    Before.CreateStore(Each, Before.CreateConstGEP1_64(Before.getPtrTy(), Slot, Index));
  return Slot;
}

void CallChecker::callFormatChecker(Builder &B, const Effect &E,
                                    SmallVectorImpl<Value *> &Arguments) {
  Arguments.insert(Arguments.begin() + 1, pairsOfBases());
  if (!Found.Entry->Prototype.contains('.')) {
    Value *List = Found.Arguments.back();
    if (E.Time == When::After) { // The call uses the list up.
      constexpr unsigned ListWords = 3;
      Value *Copy = Before.createSlot(ArrayType::get(B.getInt64Ty(), ListWords), "arguments");
      Before.CreateIntrinsic(Intrinsic::vacopy, {B.getPtrTy()}, {Copy, List});
      List = Copy;
    }
    Arguments.push_back(List);
    markAsHarmless(callRuntime(B, ("__scc_libc_v" + E.Checker).str(), Arguments));
    return;
  }
  const unsigned Fixed = Arguments.size();
  const unsigned FirstVararg = Call.arg_size() - (Found.Arguments.size() - Found.FixedCount);
  append_range(Arguments, drop_begin(Found.Arguments, Found.FixedCount));
  CallInst *Check = markAsHarmless(callRuntime(B, ("__scc_libc_" + E.Checker).str(), B.getVoidTy(),
                                               Arguments, CallingConv::C, Fixed));
  for (unsigned Index = FirstVararg; Index < Call.arg_size(); ++Index)
    for (const Attribute Each : Call.getAttributes().getParamAttrs(Index))
      Check->addParamAttr(Index - FirstVararg + Fixed, Each);
}

bool CallChecker::emit(const Effect &E) {
  if (isNeedless(E))
    return false;
  if (E.Time >= When::After && !After)
    After = &*insertionPointAfter(Call);
  Builder B(E.Time >= When::After ? After : &Call);
  B.SetCurrentDebugLocation(Call.getDebugLoc());
  Constant *Null = ConstantPointerNull::get(B.getPtrTy());
  Value *Applies = condition(B, E);

  SmallVector<Value *, 8> Arguments{createRuntimeString(*Call.getModule(), Found.Name)};
  for (const Operand &O : E.Operands) {
    if (O.What == Operand::Number) {
      Arguments.push_back(number(B, O));
    } else if (O.What == Operand::Pointee) {
      Arguments.push_back(pointee(source(O.Source)));
    } else if (O.What == Operand::BarePointer) {
      Arguments.push_back(O.Source == Operand::None ? Null : source(O.Source));
    } else {
      // The checkers pass over a null pointer.
      Value *Pointer = source(O.Source);
      Arguments.push_back(Pointer == &Call ? Pointer : BaseOf(Before, Pointer));
      Arguments.push_back(Applies ? B.CreateSelect(Applies, Pointer, Null) : Pointer);
    }
  }
  if (isFormat(E)) {
    callFormatChecker(B, E, Arguments);
    return true;
  }
  CallInst *Checker = markAsHarmless(callRuntime(B, ("__scc_libc_" + E.Checker).str(), Arguments));
  if (E.Checker == "bytes" && Found.Entry->IsPrimitive)
    RangeChecks.push_back(Checker);
  return true;
}

/// Makes the first comparison of `__scc_libc_bytes` here, and only calls it if that fails.
void CallChecker::compareInline() {
  for (CallInst *Checker : RangeChecks) {
    Value *Base = Checker->getArgOperand(1);
    Value *Pointer = Checker->getArgOperand(2);
    // Only the checker understands a bounded base.
    if (isa<IntToPtrInst>(Base) || isa<Constant>(Pointer))
      continue;
    ColdPath Path(Checker->getNextNode());
    Builder &B = Path.hot();
    Value *Address = B.createAddress(Pointer);
    Value *End = B.createShadowLoad(B.createAddress(Base), /*Masked=*/true);
    Path.enterIf(B.CreateICmpSGE(Address, End));
    Path.enterIf(B.CreateICmpUGT(Checker->getArgOperand(3), B.CreateSub(End, Address)));
    if (Base != Pointer)
      Path.enterIf(B.CreateICmpSLT(Address, B.createAddress(Base)));
    Checker->moveBefore(Path.cold().GetInsertPoint());
  }
}

unsigned scc::checkLibcCall(CallBase &Call, const Match &Found, BaseOfArgument BaseOf) {
  CallChecker Checker(Call, Found, BaseOf);
  unsigned Emitted = 0;
  for (const Effect &E : Found.Entry->Effects)
    Emitted += Checker.emit(E) ? 1 : 0;
  if (!Call.getFunction()->hasOptNone())
    Checker.compareInline();
  return Emitted;
}
