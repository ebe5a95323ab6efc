#include "FollowCalls.h"

#include "support/Options.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace scc;

/// It neither answers the handshake nor writes the program's memory unseen.
static bool needsNoHandshake(const CallBase &Call) {
  const StringRef Name = Call.getCalledOperand()->getName();
  return isOurs(Call) || isa<IntrinsicInst>(Call) || Call.hasMetadata(DescribedMetadata) ||
         any_of(std::array{"__msan_", "__asan_", "__lsan_", "__ubsan_", "__sanitizer_", "__afl_",
                           "__llvm_", "llvm_gc"},
                [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

/// Its arguments have been seen to, by mark-values and check-libc-calls.
static bool callsKnownLibrary(const CallBase &Call) {
  return Call.hasMetadata(LibraryMetadata) ||
         Call.getCalledOperand()->getName().starts_with("scc.wrapper.");
}

/// Whether the value is checked before it is handed over, and so needs no shadow.
static bool isCheckedEagerly(AttributeSet Attributes) {
  return options::EagerChecks && Attributes.hasAttribute(Attribute::NoUndef) &&
         !Attributes.hasAttribute(Attribute::ByVal);
}

static unsigned slotsFor(Type *T, const DataLayout &Layout) {
  return T->isSized() ? divideCeil(Layout.getTypeAllocSize(T), 8) : 0;
}

static bool fitsSlots(Type *T, const DataLayout &Layout) {
  return slotsFor(T, Layout) - 1 < SCC_CALL_SLOTS;
}

static unsigned slotCount(FunctionType &Type, const DataLayout &Layout) {
  unsigned Slots = 0;
  for (llvm::Type *T : Type.params())
    Slots += slotsFor(T, Layout);
  return std::min<unsigned>(Slots, SCC_CALL_SLOTS);
}

static bool returnsShadow(const Function &F) {
  return fitsSlots(F.getReturnType(), F.getDataLayout()) &&
         !isCheckedEagerly(F.getAttributes().getRetAttrs());
}

/// A tail call's return may be shared with other paths, until the code generator copies it.
static void bringReturnsToTailCalls(Function &F) {
  for (BasicBlock &Block : F) {
    auto *Jump = dyn_cast<BranchInst>(Block.getTerminator());
    auto *Call = Jump && Jump->isUnconditional()
                     ? dyn_cast_if_present<CallInst>(Jump->getPrevNode())
                     : nullptr;
    auto *Return = Call && Call->isTailCall() && !needsNoHandshake(*Call)
                       ? dyn_cast<ReturnInst>(Jump->getSuccessor(0)->getFirstNonPHIIt())
                       : nullptr;
    if (Return && !Return->getParent()->getSinglePredecessor())
      FoldReturnIntoUncondBranch(Return, Return->getParent(), &Block);
  }
}

static bool canStayJump(const CallInst &Call) {
  const auto *Return = dyn_cast<ReturnInst>(Call.getNextNode());
  const Function &F = *Call.getFunction();
  if (Call.isMustTailCall())
    return true;
  if (!Call.isTailCall() || !Return || Call.hasByValArgument() || Call.isInlineAsm() ||
      needsNoHandshake(Call) || Call.hasMetadata(ConfinedMetadata))
    return false;
  return !Return->getReturnValue() || (Return->getReturnValue() == &Call && reportsValues(F) &&
                                       (returnsShadow(F) || Call.hasRetAttr(Attribute::NoUndef)));
}

/// The functions of `target_clones` are only called through an ifunc, so they go by its address. But a linker
/// crashes on bitcode that takes that. There the resolver stands in, which only this module knows.
void CallGraphFacts::nameThroughResolver(GlobalIFunc &IFunc, bool IsBeforeLinkTimeOptimization) {
  Function *Resolver = IFunc.getResolverFunction();
  Constant *Name = IsBeforeLinkTimeOptimization ? cast<Constant>(Resolver) : &IFunc;
  Names[&IFunc] = Name;
  auto IsInResolver = [&](const User *U) {
    const auto *I = dyn_cast<Instruction>(U);
    return I && I->getFunction() == Resolver && !isa<CallBase>(I);
  };
  for (Instruction &I : instructions(Resolver))
    for (Value *Operand : I.operands())
      if (auto *F = dyn_cast<Function>(Operand);
          F && (F->hasLocalLinkage() || F->getName().contains('.')) &&
          all_of(F->users(), IsInResolver))
        Names[F] = Name;
}

CallGraphFacts::CallGraphFacts(Module &M, bool IsBeforeLinkTimeOptimization) {
  for (GlobalIFunc &IFunc : M.ifuncs())
    nameThroughResolver(IFunc, IsBeforeLinkTimeOptimization);
  for (Function &F : make_filter_range(M, followsValues))
    if (F.hasLocalLinkage() && !F.hasAddressTaken() && !F.isVarArg())
      Closed.insert(&F);
  for (Function &F : M) {
    if (followsValues(F))
      bringReturnsToTailCalls(F);
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      const bool IsJump = isa<CallInst>(I) && followsValues(F) && canStayJump(cast<CallInst>(I));
      if (IsJump) {
        TailCalls.insert(Call);
        Closed.erase(&F);
      }
      if (IsJump || (Call && (!followsValues(F) || needsNoHandshake(*Call))))
        Closed.erase(Call->getCalledOperand());
    }
  }
}

static GlobalVariable *declareState(Module &M) {
  auto *State = cast<GlobalVariable>(M.getOrInsertGlobal(
      SCC_CALL_STATE, ArrayType::get(Type::getInt8Ty(M.getContext()), sizeof(scc_call_state))));
  State->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
  State->setAlignment(Align(alignof(scc_call_state)));
  // An executable has its own definition, at an offset that the linker knows.
  State->setDSOLocal(M.getPIELevel() != PIELevel::Default || M.getPICLevel() == PICLevel::NotPIC);
  return State;
}

static size_t shadowOffset(size_t Slot) { return offsetof(scc_call_state, shadows) + (8 * Slot); }
static size_t originOffset(size_t Slot) { return offsetof(scc_call_state, origins) + (4 * Slot); }

Value *CallFollower::field(Builder &B, size_t Offset) const {
  return B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), State, Offset);
}

