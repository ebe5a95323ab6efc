#include "LibcCall.h"

#include "LibcOperands.h"
#include "analysis/Objects.h"
#include "support/ColdPath.h"
#include "support/GiveUps.h"
#include "support/SignatureRewriter.h"

#include "llvm/IR/Module.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;
using namespace scc::libc;

Value *scc::createBoundedBase(Builder &B, Value *Start, Value *Bound) {
  AllocaInst *Pair = B.createSlot(ArrayType::get(B.getPtrTy(), 2), "bounded");
  B.CreateStore(Start, Pair);
  B.CreateStore(Bound, B.CreateConstGEP1_64(B.getPtrTy(), Pair, 1));
  // Not a sum: if the optimiser moves it, and forgets that it is ours, a sum would look like an escape.
  return B.CreateIntToPtr(B.CreateOr(B.createAddress(Pair), B.getInt64(SCC_BOUNDED_BASE)),
                          B.getPtrTy());
}

/// With its terminator. Empty if \p Pointer is no string literal.
static StringRef literalAt(const Value *Pointer) {
  // reg-globals has given the literal a gap, so its terminator is one field in.
  const auto *Alias = dyn_cast<GlobalAlias>(Pointer);
  const auto *Global =
      dyn_cast<GlobalVariable>(Alias && !Alias->isInterposable() ? Alias->getAliasee() : Pointer);
  if (!Global || !Global->isConstant() || !Global->hasDefinitiveInitializer())
    return "";
  const Constant *Contents = Global->getInitializer();
  if (Global->hasMetadata(PaddedMetadata))
    Contents = Contents->getAggregateElement(0U);
  const auto *Characters = dyn_cast<ConstantDataArray>(Contents);
  return Characters && Characters->isString() && Characters->getAsString().contains('\0')
             ? Characters->getAsString()
             : "";
}

static bool isLiteral(const Value *Pointer) { return !literalAt(Pointer).empty(); }

/// Only the runtime parses formats. This errs on the side of asking it.
static bool surelyHasItsArguments(StringRef Format, size_t Passed) {
  return !Format.empty() && !Format.contains('$') &&
         Format.count('%') - (2 * Format.count("%%")) + Format.count('*') <= Passed;
}

/// For a call's style. A struct or a vector may stand for several arguments.
static uint64_t passedCountBits(const CallBase &Call, unsigned FirstVararg) {
  const bool AreSimple = all_of(drop_begin(Call.args(), FirstVararg), [&](const Use &U) {
    return !Call.isByValArgument(U.getOperandNo()) &&
           (U->getType()->isPointerTy() || U->getType()->isFloatingPointTy() ||
            (U->getType()->isIntegerTy() && U->getType()->getIntegerBitWidth() <= 64));
  });
  return AreSimple && !Call.isMustTailCall()
             ? uint64_t{Call.arg_size() - FirstVararg + 1} << SCC_PASSED_SHIFT
             : 0;
}

/// How many bytes from \p Pointer on the compiler knows to be inside a live object.
static uint64_t knownRoom(const Value *Pointer, const DataLayout &Layout) {
  for (APInt Offset(64, 0);;) {
    if (const auto Object = constantBound(Pointer, Layout, /*IsIndexed=*/true))
      return Offset.ule(Object->Size) ? Object->Size - Offset.getZExtValue() : 0;
    const auto *Step = dyn_cast<GEPOperator>(Pointer);
    if (!Step || isLocalStart(Step) || !Step->accumulateConstantOffset(Layout, Offset))
      return 0;
    Pointer = Step->getPointerOperand();
  }
}

/// For a checker that has nothing to do when its first operands point to enough bytes: how many
/// such operands there are, and that number of bytes.
static std::optional<std::pair<unsigned, Expression>> rangesOf(const Check &C) {
  if (C.Checker == "bytes")
    return {{1, C.Operands[1]}};
  if (C.Checker == "compare_bytes")
    return {{2, C.Operands[2]}};
  if (C.Checker == "watch")
    return {{1, {Expression::Operator, 0, "*", {C.Operands[1], C.Operands[2]}}}};
  if (C.Checker == "cxx_object" || C.Checker == "cxx_reference")
    return {{1, {Expression::Number, 1, {}, {}}}};
  return std::nullopt;
}

