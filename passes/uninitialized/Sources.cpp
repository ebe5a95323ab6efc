#include "Sources.h"

#include "Markers.h"
#include "TrackedFunctions.h"
#include "analysis/Accesses.h"
#include "analysis/Bases.h"
#include "libcalls/LibcTable.h"
#include "register/Locals.h"
#include "support/SignatureRewriter.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

#include <scc/abi.h>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace scc;
using namespace scc::unwritten;

namespace {
/// Some whole bytes of a load. The optimiser makes these of a small struct's members.
struct Piece {
  LoadInst *Load;
  uint64_t Offset;
};
} // namespace

static std::optional<Piece> asPiece(Value *V) {
  Value *Whole = V;
  uint64_t Shift = 0;
  if (!match(V, m_Trunc(m_Shr(m_Value(Whole), m_ConstantInt(Shift)))))
    Whole = isa<TruncInst>(V) ? cast<TruncInst>(V)->getOperand(0) : V;
  auto *Load = dyn_cast<LoadInst>(Whole);
  if (!Load || isOurs(*Load) || Load->getPointerAddressSpace() != 0 || !isTracked(V->getType()) ||
      V->getType()->isIntegerTy(1) || Shift % 8 != 0)
    return std::nullopt;
  const DataLayout &Layout = Load->getDataLayout();
  const uint64_t Bits = Layout.getTypeSizeInBits(V->getType());
  // Other threads change a small atomic before their receipt is there.
  if (Shift + Bits > Layout.getTypeSizeInBits(Load->getType()) || (Load->isAtomic() && Bits < 32))
    return std::nullopt;
  return Piece{Load, Shift / 8};
}

static bool mayReturnSource(const CallBase &Call) {
  // Asking afterwards would keep a tail call from being one.
  return !isOurs(Call) && !isa<IntrinsicInst, CallBrInst>(Call) && !Call.isInlineAsm() &&
         !isInTailPosition(&Call) && !Call.returnDoesNotAlias() &&
         !Call.hasFnAttr(Attribute::ReturnsTwice) && !libc::findMatch(Call);
}

/// The call that \p V is the result of, which may have a hidden base beside it. Or null.
static CallBase *callBehind(Value *V) {
  auto *Part = dyn_cast<ExtractValueInst>(V);
  auto *Call = dyn_cast<CallBase>(Part ? Part->getAggregateOperand() : V);
  const bool IsResult = Call && (!Part || (Part->getIndices().front() == 0 &&
                                           Call->getAttributes().hasRetAttr(HasBaseAttribute)));
  return IsResult && mayReturnSource(*Call) ? Call : nullptr;
}

static bool isLeaf(Value *V) {
  if (!isTracked(V->getType()))
    return false;
  if (const auto *Parameter = dyn_cast<Argument>(V))
    return Parameter->getArgNo() < SCC_MOST_PASSED_SOURCES &&
           !Parameter->hasPointeeInMemoryValueAttr();
  return garbageIn(V) || asPiece(V) || callBehind(V);
}

/// Whether the user is garbage if this operand is. Nothing that can pack two values into one qualifies.
static bool passesOn(const Use &Operand) {
  const auto *I = cast<Instruction>(Operand.getUser());
  if (!isTracked(I->getType()))
    return false;
  const APInt *Factor = nullptr;
  const APFloat *RealFactor = nullptr;
  switch (I->getOpcode()) {
  case Instruction::Select:
    return Operand.getOperandNo() != 0;
  case Instruction::Sub: // A hidden base cancels out (follow/FollowPointers.cpp).
    return !isOurs(*I) || Operand.getOperandNo() == 0;
  case Instruction::GetElementPtr:
    return !isOurs(*I) || Operand.getOperandNo() != 0;
  case Instruction::Mul:
    return match(I->getOperand(1), m_APInt(Factor)) && (*Factor)[0];
  case Instruction::FMul:
    return match(I->getOperand(1), m_APFloat(RealFactor)) && !RealFactor->isZero();
  case Instruction::Xor:
    return match(I->getOperand(1), m_AllOnes());
  case Instruction::And:
    if (I->getType()->isIntegerTy(8) && match(I->getOperand(1), m_One()) &&
        I->getName().starts_with("storedv")) // What is left of copying a bool.
      return true;
    [[fallthrough]];
  case Instruction::LShr:
    return isa<ConstantInt>(I->getOperand(1)) && !match(I->getOperand(1), m_Zero()) &&
           all_of(I->users(), [](const User *U) { return isa<ICmpInst>(U); });
  default:
    return isa<PHINode, FreezeInst, CastInst, CmpInst, UnaryOperator>(I) ||
           is_contained({Instruction::Add, Instruction::SDiv, Instruction::UDiv, Instruction::FAdd,
                         Instruction::FSub, Instruction::FDiv},
                        I->getOpcode());
  }
}

