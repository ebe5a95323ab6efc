#include "FollowMemory.h"

#include "LoadFacts.h"
#include "MaskedStores.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace scc;

/// Up to this many bytes, a memcpy or a memset has its shadow seen to inline.
constexpr uint64_t LargestInlineSize = 64;

static Value *shadowAddress(Builder &B, Value *Address) {
  // Accesses at small offsets from one pointer then share the work.
  APInt Offset(64, 0);
  Value *Base =
      Address->stripAndAccumulateConstantOffsets(B.GetInsertBlock()->getDataLayout(), Offset,
                                                 /*AllowNonInbounds=*/true);
  if (!Offset.isSignedIntN(20) || Base->getType() != Address->getType() || isa<Constant>(Base)) {
    Base = Address;
    Offset = 0;
  }
  Value *Moved = B.CreateXor(B.createAddress(Base), SCC_VALUE_SHADOW_MASK);
  return B.CreatePtrAdd(B.CreateIntToPtr(Moved, B.getPtrTy()),
                        B.getInt(Offset + SCC_VALUE_SHADOW_OFFSET));
}

static Value *loadShadow(Builder &B, Type *Shadow, Value *Address) {
  return B.CreateAlignedLoad(Shadow, shadowAddress(B, Address), Align(1));
}

static void storeShadow(Builder &B, Value *Shadow, Value *Address) {
  B.CreateAlignedStore(Shadow, shadowAddress(B, Address), Align(1));
}

static bool hasValueShadow(const Value *Address) {
  return Address->getType()->getPointerAddressSpace() == 0;
}

static bool isAlwaysWritten(const Value *Address) {
  const auto *Global = dyn_cast<GlobalVariable>(getUnderlyingObject(Address));
  return !hasValueShadow(Address) || (Global && Global->isConstant());
}

static AllocaInst *asPrivate(Value *Address) {
  auto *Local = dyn_cast<AllocaInst>(Address);
  return Local && Local->hasMetadata(PrivateMetadata) ? Local : nullptr;
}

static Value *originOf(Builder &B, Value *Variable) {
  return B.CreateOr(B.CreateTrunc(B.createAddress(Variable), B.getInt32Ty()), SCC_VARIABLE_ORIGIN);
}

static Constant *allSet(Type *Shadow) {
  if (auto *Struct = dyn_cast<StructType>(Shadow))
    return ConstantStruct::get(Struct, to_vector(map_range(Struct->elements(), allSet)));
  if (auto *Array = dyn_cast<ArrayType>(Shadow))
    return ConstantArray::get(
        Array, SmallVector<Constant *>(Array->getNumElements(), allSet(Array->getElementType())));
  return Constant::getAllOnesValue(Shadow);
}

static uint64_t bytesIn(Type *T, const Instruction &I) {
  return std::min<uint64_t>(I.getDataLayout().getTypeStoreSize(T), (1 << SCC_SIZE_BITS) - 1);
}

MemoryFollower::MemoryFollower(Follower &Values) : Values(Values) {
  SmallVector<AllocaInst *> Locals;
  for (Instruction &I : instructions(Values.F)) {
    auto *Copied = isa<StoreInst>(I) ? dyn_cast<LoadInst>(I.getOperand(0)) : nullptr;
    if (isa<LoadInst>(I) && !isOurs(I) && !asPrivate(I.getOperand(0)))
      Facts[&I] = factsOf(cast<LoadInst>(I));
    else if (Copied && !asPrivate(Copied->getPointerOperand()))
      Facts[&I] = SCC_IS_COPIED;
    else if (AllocaInst *Local = asPrivate(&I); Local && reportsValues(Values.F))
      Locals.push_back(Local);
  }
  for (AllocaInst *Local : Locals)
    beginPrivate(*Local);
}

MemoryFollower::Slots MemoryFollower::slotsOf(AllocaInst &Local) {
  auto [Found, IsNew] = Private.try_emplace(&Local);
  if (IsNew) {
    Builder B(&Local);
    Found->second = {
        B.createSlot(shadowTypeOf(Local.getAllocatedType(), Local.getDataLayout()), "shadow"),
        B.createSlot(B.getInt32Ty(), "origin")};
  }
  return Found->second;
}

