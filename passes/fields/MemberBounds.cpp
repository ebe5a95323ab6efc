#include "MemberBounds.h"

#include "Members.h"
#include "analysis/Bases.h"
#include "analysis/Objects.h"
#include "follow/Notes.h"
#include "libcalls/LibcTable.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

/// The words of a bound's facts. The last is a vector.
enum Fact : uint8_t { Limit, Size, OffsetInStruct, RuntimeBound, RunEnds };

/// A longer run of arrays keeps its first ends and its last.
constexpr unsigned RunEndsInFacts = 8;

/// For no member at all, if \p Member is null.
static Constant *createFacts(Module &M, const annotation::Member *Member) {
  const annotation::Member Facts = Member ? *Member : annotation::Member();
  const std::string Symbol = "scc.member." + (Member ? Facts.spell() : "");
  if (GlobalVariable *Known = M.getNamedGlobal(Symbol))
    return Known;
  const uint64_t Reach = !Member                                            ? UINT64_MAX
                         : Facts.Traits & annotation::Member::MayBeFlexible ? INT64_MAX
                                                                            : Facts.Size;
  SmallVector<uint64_t, RunEndsInFacts> Ends(Facts.RunEnds.begin(), Facts.RunEnds.end());
  Ends.resize(RunEndsInFacts, Facts.Size);
  Ends.back() = Facts.RunEnds.empty() ? Facts.Size : Facts.RunEnds.back();
  Type *Word = Type::getInt64Ty(M.getContext());
  Constant *Contents =
      ConstantStruct::getAnon({ConstantInt::get(Word, Reach), ConstantInt::get(Word, Facts.Size),
                               ConstantInt::get(Word, Facts.Offset),
                               createBound(M, Facts.Size, SCC_BOUND_FIELD, Facts.Name),
                               ConstantDataVector::get(M.getContext(), Ends)},
                              /*Packed=*/true);
  auto *Global = new GlobalVariable(M, Contents->getType(), /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, Contents, Symbol);
  Global->setAlignment(Align(sizeof(uint64_t)));
  exemptGlobal(*Global);
  return Global;
}

static Value *read(Builder &B, Value *Facts, Fact Which) {
  if (const auto *Global = dyn_cast<GlobalVariable>(Facts))
    return Global->getInitializer()->getAggregateElement(Which);
  Type *Loaded = Which == RunEnds        ? FixedVectorType::get(B.getInt64Ty(), RunEndsInFacts)
                 : Which == RuntimeBound ? cast<Type>(B.getPtrTy())
                                         : B.getInt64Ty();
  LoadInst *Load = B.CreateAlignedLoad(Loaded, B.CreateConstGEP1_64(B.getInt64Ty(), Facts, Which),
                                       Align(sizeof(uint64_t)));
  setFlagMetadata(*Load, "invariant.load");
  return Load;
}

Value *MemberBound::limit(Builder &B) const { return read(B, Facts, Limit); }
Value *MemberBound::size(Builder &B) const { return read(B, Facts, Size); }
Value *MemberBound::offsetInStruct(Builder &B) const { return read(B, Facts, OffsetInStruct); }
Value *MemberBound::forRuntime(Builder &B) const { return read(B, Facts, RuntimeBound); }

Value *MemberBound::endsRunAt(Builder &B, Value *Length) const {
  return B.CreateOrReduce(
      B.CreateICmpEQ(read(B, Facts, RunEnds), B.CreateVectorSplat(RunEndsInFacts, Length)));
}

static bool storesPointer(const Instruction &I) {
  return isa<StoreInst>(I) && I.getOperand(0)->getType() == PointerType::getUnqual(I.getContext());
}

static hash_code spellingOf(const Value *Address) {
  if (const auto *Step = dyn_cast<GEPOperator>(Address))
    return hash_combine(Step->getSourceElementType(), Step->hasAllConstantIndices()
                                                          ? Step->getOperand(Step->getNumIndices())
                                                          : nullptr);
  const auto *Load = dyn_cast<LoadInst>(Address);
  return Load ? hash_combine('*', spellingOf(Load->getPointerOperand())) : hash_value(Address);
}

/// Hopes for the best, then strikes out functions and their callers.
Cursors::Cursors(Module &M) {
  for (const Function &F : M)
    if (!F.isDeclaration() && !F.isInterposable())
      Harmless.insert(&F);
  SmallVector<const Function *> Pending;
  for (const Function *F : Harmless)
    if (any_of(instructions(*F), [&](const Instruction &I) {
          return mayMoveAny(I) || (storesPointer(I) && !isa<AllocaInst>(I.getOperand(1)));
        }))
      Pending.push_back(F);
  while (!Pending.empty())
    if (const Function *F = Pending.pop_back_val(); Harmless.erase(F))
      for (const User *U : F->users())
        if (const auto *Call = dyn_cast<CallBase>(U))
          Pending.push_back(Call->getFunction());
}