// Volatile, since a signal handler and other threads look at it.
void CallFollower::setCallee(Builder &B, Value *To) const {
  B.CreateStore(To, State, /*isVolatile=*/true);
}

/// A by-value argument's slot has the address of its original. What has no slots counts as written.
SmallVector<CallFollower::Passed> CallFollower::layOut(FunctionType &Type,
                                                       AttributeList Attributes) const {
  SmallVector<Passed> All;
  unsigned Slot = 0;
  for (auto [Index, T] : enumerate(Type.params())) {
    const unsigned Slots = slotsFor(T, F.getDataLayout());
    if (Slots && Slot + Slots <= SCC_CALL_SLOTS &&
        !isCheckedEagerly(Attributes.getParamAttrs(Index)))
      All.push_back({static_cast<unsigned>(Index), Slot, Slots});
    Slot += Slots;
  }
  return All;
}

static bool startsThread(const Function &F) {
  return any_of(F.getEntryBlock(), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallInst>(&I);
    return Call && Call->getCalledOperand()->getName() == runtime::__scc_thread_entered.Name;
  });
}

CallFollower::CallFollower(Follower &Values, const CallGraphFacts &Graph)
    : Values(Values), Graph(Graph), F(Values.F), State(declareState(*F.getParent())),
      Parameters(layOut(*F.getFunctionType(), F.getAttributes())), StartsThread(startsThread(F)) {
  // LLVM's pass would look for the shadow of any parameter that has no probe.
  Instruction *Prologue = gatherStaticAllocas(F);
  for (Argument &Parameter : F.args()) {
    if (Parameter.use_empty() || !Parameter.getType()->isSized())
      continue;
    Source &In = Values.Probing.addSource(Parameter, Prologue);
    Unpassed.push_back(&In);
    for (Passed &Each : Parameters)
      if (Each.Index == Parameter.getArgNo() && !Parameter.hasByValAttr())
        Each.In = Unpassed.pop_back_val();
  }
}

void CallFollower::resolveWrittenParameters() {
  for (const Source *Each : Unpassed)
    Each->resolve(Constant::getNullValue(Each->Shadow->getType()),
                  Constant::getNullValue(Each->Origin->getType()));
}

/// LLVM's pass takes variadic arguments' shadow from thread-locals, which an unchecked caller has not set.
static void forgetVariadicArguments(Builder &B) {
  constexpr uint64_t RegisterArea = 176;
  Module &M = *B.GetInsertBlock()->getModule();
  if (GlobalVariable *Shadows = M.getNamedGlobal("__msan_va_arg_tls"))
    B.CreateMemSetInline(Shadows, Align(8), B.getInt8(0), B.getInt64(RegisterArea));
  if (GlobalVariable *Size = M.getNamedGlobal("__msan_va_arg_overflow_size_tls"))
    B.CreateStore(B.getInt64(0), Size);
}