bool unwritten::isSurelyWritten(Value *V) {
  constexpr unsigned MostValues = 32;
  SmallPtrSet<Value *, MostValues> Seen;
  for (SmallVector<Value *> Pending{V}; !Pending.empty();) {
    Value *Next = Pending.pop_back_val();
    if (!Seen.insert(Next).second)
      continue;
    // A call may yet be inlined, and an aggregate be taken apart.
    if (isa<Argument, LoadInst, ExtractValueInst>(Next) || Seen.size() > MostValues ||
        (isa<CallBase>(Next) && !isa<IntrinsicInst>(Next)) || isLeaf(Next))
      return false;
    if (auto *I = dyn_cast<Instruction>(Next))
      append_range(Pending, make_filter_range(I->operands(), passesOn));
  }
  return true;
}

Sources::Sources(Function &F, RareCalls &Rare) : F(F), Rare(Rare), Dominators(F) {
  Dominators.updateDFSNumbers();
  for (Instruction &I : F.getEntryBlock())
    if (isPlainVariable(&I) && isTracked(cast<AllocaInst>(I).getAllocatedType()))
      Variables.try_emplace(&I);
  if (reportsUses(F))
    findSuspects();
}

void Sources::findSuspects() {
  SmallVector<Value *> Found;
  auto IsLeaf = [&](Value *V) {
    const std::optional<Piece> Loaded = asPiece(V);
    return isLeaf(V) && !(Loaded && isVariable(Loaded->Load->getPointerOperand()));
  };
  append_range(Found, make_filter_range(make_pointer_range(F.args()), IsLeaf));
  append_range(Found, make_filter_range(make_pointer_range(instructions(F)), IsLeaf));
  while (!Found.empty()) {
    Value *Next = Found.pop_back_val();
    if (!Suspects.insert(Next).second)
      continue;
    for (const Use &U : Next->uses()) {
      User *I = U.getUser();
      if (isVariable(Next) ? isa<LoadInst>(I) : passesOn(U))
        Found.push_back(I);
      else if (isa<StoreInst>(I) && U.getOperandNo() == 0 && isVariable(I->getOperand(1)))
        Found.push_back(I->getOperand(1));
    }
  }
}

bool Sources::stopAt(Instruction &Place, Value *V) {
  if (!Suspects.contains(V) || isVariable(V))
    return false;
  auto &Earlier = Stops[V];
  if (!Earlier.empty() && Dominators.dominates(Earlier.back()->getParent(), Place.getParent()))
    return false;
  Earlier.push_back(&Place);
  Pending.push_back(V);
  return true;
}

bool Sources::isOpen(const Use &Operand) const {
  constexpr size_t MostStops = 16;
  if (!Suspects.contains(Operand) || isVariable(Operand))
    return false;
  const auto Found = Stops.find(Operand);
  return Found == Stops.end() ||
         none_of(ArrayRef(Found->second).take_front(MostStops), [&](const Instruction *Stop) {
           return Stop == Operand.getUser() ||
                  (!Stop->isTerminator() && Dominators.dominates(Stop, Operand));
         });
}

bool Sources::need(const Use &Operand) {
  if (!isOpen(Operand))
    return false;
  OpenOperands.insert(&Operand);
  Pending.push_back(Operand);
  return true;
}