static bool isNeedless(const Check &C, CallBase &Call, const Match &Found) {
  Evaluator Values(Call, Found);
  if (any_of(C.Conditions, [&](const Expression &E) { return Values.constant(E) == 0; }))
    return true;
  if (C.Checker == "printf") // Given its bases, output, limit, style and format.
    return Values.constant(C.Operands[1]) == 0 &&
           surelyHasItsArguments(literalAt(Call.getArgOperand(Found.FirstVararg - 1)),
                                 Call.arg_size() - Found.FirstVararg) &&
           all_of(drop_begin(Call.args(), Found.FirstVararg),
                  [](const Value *V) { return !V->getType()->isPointerTy() || isLiteral(V); });
  if (C.Checker == "track_printf" && !passedCountBits(Call, Found.FirstVararg))
    return true;
  if (C.Checker == "string" || C.Checker == "track_string") {
    const Value *Text = Values.source(C.Operands[0]);
    const bool IsNarrow = (Values.constant(C.Operands[2]).value_or(SCC_WIDE) & SCC_WIDE) == 0;
    return Text && (isa<ConstantPointerNull>(Text) || (IsNarrow && isLiteral(Text)));
  }
  const auto Ranges = rangesOf(C);
  if (!Ranges)
    return false;
  const std::optional<int64_t> Size = Values.constant(Ranges->second);
  return all_of(ArrayRef(C.Operands).take_front(Ranges->first), [&](const Expression &E) {
    const Value *Pointer = Values.source(E);
    return Pointer &&
           (isa<ConstantPointerNull>(Pointer) ||
            (Size && static_cast<uint64_t>(*Size) <= knownRoom(Pointer, Call.getDataLayout())));
  });
}

void scc::dropNeedlessChecks(CallBase &Call, Match &Found) {
  // What relies on the notes of a dropped check goes with it.
  SmallVector<int64_t, 2> Dropped;
  auto IsOrphan = [&](const Expression &Whole) {
    return Whole.contains([&](const Expression &E) {
      return E.What == Expression::State && is_contained(Dropped, E.Operands.front().Value);
    });
  };
  std::vector<Check> Kept;
  for (Check &C : Found.Checks) {
    if (none_of(C.Operands, IsOrphan) && !isNeedless(C, Call, Found)) {
      if (!Call.isMustTailCall() || !(C.IsAfter || C.NeedsWrapper)) {
        Kept.push_back(std::move(C));
        continue;
      }
      giveUp(*Call.getFunction(), SCC_GIVE_UP_UNMEASURED_CALL);
    }
    for (const Expression &E : C.Operands)
      if (E.What == Expression::State)
        Dropped.push_back(E.Operands.front().Value);
  }
  Found.Checks = std::move(Kept);
  erase_if(Found.Replacements, [&](const Replacement &R) { return IsOrphan(R.Value); });
}

namespace {

class CallChecker {
public:
  CallChecker(CallBase &Call, const Match &Found, BaseOfArgument BaseOf, bool IsInWrapper)
      : Call(Call), Found(Found), BaseOf(BaseOf), IsInWrapper(IsInWrapper), Values(Call, Found) {}

  void emit(const Check &C);
  /// Follows the checks, which go by the original arguments.
  void replaceArguments();
  /// Comes last, since it splits the block.
  void compareInline();

private:
  Value *name(Builder &B) const;
  Value *condition(Builder &B, const Check &C);
  Value *pairsOfBases();
  Value *spillVarargs();
  void append(Builder &B, const Check &C, const Expression &E, Value *Applies,
              SmallVectorImpl<Value *> &Arguments);

  struct RangeCheck {
    CallInst *Checker;
    unsigned Pointers;
    Value *Size;
  };

  CallBase &Call;
  const Match &Found;
  BaseOfArgument BaseOf;
  bool IsInWrapper;
  Evaluator Values;
  Instruction *After = nullptr;
  SmallVector<RangeCheck, 2> RangeChecks;
};

} // namespace

Value *CallChecker::name(Builder &B) const {
  Value *Name = createRuntimeString(*Call.getModule(), Found.Name);
  return IsInWrapper ? B.CreateIntToPtr(B.CreateNot(B.createAddress(Name)), B.getPtrTy()) : Name;
}

/// Null if the check always applies.
Value *CallChecker::condition(Builder &B, const Check &C) {
  Value *All = nullptr;
  for (const Expression &E : C.Conditions) {
    if (Values.constant(E).value_or(0) != 0)
      continue;
    Value *Holds = B.CreateIsNotNull(Values.number(B, E));
    All = All ? B.CreateAnd(All, Holds) : Holds;
  }
  return All;
}