bool Cursors::mayMoveAny(const Instruction &I) const {
  if (isOurs(I))
    return false;
  // As in `*where = text`. A member is spelled alike wherever it is stored.
  if (storesPointer(I))
    return !isa<AllocaInst, GlobalVariable, GEPOperator>(I.getOperand(1));
  // Only a struct's assignment copies pointers as a rule, and its size is constant.
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    return isa<Constant>(Copy->getLength()) && Copy->getDestAlign().valueOrOne() >= alignof(void *);
  const auto *Call = dyn_cast<CallBase>(&I);
  if (const auto *Code = Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr)
    return StringRef(Code->getConstraintString()).contains("~{memory}");
  return Call && !isa<IntrinsicInst>(Call) && !Call->onlyReadsMemory() &&
         !Harmless.contains(Call->getCalledFunction()) && !libc::findMatch(*Call);
}

Value *Cursors::at(Value *Address) {
  const auto *I = dyn_cast<Instruction>(Address);
  return I ? Names.try_emplace({I->getFunction(), spellingOf(I)}, Address).first->second : Address;
}

/// Whether \p View, laid over a member from its start, begins with an array of \p Size bytes. Then it is
/// the member's struct, or one around that. A union shows only one of its layouts.
static Value *beginsWithMember(Builder &B, Type *View, Value *Size) {
  const DataLayout &Layout = B.GetInsertBlock()->getDataLayout();
  Value *Begins = B.getFalse();
  for (; View->isAggregateType() && View->getNumContainedTypes();
       View = View->getContainedType(0)) {
    const auto *Struct = dyn_cast<StructType>(View);
    if (Struct && Struct->hasName() && Struct->getName().starts_with("union."))
      return B.getTrue();
    if (!Struct)
      Begins = B.CreateOr(B.CreateICmpEQ(Size, B.getInt64(Layout.getTypeAllocSize(View))), Begins);
  }
  return Begins;
}

/// container_of steps back to the start of a struct, and views that as the struct.
static Value *findsContainer(Builder &B, GetElementPtrInst &Step, const MemberBound &Bound) {
  const DataLayout &Layout = Step.getDataLayout();
  Type *View = Step.getSourceElementType();
  APInt Offset(64, 0);
  const bool StepsBack = View->isIntegerTy(8) && Step.accumulateConstantOffset(Layout, Offset) &&
                         Offset.isNonPositive();
  if (!StepsBack && !View->isStructTy())
    return B.getFalse();
  Value *Start = B.createAddress(Bound.Start);
  Value *Before = B.createAddress(Step.getPointerOperand());
  Value *Distance = B.CreateSub(Start, B.createAddress(&Step));
  Value *InStruct = Bound.offsetInStruct(B);
  if (StepsBack) {
    // `name[-1]` is likelier to be a slip than a way to a struct.
    if (Offset.isAllOnes())
      return B.getFalse();
    return B.CreateOr(
        B.CreateICmpEQ(Distance, InStruct),
        B.CreateAnd(B.CreateICmpEQ(Before, Start), B.CreateICmpSGT(Distance, InStruct)));
  }
  Value *ViewSize = B.getInt64(Layout.getTypeAllocSize(View));
  if (Step.getNumIndices() == 1) // As in `(struct header *)text - 1`.
    return B.CreateAnd(B.CreateICmpSGT(Distance, B.getInt64(0)),
                       B.CreateICmpEQ(Distance, InStruct));
  Value *Below = B.CreateSub(Start, Before);
  Value *Surrounds = B.CreateAnd(B.CreateICmpULT(B.createSum(Below, -1), ViewSize),
                                 B.CreateICmpUGE(Below, InStruct));
  return B.CreateOr(Surrounds,
                    B.CreateAnd(B.CreateIsNull(Below), beginsWithMember(B, View, Bound.size(B))));
}

MemberBound MemberBounds::none() const {
  return {ConstantPointerNull::get(PointerType::getUnqual(F.getContext())),
          createFacts(*F.getParent(), nullptr)};
}

MemberBound MemberBounds::choose(Builder &B, Value *Condition, MemberBound IfSo,
                                 MemberBound IfNot) const {
  if (const auto *Decided = dyn_cast<ConstantInt>(Condition))
    return Decided->isOne() ? IfSo : IfNot;
  return {B.CreateSelect(Condition, IfSo.Start, IfNot.Start),
          B.CreateSelect(Condition, IfSo.Facts, IfNot.Facts)};
}

MemberBound MemberBounds::ofStep(GetElementPtrInst &Step) {
  const MemberBound Before = of(Step.getPointerOperand());
  Step.setNoWrapFlags(GEPNoWrapFlags::none());
  Builder B(Step.getNextNode());
  return choose(B, findsContainer(B, Step, Before), none(), Before);
}

