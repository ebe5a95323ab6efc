#include "LibcWrapper.h"

#include "support/Runtime.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace scc;

static bool hasBase(const Value *V) {
  return V->getType() == PointerType::getUnqual(V->getContext());
}

/// Those that say how the arguments are passed. The others may hold for this call site alone.
static AttributeList passingAttributes(const CallBase &Call) {
  LLVMContext &Context = Call.getContext();
  auto Filter = [&](AttributeSet All) {
    AttrBuilder Kept(Context);
    for (const auto Kind :
         {Attribute::SExt, Attribute::ZExt, Attribute::StructRet, Attribute::ByVal})
      if (All.hasAttribute(Kind))
        Kept.addAttribute(All.getAttribute(Kind));
    if (All.hasAttribute(Attribute::ByVal))
      Kept.addAlignmentAttr(All.getAlignment());
    return AttributeSet::get(Context, Kept);
  };
  const AttributeList All = Call.getAttributes();
  SmallVector<AttributeSet> Parameters;
  for (unsigned Index = 0; Index < Call.arg_size(); ++Index)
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

/// Fills in the wrapper, and returns the library call in it.
static CallInst &defineWrapper(Function &Wrapper, const CallBase &Call) {
  Wrapper.setAttributes(passingAttributes(Call));
  Wrapper.addFnAttrs(AttrBuilder(Call.getContext(), processorOf(*Call.getFunction())));
  Wrapper.addFnAttr(Attribute::NoInline);
  Wrapper.addFnAttr("frame-pointer", "all"); // The checkers find the real call site through it.
  Wrapper.setUWTableKind(UWTableKind::Default);
  exemptFunction(Wrapper);

  IRBuilder<> B(BasicBlock::Create(Call.getContext(), "", &Wrapper));
  SmallVector<Value *> Arguments(make_pointer_range(Wrapper.args()));
  Arguments.resize(Call.arg_size());
  CallInst *Inner = B.CreateCall(Call.getFunctionType(), Call.getCalledOperand(), Arguments);
  Inner->setAttributes(passingAttributes(Call));
  Inner->setCallingConv(Call.getCallingConv());
  Inner->addFnAttr(Attribute::NoBuiltin);
  if (Call.getType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(Inner);
  return *Inner;
}

static CallBase &redirect(CallBase &Call, Function &Wrapper, ArrayRef<Value *> Arguments) {
  IRBuilder<> B(&Call);
  SmallVector<OperandBundleDef, 1> Bundles;
  Call.getOperandBundlesAsDefs(Bundles);
  CallBase *Outer = nullptr;
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call)) {
    Outer = B.CreateInvoke(&Wrapper, Invoke->getNormalDest(), Invoke->getUnwindDest(), Arguments,
                           Bundles);
  } else {
    Outer = B.CreateCall(&Wrapper, Arguments, Bundles);
    cast<CallInst>(Outer)->setTailCallKind(CallInst::TCK_NoTail);
  }
  Outer->setAttributes(passingAttributes(Call));
  Outer->setCannotMerge();
  if (Call.doesNotThrow())
    Outer->setDoesNotThrow();
  Outer->takeName(&Call);
  Call.replaceAllUsesWith(Outer);
  Call.eraseFromParent();
  return *Outer;
}

CallBase &scc::wrapCall(CallBase &Call, const Twine &Variant, BaseOfArgument BaseOf,
                        function_ref<void(CallBase &, BaseOfArgument)> AddChecks) {
  Builder B(&Call);
  SmallVector<Value *> Arguments(Call.args());
  for (Value *Pointer : make_filter_range(Call.args(), hasBase))
    Arguments.push_back(BaseOf(B, Pointer));
  auto *Type = FunctionType::get(
      Call.getType(), to_vector(map_range(Arguments, [](Value *V) { return V->getType(); })),
      false);

  std::string Identity;
  raw_string_ostream(Identity) << Variant << *Type
                               << processorOf(*Call.getFunction()).getAsString();
  const std::string Name = ("scc.wrapper." + Call.getCalledOperand()->getName() + "." +
                            utohexstr(static_cast<uint32_t>(xxh3_64bits(Identity))))
                               .str();
  Module &M = *Call.getModule();
  Function *Wrapper = M.getFunction(Name);
  if (!Wrapper) {
    Wrapper = Function::createWithDefaultAttr(Type, GlobalValue::InternalLinkage, 0, Name, &M);
    CallInst &Inner = defineWrapper(*Wrapper, Call);
    SmallDenseMap<Value *, Value *> Bases;
    unsigned Next = Inner.arg_size();
    for (Value *Pointer : make_filter_range(Inner.args(), hasBase))
      Bases[Pointer] = Wrapper->getArg(Next++);
    AddChecks(Inner, [&](Builder &, Value *Pointer) { return Bases.lookup_or(Pointer, Pointer); });
  }
  return redirect(Call, *Wrapper, Arguments);
}