Value *CallChecker::pairsOfBases() {
  Builder B(&Call);
  SmallVector<Value *> Pairs;
  for (Value *Argument : Call.args()) {
    if (Argument->getType() != B.getPtrTy())
      continue;
    if (Value *Base = BaseOf(B, Argument); Base != Argument)
      append_range(Pairs, std::array{Argument, Base});
  }
  Constant *Null = ConstantPointerNull::get(B.getPtrTy());
  if (Pairs.empty())
    return Null;
  Pairs.push_back(Null);
  AllocaInst *Slot = B.createSlot(ArrayType::get(B.getPtrTy(), Pairs.size()), "bases");
  for (auto [Index, Each] : enumerate(Pairs))
    B.CreateStore(Each, B.CreateConstGEP1_64(B.getPtrTy(), Slot, Index));
  return Slot;
}

/// Lays them out as on the stack. The stores are not ours, so that an unwritten value stays one.
Value *CallChecker::spillVarargs() {
  SmallVector<std::pair<Value *, uint64_t>> Places;
  uint64_t Size = 0;
  IRBuilder<> B(&Call);
  for (Value *Argument : drop_begin(Call.args(), Found.FirstVararg)) {
    if (Argument->getType()->isIntegerTy())
      Argument = B.CreateZExt(Argument, B.getInt64Ty());
    const uint64_t Room = Argument->getType()->isX86_FP80Ty() ? 16 : 8;
    Places.emplace_back(Argument, alignTo(Size, Room));
    Size = alignTo(Size, Room) + Room;
  }
  AllocaInst *Slot = Builder(&Call).createSlot(ArrayType::get(B.getInt8Ty(), Size), "arguments");
  Slot->setAlignment(Align(16));
  for (const auto &[Argument, Offset] : Places)
    B.CreateStore(Argument, B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Slot, Offset));
  return Slot;
}

void CallChecker::append(Builder &B, const Check &C, const Expression &E, Value *Applies,
                         SmallVectorImpl<Value *> &Arguments) {
  Value *Pointer = Values.source(E);
  if (E.What == Expression::Pointer)
    Pointer = B.CreateIntToPtr(Values.number(B, E.Operands.front()), B.getPtrTy());
  if (E.What == Expression::Varargs && C.isTracker()) {
    Arguments.push_back(spillVarargs());
  } else if (E.What == Expression::Varargs) {
    append_range(Arguments, drop_begin(Call.args(), Found.FirstVararg));
  } else if (E.What == Expression::Bases) {
    Arguments.push_back(pairsOfBases());
  } else if (E.What == Expression::State) {
    Arguments.push_back(Values.state(B, E));
  } else if (Pointer && Pointer->getType()->isPointerTy()) {
    Builder Before(&Call);
    const bool IsArgument = Pointer != &Call && E.What != Expression::Pointer;
    if (!C.isTracker())
      Arguments.push_back(IsArgument ? BaseOf(Before, Pointer) : Pointer);
    Arguments.push_back(
        Applies ? B.CreateSelect(Applies, Pointer, ConstantPointerNull::get(B.getPtrTy()))
                : Pointer);
  } else {
    Arguments.push_back(Values.number(B, E));
  }
}

void CallChecker::emit(const Check &C) {
  if (C.IsAfter && !After)
    After = &*insertionPointAfter(Call);
  Builder B(C.IsAfter ? After : &Call);
  B.SetCurrentDebugLocation(Call.getDebugLoc());
  Value *Applies = condition(B, C);
  SmallVector<Value *, 8> Arguments{name(B)};
  std::optional<unsigned> Fixed;
  for (const Expression &E : C.Operands) {
    if (E.What == Expression::Varargs) { // They follow a style and a format.
      Fixed = Arguments.size();
      Value *&Style = Arguments[*Fixed - 2];
      Style = B.CreateOr(Style, passedCountBits(Call, Found.FirstVararg));
    }
    append(B, C, E, Applies, Arguments);
  }
  CallInst *Checker = callChecker(B, C.Checker, Arguments);
  for (unsigned Index = Found.FirstVararg; Fixed && !C.isTracker() && Index < Call.arg_size();
       ++Index)
    for (const Attribute Each : Call.getAttributes().getParamAttrs(Index))
      Checker->addParamAttr(Index - Found.FirstVararg + *Fixed, Each);

  // `watch` has to leave its notes in any case.
  if (const auto Ranges = rangesOf(C); Ranges && C.Checker != "watch") {
    const std::optional<int64_t> Size = Values.constant(Ranges->second);
    RangeChecks.push_back(
        {Checker, Ranges->first, Size ? B.getInt64(*Size) : Arguments[1 + (2 * Ranges->first)]});
  }
}