void MemoryFollower::beginPrivate(AllocaInst &Local) {
  if (Local.getName().contains(".addr")) // A parameter is stored at once.
    return;
  const Slots Beside = slotsOf(Local);
  Constant *Variable = describeVariable(Local, 0, "");
  SmallVector<Instruction *> Places = scopeStartsOf(Local);
  if (Places.empty())
    Places.push_back(&*Values.F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (Instruction *Place : Places) {
    Builder B(Place);
    B.SetCurrentDebugLocation({});
    B.CreateStore(allSet(Beside.Shadow->getAllocatedType()), Beside.Shadow);
    B.CreateStore(originOf(B, Variable), Beside.Origin);
  }
}

void MemoryFollower::followUnwritten(CallInst &Call) {
  const Source &From = Values.Probing.addSource(Call, Call.getNextNode());
  Values.defer([&From, &Call] {
    Builder B(&Call);
    From.resolve(allSet(From.Shadow->getType()), originOf(B, Call.getArgOperand(0)));
    Call.replaceAllUsesWith(Constant::getNullValue(Call.getType()));
    Call.eraseFromParent();
  });
}

/// Whether what \p Load reads of a local is still its fill, and no unchecked code has run since. The runtime
/// would find the same.
static Value *isAsBorn(Builder &B, LoadInst &Load, const GlobalVariable &Variable, Type *Shadow) {
  auto Field = [&](unsigned Index) {
    return cast<ConstantInt>(Variable.getInitializer()->getAggregateElement(Index))->getZExtValue();
  };
  const uint64_t Size = Field(0);
  const uint64_t Offset = Field(1);
  auto FromBirth = [&](Type *T, uint64_t At) {
    return loadShadow(B, T,
                      B.CreatePtrAdd(Load.getPointerOperand(), B.getInt64(Size - Offset + At)));
  };
  Value *Clock = B.CreateLoad(
      B.getInt32Ty(), B.CreateIntToPtr(B.getInt64(SCC_OUTSIDE_CLOCK_ADDRESS), B.getPtrTy()));
  return B.CreateAnd(B.CreateICmpEQ(FromBirth(B.getInt32Ty(), offsetof(scc_birth, time)), Clock),
                     B.CreateICmpEQ(FromBirth(Shadow, offsetof(scc_birth, salt) + (Offset % 8)),
                                    B.CreateBitOrPointerCast(&Load, Shadow)));
}

static void lowerLoad(LoadInst &Load, const Follower::Load &Followed, uint64_t Facts) {
  const Source &From = *Followed.Of;
  const Follower::Use *Use = Followed.ReportsFor;
  if (!Use && From.Shadow->use_empty())
    return;
  Value *Address = Load.getPointerOperand();
  Type *Shadow = From.Shadow->getType();
  Builder Hot(From.Probe);
  RarePath Path(isSet(Hot, loadShadow(Hot, Shadow, Address)), From.Probe,
                Use ? Use->At : Load.getDebugLoc());
  Builder &B = Path.inside();
  Value *SizeAndFacts = B.getInt64(bytesIn(Load.getType(), Load) + Facts);
  Value *Member = textOrNull(B, textOf(Load, MemberMetadata));
  if (Use) {
    callRuntime(B, runtime::__scc_load_and_use,
                {Address, SizeAndFacts, Member, B.getInt64(Use->Mark.Purpose)});
    return;
  }
  auto Examine = [&](Builder &At) {
    return callRuntime(At, runtime::__scc_load_unwritten, {Address, SizeAndFacts, Member});
  };
  Value *Origin = nullptr;
  if (const MDNode *Node = Load.getMetadata(VariableMetadata)) {
    auto *Variable = mdconst::extract<GlobalVariable>(Node->getOperand(0));
    Value *IsChanged = B.CreateNot(isAsBorn(B, Load, *Variable, Shadow));
    Value *OfVariable = originOf(B, Variable);
    RarePath Changed(IsChanged, &*B.GetInsertPoint(), Load.getDebugLoc());
    Origin = Changed.orElse(Examine(Changed.inside()), OfVariable);
    B.SetInsertPoint(&*B.GetInsertPoint());
  } else {
    Origin = Examine(B);
  }
  Value *Left = B.CreateSelect(B.CreateIsNull(Origin), Constant::getNullValue(Shadow),
                               loadShadow(B, Shadow, Address));
  From.resolve(Path.orZero(Left), Path.orZero(Origin));
}

void MemoryFollower::followLoad(LoadInst &Load, uint64_t LoadFacts) {
  if (!reportsValues(Values.F) || Load.use_empty() || isAlwaysWritten(Load.getPointerOperand()))
    return;
  AllocaInst *Local = asPrivate(Load.getPointerOperand());
  Source &From = Values.Probing.addSource(Load, Load.getNextNode());
  if (!Local) {
    Values.defer([&Load, &Followed = Values.addLoad(From), LoadFacts] {
      lowerLoad(Load, Followed, LoadFacts);
    });
    return;
  }
  Values.defer([&From, Beside = slotsOf(*Local)] {
    Builder B(From.Probe);
    From.resolve(B.CreateLoad(From.Shadow->getType(), Beside.Shadow),
                 B.CreateLoad(B.getInt32Ty(), Beside.Origin));
  });
}

static void lowerStore(StoreInst &Store, const Sink &To, uint64_t Facts) {
  Value *Address = Store.getPointerOperand();
  // Another thread may load the value at once, and must find its shadow there.
  if (Store.isAtomic()) {
    Builder B(&Store);
    storeShadow(B, Constant::getNullValue(To.shadow()->getType()), Address);
    return;
  }
  Instruction *Next = Store.getNextNode();
  Builder Hot(Next);
  Hot.SetCurrentDebugLocation(Store.getDebugLoc());
  storeShadow(Hot, To.shadow(), Address);
  if (To.isWritten())
    return;
  RarePath Path(isSet(Hot, To.shadow()), Next, Store.getDebugLoc());
  Builder &B = Path.inside();
  callRuntime(B, runtime::__scc_store_unwritten,
              {Address, B.getInt64(bytesIn(To.shadow()->getType(), Store) + Facts), To.origin()});
}

void MemoryFollower::followStore(StoreInst &Store) {
  AllocaInst *Local = asPrivate(Store.getPointerOperand());
  if (!hasValueShadow(Store.getPointerOperand()) || (Local && !reportsValues(Values.F)))
    return;
  const Sink &To = Values.Probing.addSink(Store.getValueOperand(), &Store);
  if (!Local) {
    Values.defer([&To, &Store, Known = Facts.lookup(&Store)] { lowerStore(Store, To, Known); });
    return;
  }
  Values.defer([&To, &Store, Beside = slotsOf(*Local)] {
    Builder B(&Store);
    B.CreateStore(To.shadow(), Beside.Shadow);
    B.CreateStore(To.origin(), Beside.Origin);
  });
}

/// The shadow cannot change in one step with the value. So the old value is loaded first, and its shadow
/// counts only if the update then finds that same value.
void MemoryFollower::followUpdate(Instruction &Update, Type *Of) {
  Value *Address = Update.getOperand(0);
  if (!hasValueShadow(Address))
    return;
  if (isa<AtomicRMWInst>(Update) && Of->isIntOrPtrTy() && !Update.use_empty() &&
      bytesIn(Of, Update) <= 8) {
    LoadInst *Before = Builder(&Update).CreateLoad(Of, Address);
    Before->setAtomic(AtomicOrdering::Monotonic);
    IRBuilder<> B(Update.getNextNode());
    auto *IsSame = makeOurs(cast<Instruction>(B.CreateICmpEQ(&Update, Before)));
    Value *Result = B.CreateSelect(IsSame, Before, &Update);
    Update.replaceUsesWithIf(
        Result, [&](const Use &U) { return U.getUser() != IsSame && U.getUser() != Result; });
    followLoad(*Before, SCC_IS_USED_WHOLE);
  }
  Values.defer([&Update, Of] {
    Builder B(&Update);
    storeShadow(B, Constant::getNullValue(shadowTypeOf(Of, Update.getDataLayout())),
                Update.getOperand(0));
  });
}

static void lowerBulk(MemIntrinsic &Bulk, bool IsAllWritten) {
  Value *To = Bulk.getRawDest();
  Value *From = IsAllWritten ? nullptr : cast<MemTransferInst>(Bulk).getRawSource();
  const auto *Size = dyn_cast<ConstantInt>(Bulk.getLength());
  Builder B(&Bulk);
  if (!Size || Size->isZero() || Size->getValue().ugt(LargestInlineSize)) {
    From ? callRuntime(B, runtime::__scc_copy_values, {To, From, Bulk.getLength()})
         : callRuntime(B, runtime::__scc_note_written, {To, Bulk.getLength()});
    return;
  }
  if (From) {
    // Pieces of one width, of which the last may overlap the one before.
    const uint64_t Bytes = Size->getZExtValue();
    const uint64_t Width = std::min<uint64_t>(bit_floor(Bytes), 8);
    Value *Bits = B.getIntN(8 * Width, 0);
    for (uint64_t At = 0; At < Bytes; At += Width)
      Bits = B.CreateOr(loadShadow(B, Bits->getType(),
                                   B.CreatePtrAdd(From, B.getInt64(std::min(At, Bytes - Width)))),
                        Bits);
    Instruction *Rare = nullptr;
    Instruction *Usual = nullptr;
    SplitBlockAndInsertIfThenElse(B.CreateIsNotNull(Bits), Bulk.getIterator(), &Rare, &Usual,
                                  MDBuilder(B.getContext()).createUnlikelyBranchWeights());
    B.SetInsertPoint(Rare);
    callRuntime(B, runtime::__scc_copy_values, {To, From, Bulk.getLength()});
    B.SetInsertPoint(Usual);
  }
  B.CreateMemSetInline(shadowAddress(B, To), Align(1), B.getInt8(0), Bulk.getLength());
}

void MemoryFollower::followBulk(MemIntrinsic &Bulk) {
  const auto *Transfer = dyn_cast<MemTransferInst>(&Bulk);
  const bool IsAllWritten = !Transfer || isAlwaysWritten(Transfer->getRawSource());
  if (hasValueShadow(Bulk.getRawDest()))
    Values.defer([&Bulk, IsAllWritten] { lowerBulk(Bulk, IsAllWritten); });
}

/// LLVM's pass reads the shadow of masked loads and the like as it is, so that is put right first.
static void settleReads(CallBase &Call) {
  auto Settle = [&](Value *Address, Type *Of) {
    Builder B(&Call);
    if (hasValueShadow(Address))
      callRuntime(B, runtime::__scc_load_unwritten,
                  {Address, B.getInt64(bytesIn(Of, Call)), B.getInt64(0)});
  };
  const bool LoadsVector =
      isa<IntrinsicInst>(Call) && Call.getType()->isVectorTy() && Call.mayReadFromMemory();
  for (const Use &Argument : Call.args()) {
    const unsigned Index = Argument.getOperandNo();
    if (Index >= Call.getFunctionType()->getNumParams() && Call.isByValArgument(Index))
      Settle(Argument, Call.getParamByValType(Index));
    else if (LoadsVector && Argument->getType()->isPointerTy())
      Settle(Argument, Call.getType());
    else if (Index == 0 && Call.getIntrinsicID() == Intrinsic::masked_gather)
      for (const unsigned Lane : seq(cast<FixedVectorType>(Call.getType())->getNumElements()))
        Settle(Builder(&Call).CreateExtractElement(Argument, Lane),
               Call.getType()->getScalarType());
  }
}

bool MemoryFollower::follow(Instruction &I) {
  if (isUnwritten(&I)) {
    followUnwritten(cast<CallInst>(I));
  } else if (auto *Load = dyn_cast<LoadInst>(&I)) {
    followLoad(*Load, Facts.lookup(Load));
  } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
    followStore(*Store);
  } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
    if (isa<AtomicCmpXchgInst>(I))
      Values.addUse(I.getOperand(1), &I, {SCC_DECIDES, ""});
    followUpdate(I, I.getOperand(1)->getType());
  } else if (auto *Bulk = dyn_cast<MemIntrinsic>(&I)) {
    followBulk(*Bulk);
  } else if (auto *Call = dyn_cast<CallBase>(&I); Call && !I.isLifetimeStartOrEnd()) {
    if (reportsValues(Values.F))
      settleReads(*Call);
    followMaskedStore(Values, *Call);
    return false;
  } else {
    return isa<AllocaInst>(I) || I.isLifetimeStartOrEnd();
  }
  return true;
}