void CallFollower::lowerPrologue() {
  const bool IsClosed = Graph.isClosed(&F);
  Instruction *Place = gatherStaticAllocas(F);
  Builder Hot(Place);
  Hot.SetCurrentDebugLocation({});
  Caller = Hot.getInt64(0);
  if (IsClosed && Parameters.empty())
    return;
  Value *Self = Graph.nameOf(&F);
  DebugLoc At;
  if (DISubprogram *Source = F.getSubprogram())
    At = DILocation::get(F.getContext(), Source->getLine(), 0, Source);
  Value *Found = Hot.CreateLoad(Hot.getInt64Ty(), State, /*isVolatile=*/true);
  // Only a caller that has set them up passes values to a variadic function.
  Value *IsRare = F.isVarArg()
                      ? Hot.getTrue()
                      : Hot.CreateICmpNE(Found, IsClosed ? Caller : Hot.createAddress(Self));
  RarePath Path(IsRare, Place, At);
  Builder &B = Path.inside();
  RarePath Foreign(B.CreateICmpNE(Found, B.CreateOr(B.createAddress(Self), SCC_PASSES)),
                   &*B.GetInsertPoint(), At);
  Value *From = Foreign.orZero(
      callRuntime(Foreign.inside(), runtime::__scc_enter,
                  {Self, B.getInt64(slotCount(*F.getFunctionType(), F.getDataLayout())),
                   B.getInt64(StartsThread)}));
  B.SetInsertPoint(&*B.GetInsertPoint());
  B.SetCurrentDebugLocation(At);
  Builder After(Place);
  After.SetCurrentDebugLocation({});
  if (!IsClosed)
    Caller = Path.orZero(From);
  setCallee(IsClosed ? B : After, B.getInt64(0));
  auto Load = [&](Type *T, size_t Offset) {
    return Path.orZero(B.CreateAlignedLoad(T, field(B, Offset), Align(4)));
  };
  for (Argument &Parameter : F.args()) {
    const auto *Each =
        find_if(Parameters, [&](const Passed &P) { return P.Index == Parameter.getArgNo(); });
    if (Parameter.hasByValAttr())
      callRuntime(After, runtime::__scc_copy_values,
                  {&Parameter,
                   Each == Parameters.end() ? B.getInt64(0)
                                            : Load(B.getInt64Ty(), shadowOffset(Each->Slot)),
                   B.getInt64(Parameter.getPassPointeeByValueCopySize(F.getDataLayout()))});
    else if (Each != Parameters.end() && Each->In)
      Each->In->resolve(Load(Each->In->Shadow->getType(), shadowOffset(Each->Slot)),
                        Load(B.getInt32Ty(), originOffset(Each->Slot)));
  }
  if (F.isVarArg())
    forgetVariadicArguments(RarePath(After.CreateIsNotNull(Caller), Place, At).inside());
}

