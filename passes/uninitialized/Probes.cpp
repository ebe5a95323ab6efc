#include "Probes.h"

#include "Marks.h"
#include "support/Options.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Instrumentation/MemorySanitizer.h"

using namespace llvm;
using namespace scc;

/// Where the pass is told that origins lie. No such address exists, so it gives their accesses away.
constexpr uint64_t OriginBase = uint64_t{0x5cc} << 48;
constexpr StringLiteral ProbeName = "scc.probe";

Type *scc::shadowTypeOf(Type *T, const DataLayout &Layout) {
  if (auto *Struct = dyn_cast<StructType>(T))
    return StructType::get(
        T->getContext(),
        to_vector(map_range(Struct->elements(), [&](Type *E) { return shadowTypeOf(E, Layout); })),
        Struct->isPacked());
  if (auto *Array = dyn_cast<ArrayType>(T))
    return ArrayType::get(shadowTypeOf(Array->getElementType(), Layout), Array->getNumElements());
  return T->getWithNewType(
      IntegerType::get(T->getContext(), Layout.getTypeSizeInBits(T->getScalarType())));
}

Value *scc::isSet(IRBuilderBase &B, Value *Shadow) {
  Type *T = Shadow->getType();
  if (!T->isAggregateType())
    return B.CreateIsNotNull(B.CreateBitCast(Shadow, B.getIntNTy(T->getPrimitiveSizeInBits())));
  Value *Any = B.getFalse();
  for (const unsigned Index :
       seq<unsigned>(T->isArrayTy() ? T->getArrayNumElements() : T->getStructNumElements()))
    Any = B.CreateOr(isSet(B, B.CreateExtractValue(Shadow, Index)), Any);
  return Any;
}

void Source::resolve(Value *NewShadow, Value *NewOrigin) const {
  Shadow->replaceAllUsesWith(NewShadow);
  Origin->replaceAllUsesWith(NewOrigin);
}

Value *Sink::shadow() const {
  return ShadowStore ? ShadowStore->getValueOperand()
                     : Constant::getNullValue(shadowTypeOf(Probe->getArgOperand(0)->getType(),
                                                           Probe->getDataLayout()));
}

Value *Sink::origin() const {
  return OriginStore ? OriginStore->getValueOperand()
                     : ConstantInt::get(Type::getInt32Ty(Probe->getContext()), 0);
}

bool Sink::isWritten() const {
  return isa<Constant>(shadow()) && cast<Constant>(shadow())->isNullValue();
}

static CallInst *createProbe(Type *Result, ArrayRef<Value *> Arguments, Instruction *Before) {
  IRBuilder<> B(Before);
  Value *Callee = Before->getModule()->getOrInsertFunction(ProbeName, B.getVoidTy()).getCallee();
  const SmallVector<Type *, 1> Types(map_range(Arguments, [](Value *V) { return V->getType(); }));
  return B.CreateCall(FunctionType::get(Result, Types, /*isVarArg=*/false), Callee, Arguments);
}

bool scc::isProbe(const Instruction &I) {
  return isa<CallInst>(I) && cast<CallInst>(I).getCalledOperand()->getName() == ProbeName;
}

Source &Probes::addSource(Value &V, Instruction *Before) {
  CallInst *Probe = createProbe(V.getType(), {}, Before);
  // Debug records are to keep the value itself.
  V.replaceUsesWithIf(Probe, [](const Use & /*U*/) { return true; });
  return Sources.emplace_back(Probe, &V);
}

Sink &Probes::addSink(Value *V, Instruction *Before) {
  return Sinks.emplace_back(createProbe(Type::getVoidTy(V->getContext()), V, Before));
}

static bool addsOriginBase(const Value *V) {
  const auto *Term =
      isa<AddOperator>(V) ? dyn_cast<ConstantInt>(cast<User>(V)->getOperand(1)) : nullptr;
  return Term && Term->equalsInt(OriginBase);
}

/// Strips the arithmetic that the pass does on addresses, down to a global or to the sum with OriginBase.
static const Value *rootOf(const Value *Address) {
  while (!addsOriginBase(Address) &&
         is_contained<unsigned>({Instruction::GetElementPtr, Instruction::IntToPtr,
                                 Instruction::PtrToInt, Instruction::And, Instruction::Add},
                                Operator::getOpcode(Address)))
    Address = cast<User>(Address)->getOperand(0);
  return Address;
}

static bool isIn(const Value *Address, StringRef Prefix) {
  return isa<GlobalVariable>(rootOf(Address)) && rootOf(Address)->getName().starts_with(Prefix);
}

static bool isForItsRuntime(const Value *Address) {
  return isIn(Address, "__msan_param_") || isIn(Address, "__msan_retval_") ||
         addsOriginBase(rootOf(Address));
}

void Probes::harvest() {
  for (Source &Each : Sources) {
    Each.Shadow = Each.Probe->getNextNode();
    Each.Origin = Each.Shadow->getNextNode();
    if (!isa_and_present<LoadInst>(Each.Origin) ||
        !isIn(Each.Origin->getOperand(0), "__msan_retval_origin"))
      report_fatal_error("LLVM's MemorySanitizer pass has changed how it takes a call's result");
    Each.Probe->replaceAllUsesWith(Each.Real);
  }
  for (Sink &Each : Sinks) {
    for (Instruction *I = Each.Probe->getPrevNode();
         isa_and_present<StoreInst>(I) && !Each.ShadowStore; I = I->getPrevNode()) {
      if (isIn(I->getOperand(1), "__msan_param_origin"))
        Each.OriginStore = cast<StoreInst>(I);
      else if (isIn(I->getOperand(1), "__msan_param_tls"))
        Each.ShadowStore = cast<StoreInst>(I);
    }
  }
}