Value *Sources::ofOperand(const Use &Operand) const {
  Value *Source = OpenOperands.contains(&Operand) ? of(Operand) : nullptr;
  return Source ? Source : ConstantInt::get(Type::getInt64Ty(F.getContext()), 0);
}

Value *Sources::ofLoad(LoadInst &Load, uint64_t Offset, Type *Piece) {
  Builder B(Load.getNextNode());
  B.SetCurrentDebugLocation(Load.getDebugLoc());
  const uint64_t Size = F.getDataLayout().getTypeStoreSize(Piece);
  const bool IsWhole = Piece == Load.getType();
  Value *Bits = B.CreateBitOrPointerCast(
      &Load, B.getIntNTy(F.getDataLayout().getTypeSizeInBits(Load.getType())));
  Bits = B.CreateTrunc(Offset ? B.CreateLShr(Bits, Offset * 8) : Bits,
                       B.getIntNTy(8 * std::min<uint64_t>(Size, 4)));
  const bool IsMember = accessesMember(Load) || Load.hasMetadata(MemberMetadata) || !IsWhole;
  const uint64_t Facts = (IsMember ? SCC_LOADS_MEMBER : 0) |
                         (Size == 1 && Load.hasMetadata(BoolMetadata) ? SCC_LOADS_BOOL : 0);
  Value *Matches = looksLikePattern(B, Bits);
  Value *Address = Offset ? B.CreatePtrAdd(Load.getPointerOperand(), B.getInt64(Offset))
                          : Load.getPointerOperand();
  CallInst *Query =
      callRuntime(B, runtime::__scc_source_at,
                  {Address, B.getInt64(Size + Facts), runtimeText(Load, MemberMetadata)});
  Rare.add(Matches, Query);
  return Query;
}

static Value *isSignalled(Builder &B, uint64_t Address, Value *Identity) {
  Value *Signal = B.CreateLoad(B.getInt64Ty(), B.CreateIntToPtr(B.getInt64(Address), B.getPtrTy()),
                               /*isVolatile=*/true);
  return B.CreateICmpEQ(B.CreateNot(Signal), B.createAddress(Identity));
}

Value *Sources::ofResult(CallBase &Call) {
  Value *Identity = identityOf(Call.getCalledOperand());
  if (!Identity)
    return nullptr;
  // An earlier caller may have had no use for what the function left.
  Builder B(&Call);
  Value *Index = B.getInt64(SCC_MOST_PASSED_SOURCES);
  Value *IsStale = isSignalled(B, SCC_RETURNED_FROM_ADDRESS, Identity);
  Rare.add(IsStale, callRuntime(B, runtime::__scc_drop_sources, {Index}));
  B.SetInsertPoint(insertionPointAfter(Call));
  B.SetCurrentDebugLocation(Call.getDebugLoc());
  Value *IsThere = isSignalled(B, SCC_RETURNED_FROM_ADDRESS, Identity);
  CallInst *Taken = callRuntime(B, runtime::__scc_take_source, {Identity, Index});
  Rare.add(IsThere, {Taken, callRuntime(B, runtime::__scc_drop_sources, {Index})});
  return Taken;
}

void Sources::takeParameters() {
  Value *Identity = identityOf(&F);
  if (!Identity || none_of(F.args(), [&](const Argument &A) { return Needed.contains(&A); }))
    return;
  Builder B(gatherStaticAllocas(F));
  B.SetCurrentDebugLocation({});
  Value *AreThere = isSignalled(B, SCC_PASSED_TO_ADDRESS, Identity);
  SmallVector<CallInst *> Calls;
  for (const Argument &Parameter : F.args())
    if (Needed.contains(&Parameter))
      Emitted[&Parameter] = Calls.emplace_back(
          callRuntime(B, runtime::__scc_take_source, {Identity, B.getInt64(Parameter.getArgNo())}));
  Calls.push_back(callRuntime(B, runtime::__scc_drop_sources, {B.getInt64(0)}));
  Rare.add(AreThere, Calls);
}