void CallFollower::announce(CallBase &Call, ArrayRef<Passed> Arguments, bool IsVariadic) {
  Value *Callee = Graph.nameOf(Call.getCalledOperand());
  const bool IsTail = Graph.isTailCall(&Call);
  Builder Hot(&Call);
  // After a jump, the callee answers this function's caller, and must know if that is unchecked.
  Value *IsCallerChecked = IsTail ? Hot.CreateIsNull(Caller) : Hot.getTrue();
  if (IsTail)
    setCallee(Hot, Hot.CreateSelect(IsCallerChecked, Hot.createAddress(Callee),
                                    Hot.getInt64(SCC_RUNS_OUTSIDE)));
  else if (Call.hasMetadata(ConfinedMetadata))
    setCallee(Hot, Hot.getInt64(SCC_RUNS_CONFINED));
  else if (!Graph.isClosed(Callee))
    setCallee(Hot, Hot.createAddress(Callee));

  Value *Passes = Hot.getInt1(IsVariadic);
  for (const Passed &Each : Arguments)
    if (!Each.Out || !Each.Out->isWritten())
      Passes = Each.Out ? Hot.CreateOr(isSet(Hot, Each.Out->shadow()), Passes) : Hot.getTrue();
  if (Passes == Hot.getFalse())
    return;
  RarePath Path(Hot.CreateAnd(Passes, IsCallerChecked), &Call, Call.getDebugLoc());
  Builder &B = Path.inside();
  const uint64_t Slots = slotCount(*Call.getFunctionType(), F.getDataLayout());
  B.CreateMemSetInline(field(B, shadowOffset(0)), Align(8), B.getInt8(0), B.getInt64(8 * Slots));
  uint64_t Scalars = 0;
  for (const Passed &Each : Arguments) {
    if (Each.Out && Each.Out->isWritten())
      continue;
    B.CreateAlignedStore(Each.Out ? Each.Out->shadow() : Call.getArgOperand(Each.Index),
                         field(B, shadowOffset(Each.Slot)), Align(8));
    for (const unsigned Slot : seq(Each.Slot, Each.Slot + Each.Slots)) {
      B.CreateStore(Each.Out ? Each.Out->origin() : B.getInt32(0), field(B, originOffset(Slot)));
      Scalars |= uint64_t{Each.Out && Call.paramHasAttr(Each.Index, Attribute::NoUndef)} << Slot;
    }
  }
  // Within one module an origin needs no translation, and the callee will not use what it is passed unseen.
  const Function *Known = Call.getCalledFunction();
  if (Known && followsValues(*Known) && Known->isDSOLocal()) {
    B.CreateStore(B.getInt32(0), field(B, offsetof(scc_call_state, pending_origin)));
    setCallee(B, B.CreateOr(B.createAddress(Callee), SCC_PASSES));
  } else {
    callRuntime(B, runtime::__scc_pass_values, {Callee, B.getInt64(Slots), B.getInt64(Scalars)});
  }
}

void CallFollower::resumeAfter(CallBase &Call, bool TakesResult) {
  Instruction *Place = placeAfter(Call);
  Source *Result = TakesResult ? &Values.Probing.addSource(Call, Place) : nullptr;
  // Something that stays right behind the call, whatever else is put there.
  Instruction *Anchor =
      Result ? Result->Probe : Values.Probing.addSink(Builder(Place).getTrue(), Place).Probe;
  Values.defer([this, &Call, Result, Anchor] {
    Builder Hot(Anchor);
    // Until a longjmp comes back, setjmp has written nothing but its own buffer.
    if (Call.hasFnAttr(Attribute::ReturnsTwice) && Call.getType()->isIntegerTy() &&
        Call.getCalledOperand()->getName().ends_with("setjmp"))
      setCallee(Hot, Hot.CreateSelect(Hot.CreateIsNull(&Call), Hot.getInt64(0),
                                      Hot.getInt64(SCC_RUNS_OUTSIDE)));
    RarePath Path(Hot.CreateIsNotNull(Hot.CreateLoad(Hot.getInt64Ty(), State, /*isVolatile=*/true)),
                  Anchor, Call.getDebugLoc());
    Builder &B = Path.inside();
    // The callee may be an allocator, or may have ended in a jump to one.
    Value *HasShadow = Call.getType() == B.getPtrTy() && !Graph.isClosed(Call.getCalledOperand())
                           ? callRuntime(B, runtime::__scc_resume_with_pointer, {&Call})
                           : callRuntime(B, runtime::__scc_resume);
    if (!Result)
      return;
    Type *Shadow = Result->Shadow->getType();
    Result->resolve(Path.orZero(B.CreateSelect(
                        B.CreateIsNull(HasShadow), Constant::getNullValue(Shadow),
                        B.CreateAlignedLoad(Shadow, field(B, shadowOffset(0)), Align(8)))),
                    Path.orZero(B.CreateLoad(B.getInt32Ty(), field(B, originOffset(0)))));
  });
}

void CallFollower::followCall(CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  const bool IsClosed = Graph.isClosed(Callee);
  const bool PassesValues = !callsKnownLibrary(Call);
  const AttributeList Attributes = IsClosed ? Callee->getAttributes() : Call.getAttributes();
  if (!Callee)
    Values.addUse(Call.getCalledOperand(), &Call, {SCC_ADDRESSES, ""});
  for (const unsigned Index : seq(Call.arg_size()))
    if (PassesValues && isCheckedEagerly(Attributes.getParamAttrs(Index)))
      Values.addUse(Call.getArgOperand(Index), &Call, {SCC_IS_PASSED, ""});

  SmallVector<Passed> Arguments = layOut(*Call.getFunctionType(), Attributes);
  // The original of a by-value argument may be gone after a jump.
  erase_if(Arguments, [&](const Passed &Each) {
    return !PassesValues || (Call.isByValArgument(Each.Index) && Graph.isTailCall(&Call));
  });
  for (Passed &Each : Arguments)
    if (!Call.isByValArgument(Each.Index))
      Each.Out = &Values.Probing.addSink(Call.getArgOperand(Each.Index), &Call);
  const bool IsVariadic =
      PassesValues && Call.getFunctionType()->isVarArg() && !Call.isMustTailCall();
  Values.defer([this, &Call, Arguments, IsVariadic] { announce(Call, Arguments, IsVariadic); });

  if (Graph.isTailCall(&Call) || Call.doesNotReturn() || (IsClosed && !returnsShadow(*Callee)))
    return;
  resumeAfter(Call, !Call.use_empty() && fitsSlots(Call.getType(), F.getDataLayout()) &&
                        !isCheckedEagerly(Attributes.getRetAttrs()));
}