void CallChecker::replaceArguments() {
  Builder B(&Call);
  SmallVector<std::pair<unsigned, Value *>, 2> Changes;
  for (const Replacement &R : Found.Replacements)
    if (const std::optional<unsigned> Position = Found.Positions[R.Parameter])
      Changes.emplace_back(*Position, Values.number(B, R.Value));
  for (auto [Position, Number] : Changes) {
    Type *Wanted = Call.getArgOperand(Position)->getType();
    Call.setArgOperand(Position, Wanted->isPointerTy() ? B.CreateIntToPtr(Number, Wanted)
                                                       : B.CreateTrunc(Number, Wanted));
  }
}

/// Makes the checkers' first comparison here, and only calls them if that fails.
void CallChecker::compareInline() {
  for (const auto &[Checker, Pointers, Size] : RangeChecks) {
    SmallVector<std::pair<Value *, Value *>, 2> Pairs;
    for (unsigned Index = 1; Index < 2 * Pointers; Index += 2)
      Pairs.emplace_back(Checker->getArgOperand(Index), Checker->getArgOperand(Index + 1));
    // Only the checker understands a bounded base.
    if (any_of(Pairs, [](auto Pair) { return isa<IntToPtrInst>(Pair.first); }))
      continue;
    ColdPath Path(Checker->getNextNode());
    Builder &B = Path.hot();
    for (auto [Base, Pointer] : Pairs) {
      Value *Address = B.createAddress(Pointer);
      Value *End = B.createShadowLoad(B.createAddress(Base), /*Masked=*/true);
      Path.enterIf(B.CreateICmpSGE(Address, End));
      if (Size != B.getInt64(1))
        Path.enterIf(B.CreateICmpUGT(Size, B.CreateSub(End, Address)));
      if (Base != Pointer)
        Path.enterIf(B.CreateICmpSLT(Address, B.createAddress(Base)));
    }
    const Builder &Cold = Path.cold();
    Checker->moveBefore(*Cold.GetInsertBlock(), Cold.GetInsertPoint());
  }
}

void scc::checkBesideCall(CallBase &Call, const Match &Found, BaseOfArgument BaseOf) {
  CallChecker Checker(Call, Found, BaseOf, /*IsInWrapper=*/false);
  for (const Check &C : Found.Checks)
    Checker.emit(C);
  if (!Call.getFunction()->hasOptNone())
    Checker.compareInline();
}

void scc::checkInWrapper(CallBase &Inner, const Match &Found) {
  auto BaseOf = [&](Builder &, Value *Pointer) { return baseInWrapper(Inner, Pointer); };
  CallChecker Checker(Inner, Found, BaseOf, /*IsInWrapper=*/true);
  for (const Check &C : Found.Checks)
    Checker.emit(C);
  Checker.replaceArguments();
}

static void describe(raw_ostream &Out, const Expression &E) {
  Out << '(' << static_cast<int>(E.What) << ' ' << E.Value << E.Name;
  for (const Expression &Each : E.Operands)
    describe(Out, Each);
  Out << ')';
}

CallBase &scc::checkCall(CallBase &Call, Match Found, BaseOfArgument BaseOf) {
  if (Found.IsUnwrapped || none_of(Found.Checks, [](const Check &C) { return C.NeedsWrapper; })) {
    checkBesideCall(Call, Found, BaseOf);
    return Call;
  }
  // Once the frame is suspect, it is so for every check that follows the call.
  std::vector<Check> Inside;
  for (Check &C : std::exchange(Found.Checks, {}))
    (C.IsAfter || C.hasState() ? Inside : Found.Checks).push_back(std::move(C));
  checkBesideCall(Call, Found, BaseOf);

  std::string Variant;
  raw_string_ostream Out(Variant);
  for (const Check &C : Inside)
    for (const Expression &E : concat<const Expression>(C.Operands, C.Conditions))
      describe(Out, E);
  Found.Checks = std::move(Inside);
  return wrapCall(Call, Variant, BaseOf, [&](CallBase &Inner) { checkInWrapper(Inner, Found); });
}