const MemberBounds::Slots &MemberBounds::slotsFor(Value *Place) {
  const auto [Found, IsNew] = Kept.try_emplace(Place);
  Slots &New = Found->second;
  if (!IsNew)
    return New;
  Builder B(gatherStaticAllocas(F));
  B.SetCurrentDebugLocation({});
  auto SlotWith = [&](Value *Initial, StringRef Name) {
    AllocaInst *Slot = B.createSlot(Initial->getType(), Name);
    B.CreateStore(Initial, Slot);
    return Slot;
  };
  New = {SlotWith(none().Start, "member"), SlotWith(none().Facts, "facts"), nullptr, nullptr};
  if (!isPlainVariable(Place)) {
    New.Pointer = SlotWith(none().Start, "cursor");
    New.Time = SlotWith(B.getInt64(0), "time");
    Clock = Clock ? Clock : SlotWith(B.getInt64(0), "clock");
  }
  return New;
}

MemberBound MemberBounds::ofLoad(LoadInst &Load) {
  const Slots &Place = slotsFor(Places.at(Load.getPointerOperand()));
  Builder B(Load.getNextNode());
  const MemberBound Stored{B.CreateLoad(B.getPtrTy(), Place.Start),
                           B.CreateLoad(B.getPtrTy(), Place.Facts)};
  if (!Place.Pointer)
    return Stored;
  // The pointer alone does not tell, since a struct and its first member have one address.
  Value *IsUnchanged = B.CreateAnd(B.CreateICmpEQ(&Load, B.CreateLoad(B.getPtrTy(), Place.Pointer)),
                                   B.CreateICmpEQ(B.CreateLoad(B.getInt64Ty(), Clock),
                                                  B.CreateLoad(B.getInt64Ty(), Place.Time)));
  return choose(B, IsUnchanged, Stored, none());
}

MemberBound MemberBounds::receive(Argument &Parameter) {
  Builder B(gatherStaticAllocas(F));
  B.SetCurrentDebugLocation({});
  const Note From = Note::forBound(F, Parameter.getArgNo());
  const Note::Reading Found = From.read(B, &Parameter);
  Value *IsValid = B.CreateAnd(From.isWaiting(B), Found.IsValid);
  From.erase(B);
  return choose(B, IsValid, {Found.Contents[0], Found.Contents[1]}, none());
}

MemberBound MemberBounds::compute(Value *Pointer) {
  if (auto *Parameter = dyn_cast<Argument>(Pointer))
    return receive(*Parameter);
  auto &I = *cast<Instruction>(Pointer);
  if (const std::optional<annotation::Member> Member = boundingMemberAt(I))
    return {Pointer, createFacts(*F.getParent(), &*Member)};
  if (auto *Step = dyn_cast<GetElementPtrInst>(&I))
    return ofStep(*Step);
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return ofLoad(*Load);
  Builder B(&I);
  if (isa<SelectInst>(I))
    return choose(B, I.getOperand(0), of(I.getOperand(1)), of(I.getOperand(2)));
  auto *Merge = dyn_cast<PHINode>(&I);
  if (!Merge)
    return of(stepBack(&I));
  PHINode *Start = B.CreatePHI(B.getPtrTy(), 2);
  PHINode *Facts = B.CreatePHI(B.getPtrTy(), 2);
  Known[Merge] = {Start, Facts};
  for (auto [Choice, Block] : zip(Merge->incoming_values(), Merge->blocks())) {
    const MemberBound Each = of(Choice);
    Start->addIncoming(Each.Start, Block);
    Facts->addIncoming(Each.Facts, Block);
  }
  return {Start, Facts};
}

MemberBound MemberBounds::of(Value *Pointer) {
  if (!Flow.carries(Pointer))
    return none();
  if (const auto Found = Known.find(Pointer); Found != Known.end())
    return Found->second;
  const MemberBound Bound = compute(Pointer);
  return Known[Pointer] = Bound;
}

void MemberBounds::keep(StoreInst &Store) {
  const MemberBound Bound = of(Store.getValueOperand());
  const Slots &Place = slotsFor(Places.at(Store.getPointerOperand()));
  Builder B(&Store);
  B.CreateStore(Bound.Start, Place.Start);
  B.CreateStore(Bound.Facts, Place.Facts);
  if (Place.Pointer) {
    B.CreateStore(Store.getValueOperand(), Place.Pointer);
    B.CreateStore(B.CreateLoad(B.getInt64Ty(), Clock), Place.Time);
  }
}

MemberBounds::MemberBounds(Function &F, const PointerFlow &Flow, Cursors &Places)
    : F(F), Flow(Flow), Places(Places) {
  SmallVector<StoreInst *> Stores;
  SmallVector<Instruction *> Ticks;
  for (Instruction &I : instructions(F)) {
    if (storesPointer(I) && Flow.holdsCarrier(Places.at(I.getOperand(1))))
      Stores.push_back(cast<StoreInst>(&I));
    else if (Places.mayMoveAny(I))
      Ticks.push_back(&I);
  }
  for (Argument &Parameter : F.args())
    of(&Parameter); // No note may be left for a later call.
  for (StoreInst *Store : Stores)
    keep(*Store);
  if (!Clock)
    return;
  for (Instruction *Tick : Ticks) {
    Builder B(Tick);
    B.CreateStore(B.createSum(B.CreateLoad(B.getInt64Ty(), Clock), 1), Clock);
  }
}
