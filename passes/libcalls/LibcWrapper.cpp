#include "LibcWrapper.h"

#include "Unwritten.h"
#include "support/Runtime.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace scc;

static bool hasBase(const Value *V) { return V->getType()->isPointerTy(); }

/// Those that say how the arguments are passed. The others may hold for this call site alone.
static AttributeList passingAttributes(LLVMContext &Context, AttributeList All, size_t Count) {
  auto Filter = [&](AttributeSet Set) {
    AttrBuilder Kept(Context);
    for (const auto Kind :
         {Attribute::SExt, Attribute::ZExt, Attribute::StructRet, Attribute::ByVal})
      if (Set.hasAttribute(Kind))
        Kept.addAttribute(Set.getAttribute(Kind));
    if (Set.hasAttribute(libc::PaddingAttribute))
      Kept.addAttribute(Set.getAttribute(libc::PaddingAttribute));
    if (Set.hasAttribute(Attribute::ByVal))
      Kept.addAlignmentAttr(Set.getAlignment());
    return AttributeSet::get(Context, Kept);
  };
  SmallVector<AttributeSet> Parameters;
  for (unsigned Index = 0; Index < Count; ++Index)
    Parameters.push_back(Filter(All.getParamAttrs(Index)));
  return AttributeList::get(Context, {}, Filter(All.getRetAttrs()), Parameters);
}

/// A function with `target("avx2")` must not share its wrapper with one that runs on any processor.
static AttributeSet processorOf(const Function &F) {
  AttrBuilder Kept(F.getContext());
  for (const StringRef Kind : {"target-cpu", "target-features"})
    if (F.hasFnAttribute(Kind))
      Kept.addAttribute(F.getFnAttribute(Kind));
  return AttributeSet::get(F.getContext(), Kept);
}

static FunctionType *typeOfWrapper(Type *Result, ArrayRef<Type *> Arguments) {
  SmallVector<Type *> Parameters(Arguments);
  append_range(Parameters, make_filter_range(Arguments, [](Type *T) { return T->isPointerTy(); }));
  return FunctionType::get(Result, Parameters, /*isVarArg=*/false);
}

static SmallVector<Type *> typesOfArguments(const CallBase &Call) {
  return to_vector(map_range(Call.args(), [](const Value *V) { return V->getType(); }));
}

/// \p Called and \p Arguments may differ from the callee's own type, which may be variadic.
static CallInst &define(Function &Callee, FunctionType *Called, ArrayRef<Type *> Arguments,
                        AttributeList Attributes, const Twine &Name) {
  Function *Wrapper =
      Function::createWithDefaultAttr(typeOfWrapper(Called->getReturnType(), Arguments),
                                      GlobalValue::InternalLinkage, 0, Name, Callee.getParent());
  Attributes = passingAttributes(Callee.getContext(), Attributes, Arguments.size());
  Wrapper->setAttributes(Attributes);
  Wrapper->addFnAttr(Attribute::NoInline);
  Wrapper->addFnAttr("frame-pointer", "all"); // The checkers find the real call site through it.
  Wrapper->setUWTableKind(UWTableKind::Default);
  exemptFunction(*Wrapper);

  IRBuilder<> B(BasicBlock::Create(Callee.getContext(), "", Wrapper));
  SmallVector<Value *> Passed(make_pointer_range(Wrapper->args()));
  Passed.resize(Arguments.size());
  CallInst *Inner = B.CreateCall(Called, &Callee, Passed);
  Inner->setAttributes(Attributes);
  Inner->setCallingConv(Callee.getCallingConv());
  Inner->addFnAttr(Attribute::NoBuiltin);
  if (Inner->getType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(Inner);
  return *Inner;
}

CallInst &scc::defineWrapper(Function &Callee, const Twine &Name) {
  FunctionType *Type = Callee.getFunctionType();
  return define(Callee, Type, Type->params(), Callee.getAttributes(), Name);
}

Value *scc::baseInWrapper(CallBase &Inner, Value *Pointer) {
  unsigned Next = Inner.arg_size();
  for (const Value *Each : make_filter_range(Inner.args(), hasBase)) {
    if (Each == Pointer)
      return Inner.getFunction()->getArg(Next);
    ++Next;
  }
  return Pointer;
}

CallBase &scc::callWrapper(IRBuilderBase &B, CallBase &Call, Value *Wrapper,
                           ArrayRef<Value *> Bases) {
  FunctionType *Type = typeOfWrapper(Call.getType(), typesOfArguments(Call));
  SmallVector<Value *> Arguments(Call.args());
  append_range(Arguments, Bases);
  SmallVector<OperandBundleDef, 1> Bundles;
  Call.getOperandBundlesAsDefs(Bundles);
  erase_if(Bundles, [](const OperandBundleDef &Each) { return Each.getTag() == "kcfi"; });
  CallBase *Outer = nullptr;
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call)) {
    Outer = B.CreateInvoke(Type, Wrapper, Invoke->getNormalDest(), Invoke->getUnwindDest(),
                           Arguments, Bundles);
  } else {
    Outer = B.CreateCall(Type, Wrapper, Arguments, Bundles);
    cast<CallInst>(Outer)->setTailCallKind(CallInst::TCK_NoTail);
  }
  Outer->setAttributes(passingAttributes(Call.getContext(), Call.getAttributes(), Call.arg_size()));
  Outer->setCannotMerge();
  if (Call.doesNotThrow())
    Outer->setDoesNotThrow();
  return *Outer;
}

CallBase &scc::wrapCall(CallBase &Call, const Twine &Variant, BaseOfArgument BaseOf,
                        function_ref<void(CallBase &)> AddChecks) {
  Builder Ours(&Call);
  SmallVector<Value *> Bases;
  for (Value *Pointer : make_filter_range(Call.args(), hasBase))
    Bases.push_back(BaseOf(Ours, Pointer));

  auto &Callee = cast<Function>(*Call.getCalledOperand());
  const SmallVector<Type *> Types = typesOfArguments(Call);
  const AttributeSet Processor = processorOf(*Call.getFunction());
  std::string Identity;
  raw_string_ostream(Identity) << Variant << *typeOfWrapper(Call.getType(), Types)
                               << Processor.getAsString();
  for (unsigned Index = 0; Index < Call.arg_size(); ++Index)
    Identity += Call.getParamAttr(Index, libc::PaddingAttribute).getValueAsString();
  const std::string Name = ("scc.wrapper." + Callee.getName() + "." +
                            utohexstr(static_cast<uint32_t>(xxh3_64bits(Identity))))
                               .str();
  Function *Wrapper = Call.getModule()->getFunction(Name);
  if (!Wrapper) {
    CallInst &Inner = define(Callee, Call.getFunctionType(), Types, Call.getAttributes(), Name);
    Wrapper = Inner.getFunction();
    Wrapper->addFnAttrs(AttrBuilder(Call.getContext(), Processor));
    AddChecks(Inner);
  }
  IRBuilder<> B(&Call);
  CallBase &Outer = callWrapper(B, Call, Wrapper, Bases);
  Outer.setMetadata(DescribedMetadata, Call.getMetadata(DescribedMetadata));
  Outer.takeName(&Call);
  Call.replaceAllUsesWith(&Outer);
  Call.eraseFromParent();
  return Outer;
}