Value *Sources::compute(Instruction &I) {
  Builder B(&I);
  if (auto *Load = dyn_cast<LoadInst>(&I); Load && isVariable(Load->getPointerOperand()))
    return B.CreateLoad(B.getInt64Ty(), Variables.lookup(Load->getPointerOperand()));
  if (CallInst *Marker = garbageIn(&I)) {
    B.SetInsertPoint(Marker);
    return createTag(B, cast<Constant>(Marker->getArgOperand(0)));
  }
  if (isLeaf(&I)) {
    const std::optional<Piece> Loaded = asPiece(&I);
    if (!Loaded)
      return ofResult(*callBehind(&I));
    if (!isVariable(Loaded->Load->getPointerOperand()))
      return ofLoad(*Loaded->Load, Loaded->Offset, I.getType());
  }
  if (isa<PHINode>(I))
    return B.CreatePHI(B.getInt64Ty(), I.getNumOperands());
  if (isa<SelectInst>(I))
    return B.CreateSelect(I.getOperand(0), ofOperand(I.getOperandUse(1)),
                          ofOperand(I.getOperandUse(2)));
  Value *Source = nullptr;
  for (const Use &Operand : I.operands())
    if (Value *Each = ofOperand(Operand); !isa<Constant>(Each))
      Source = Source ? B.CreateBinaryIntrinsic(Intrinsic::umax, Source, Each) : Each;
  // A mask or a shift may leave only the written part.
  if (Source && is_contained({Instruction::And, Instruction::LShr}, I.getOpcode()))
    return B.CreateSelect(B.CreateIsNeg(Source), Source, B.getInt64(0));
  // The new upper bits are written, and may be added to.
  const bool IsPartlyWritten = isa<ZExtInst>(I) && !I.getOperand(0)->getType()->isIntegerTy(1);
  return Source && IsPartlyWritten ? B.CreateAnd(Source, INT64_MAX) : Source;
}

void Sources::emit() {
  SmallVector<StoreInst *> Assignments;
  while (!Pending.empty()) {
    Value *Next = Pending.pop_back_val();
    auto *I = dyn_cast<Instruction>(Next);
    if (!Needed.insert(Next).second || !I)
      continue;
    const std::optional<Piece> Loaded = asPiece(I);
    const bool IsFromVariable = Loaded && isVariable(Loaded->Load->getPointerOperand());
    if (isVariable(I)) {
      for (User *U : I->users())
        if (auto *Store = dyn_cast<StoreInst>(U))
          need(Assignments.emplace_back(Store)->getOperandUse(0));
    } else if (isa<LoadInst>(I) && isVariable(I->getOperand(0))) {
      Pending.push_back(I->getOperand(0));
    } else if (IsFromVariable || !isLeaf(I)) {
      for (const Use &Operand : make_filter_range(I->operands(), passesOn))
        need(Operand);
    }
  }

  SmallVector<Instruction *> InOrder;
  for (BasicBlock *Block : ReversePostOrderTraversal(&F))
    for (Instruction &I : *Block)
      if (Needed.contains(&I))
        InOrder.push_back(&I);
  Builder Entry(gatherStaticAllocas(F));
  Entry.SetCurrentDebugLocation({});
  for (Instruction *I : InOrder)
    if (isVariable(I))
      Entry.CreateStore(Entry.getInt64(0),
                        Variables[I] = Entry.createSlot(Entry.getInt64Ty(), "source"));
  takeParameters();
  for (Instruction *I : InOrder)
    if (Value *Source = isVariable(I) ? nullptr : compute(*I))
      Emitted[I] = Source;
  for (Instruction *I : InOrder)
    if (auto *Merge = dyn_cast<PHINode>(I))
      for (const Use &Choice : Merge->incoming_values())
        cast<PHINode>(of(Merge))->addIncoming(ofOperand(Choice), Merge->getIncomingBlock(Choice));
  for (StoreInst *Store : Assignments)
    Builder(Store).CreateStore(ofOperand(Store->getOperandUse(0)),
                               Variables.lookup(Store->getPointerOperand()));
}