/// LLVM's pass sees to the operands. Beyond those, assembly is unchecked code like any other, and so is an
/// instruction that LLVM knows only by its name, such as _fxsave.
static bool mayWriteUnseen(const CallBase &Call) {
  const bool TakesAddress = any_of(Call.args(), [&](const Use &U) {
    return U->getType()->isPointerTy() && !Call.getParamElementType(U.getOperandNo());
  });
  const auto *Code = dyn_cast<InlineAsm>(Call.getCalledOperand());
  if (!Code)
    return Call.getCalledFunction()->isTargetIntrinsic() && TakesAddress && Call.mayWriteToMemory();
  const StringRef Text = StringRef(Code->getAsmString()).trim();
  return !Text.empty() && Text != "pause" &&
         (TakesAddress || StringRef(Code->getConstraintString()).contains("~{memory}"));
}

static void tickOutsideClock(CallBase &Call) {
  Builder B(Call.isTerminator() ? &Call : Call.getNextNode()); // `asm goto` has many ways on.
  B.CreateAtomicRMW(AtomicRMWInst::Add,
                    B.CreateIntToPtr(B.getInt64(SCC_OUTSIDE_CLOCK_ADDRESS), B.getPtrTy()),
                    B.getInt32(1), Align(4), AtomicOrdering::Monotonic);
}

void CallFollower::followReturn(ReturnInst &Return) {
  if (ReturnsAfterJumps.contains(&Return))
    return;
  Value *Result = Return.getReturnValue();
  Sink *Out = nullptr;
  if (Result && (F.getName() == "main" || isCheckedEagerly(F.getAttributes().getRetAttrs())))
    Values.addUse(Result, &Return, {SCC_IS_RETURNED, ""});
  else if (Result && returnsShadow(F))
    Out = &Values.Probing.addSink(Result, &Return);
  Values.defer([this, &Return, Out] {
    Builder Hot(&Return);
    if (!Graph.isClosed(&F))
      setCallee(Hot, Caller);
    if (!Out || Out->isWritten())
      return;
    RarePath Path(isSet(Hot, Out->shadow()), &Return, Return.getDebugLoc());
    Builder &B = Path.inside();
    B.CreateAlignedStore(Out->shadow(), field(B, shadowOffset(0)), Align(8));
    B.CreateStore(Out->origin(), field(B, originOffset(0)));
    callRuntime(B, runtime::__scc_return_value, {Caller});
  });
}

bool CallFollower::follow(Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  if (Graph.isTailCall(&I))
    ReturnsAfterJumps.insert(I.getParent()->getTerminator());
  if (auto *Return = dyn_cast<ReturnInst>(&I)) {
    followReturn(*Return);
  } else if (isa<LandingPadInst, ResumeInst>(I)) { // An exception may pass through any code.
    Builder B(isa<ResumeInst>(I) ? &I : I.getNextNode());
    setCallee(B, B.getInt64(SCC_RUNS_OUTSIDE));
    if (isa<LandingPadInst>(I))
      callRuntime(B, runtime::__scc_resume);
  } else if (!Call) {
    return false;
  } else if (isa<IntrinsicInst>(Call) || Call->isInlineAsm()) {
    if (mayWriteUnseen(*Call))
      tickOutsideClock(*Call);
    return false;
  } else if (!needsNoHandshake(*Call) || Graph.isTailCall(Call)) {
    followCall(*Call);
    // LLVM's pass knows where each variadic argument goes.
    return !Call->getFunctionType()->isVarArg() || Call->isMustTailCall() ||
           callsKnownLibrary(*Call);
  }
  return true;
}