/// The pass has given the memory that va_arg reads a shadow, and is about to give it origins.
static void adoptArguments(MemCpyInst &Copy) {
  Value *Address = cast<User>(cast<User>(rootOf(Copy.getRawDest()))->getOperand(0))->getOperand(0);
  Builder B(&Copy);
  callRuntime(B, runtime::__scc_adopt_arguments, {Address, Copy.getLength(), Copy.getRawSource()});
}

/// The pass reports what it cannot follow, such as a divisor or an operand of assembly.
static void reportUse(CallInst &Warning) {
  Builder B(&Warning);
  callRuntime(B, runtime::__scc_use_value,
              {Warning.getArgOperand(0), B.getInt64(SCC_IS_COMPUTED_WITH), B.getInt64(0)});
}

/// Returns whether \p I is to go.
static bool replaceOwnPart(Instruction &I) {
  if (const Value *Address = getLoadStorePointerOperand(&I))
    return isForItsRuntime(Address);
  if (auto *Bulk = dyn_cast<MemIntrinsic>(&I)) {
    auto *Copy = dyn_cast<MemCpyInst>(Bulk);
    if (Copy && addsOriginBase(rootOf(Copy->getRawDest())))
      adoptArguments(*Copy);
    return isForItsRuntime(Bulk->getRawDest()) || (Copy && isForItsRuntime(Copy->getRawSource()));
  }
  auto *Call = dyn_cast<CallInst>(&I);
  const bool IsWarning =
      Call && Call->getCalledOperand()->getName() == "__msan_warning_with_origin";
  if (IsWarning)
    reportUse(*Call);
  return IsWarning || isProbe(I);
}

void scc::eraseProbes(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!replaceOwnPart(I))
      continue;
    if (!I.use_empty())
      I.replaceAllUsesWith(Constant::getNullValue(I.getType()));
    I.eraseFromParent();
  }
}

static void configure(StringRef Name, const Twine &Value) {
  cl::Option *Option = cl::getRegisteredOptions().lookup(Name);
  if (!Option)
    report_fatal_error("LLVM's MemorySanitizer pass has no option '" + Name + "'");
  Option->addOccurrence(0, Name, Value.str());
}

static void removeModuleFlag(Module &M, StringRef Name) {
  NamedMDNode *Flags = M.getOrInsertModuleFlagsMetadata();
  const SmallVector<MDNode *> All(Flags->operands());
  Flags->clearOperands();
  for (MDNode *Flag : All)
    if (cast<MDString>(Flag->getOperand(1))->getString() != Name)
      Flags->addOperand(Flag);
}

static void correctItsGlobals(Module &M) {
  for (GlobalVariable &Global : make_early_inc_range(M.globals())) {
    const StringRef Name = Global.getName();
    if (Name == "__msan_track_origins" && options::TrackOrigins)
      Global.setInitializer(ConstantInt::get(Global.getValueType(), options::TrackOrigins));
    else if ((Name == "__msan_track_origins" || Name == "__msan_keep_going") && Global.use_empty())
      Global.eraseFromParent();
  }
}

void scc::runMemorySanitizer(Module &M, ModuleAnalysisManager &Analyses) {
  configure("msan-xor-mask", Twine(SCC_VALUE_SHADOW_MASK));
  configure("msan-shadow-base", Twine(SCC_VALUE_SHADOW_OFFSET));
  configure("msan-origin-base", Twine(OriginBase));
  configure("msan-instrumentation-with-call-threshold", "-1");
  // Otherwise whether `x * 10 > 100` is reported depends on the witness, since sums ignore their carries.
  configure("msan-handle-icmp-exact", "0");
  // Each load now branches. The allocator of -O0 gives every value that crosses a branch a stack slot of its
  // own, and frames would be four times MSan's.
  configure("optimize-regalloc", "1");

  // The pass goes by the attribute that also exempts a function from our other checks.
  SmallVector<Function *> Flipped;
  for (Function &F : M)
    if (!F.isDeclaration() && followsValues(F) == isExempt(F))
      Flipped.push_back(&F);
  auto Flip = [](Function *F) {
    isExempt(*F) ? F->removeFnAttr(Attribute::DisableSanitizerInstrumentation)
                 : F->addFnAttr(Attribute::DisableSanitizerInstrumentation);
  };
  for_each(Flipped, Flip);
  removeModuleFlag(M, "nosanitize_memory");
  MemorySanitizerPass({/*TrackOrigins=*/1, /*Recover=*/true, /*Kernel=*/false}).run(M, Analyses);
  for_each(Flipped, Flip);
  correctItsGlobals(M);
}

void scc::reachVariadicArraysByPointer(Module &M) {
  for (const StringRef Name : {"__msan_va_arg_tls", "__msan_va_arg_origin_tls"}) {
    GlobalVariable *Array = M.getNamedGlobal(Name);
    if (!Array)
      continue;
    auto *Pointer =
        cast<GlobalVariable>(M.getOrInsertGlobal((Name + "_at").str(), Array->getType()));
    Pointer->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
    convertUsersOfConstantsToInstructions({Array});
    for (Use &U : make_early_inc_range(Array->uses())) {
      auto *Place = cast<Instruction>(U.getUser());
      if (auto *Phi = dyn_cast<PHINode>(Place))
        Place = Phi->getIncomingBlock(U)->getTerminator();
      U.set(Builder(Place).CreateLoad(Array->getType(), Pointer, /*isVolatile=*/true));
    }
    Array->eraseFromParent();
  }
}
