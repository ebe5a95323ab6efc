#include "Variants.h"

#include "PointerFlow.h"
#include "libcalls/LibcTable.h"
#include "support/Runtime.h"
#include "support/SignatureRewriter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace scc;

/// On a call while it waits to be sent to a variant. Its value says which guard to compare with.
constexpr StringLiteral WantsVariant = "scc-wants-variant";
constexpr StringLiteral Takes = "takes";
constexpr StringLiteral Gives = "gives";

static bool hasPlainConvention(const Function &F) {
  return !F.isVarArg() && !F.isIntrinsic() && !F.hasFnAttribute(Attribute::ReturnsTwice) &&
         is_contained({CallingConv::C, CallingConv::Fast, CallingConv::Cold}, F.getCallingConv());
}

bool scc::mayHaveVariant(const Function &F) {
  // A coroutine's parts are not yet cloned.
  return isChecked(F) && hasPlainConvention(F) && !F.isPresplitCoroutine() &&
         !(F.isInterposable() && F.hasComdat());
}

bool scc::mayExportVariant(const Function &F) {
  return mayHaveVariant(F) && F.hasExternalLinkage() && !F.hasComdat() && F.getName() != "main";
}

bool scc::mayHaveExportedVariant(const Function &F) {
  // The compiler's helpers, ours, and namespace std.
  constexpr std::array<StringLiteral, 5> NeverChecked{"__", "scc.", "_ZS", "_ZNS", "_ZNKS"};
  return F.isDeclaration() && hasPlainConvention(F) && !F.hasExternalWeakLinkage() &&
         !findEntryPoint(F.getName()) && !F.hasFnAttribute("alloc-family") &&
         none_of(NeverChecked, [&](StringRef Prefix) { return F.getName().starts_with(Prefix); });
}

bool scc::mayFollow(const Argument &Parameter) {
  return Parameter.getType() == PointerType::getUnqual(Parameter.getContext()) &&
         !Parameter.hasPointeeInMemoryValueAttr() && !Parameter.hasSwiftErrorAttr() &&
         !Parameter.hasNestAttr();
}

std::optional<unsigned> scc::hiddenPosition(const AttributeList &Attributes, unsigned Index,
                                            const VariantKind &Kind) {
  unsigned Position = 0;
  const Attribute Found = Attributes.getParamAttr(Index, Kind.Name);
  return Found.isValid() && !Found.getValueAsString().getAsInteger(10, Position)
             ? std::optional(Position)
             : std::nullopt;
}

/// The linker may discard a comdat's private parts, such as a fuzzer's counters, with the original.
static bool refersToPrivatePart(const Value *Operand) {
  const auto *Global = dyn_cast<GlobalObject>(Operand->stripInBoundsConstantOffsets());
  return Global && Global->hasLocalLinkage() && Global->hasComdat();
}

static bool mayBeCopied(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const auto *Code = Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
  // Assembly may define a symbol.
  if (Code && !isOurs(I) && Code->getAsmString().find_first_of(":.=") != StringRef::npos)
    return false;
  return !(Call && Call->cannotDuplicate()) && none_of(I.operand_values(), refersToPrivatePart);
}

/// A table of a computed goto's labels belongs to one body, and a musttail call to one signature.
static bool mayChange(const Function &F) {
  return none_of(F,
                 [](const BasicBlock &B) {
                   return B.hasAddressTaken() || B.getTerminatingMustTailCall();
                 }) &&
         (hasPrivateSignature(F) || all_of(instructions(F), mayBeCopied));
}

/// Such a function may be one step of a loop, which would eat the stack if its calls stayed calls.
static bool mayLoopByTailCalls(const Function &F) {
  return any_of(F.users(), isInTailPosition) && any_of(instructions(F), [](const Instruction &I) {
           return isInTailPosition(&I) && !libc::findMatch(cast<CallInst>(I));
         });
}

namespace {

struct Shape {
  SmallVector<unsigned, 4> Followed;
  bool HasHiddenResult = false;
  /// Every pointer has its hidden ones, so that other files can tell the signature.
  bool IsExported = false;

  Function *Variant = nullptr;
  /// Equal to the function unless another has taken its place. Null if none can.
  Constant *Guard = nullptr;
};

class VariantMaker {
public:
  VariantMaker(Module &M, const PointerFlow &Flow, const VariantKind &Kind)
      : M(M), Flow(Flow), Kind(Kind) {}
  void run();

private:
  bool preventsTailCalls(const Function &F, const Shape &S) const;
  std::optional<Shape> chooseShape(Function &F) const;
  void chooseCalls(Function &F, const Shape &S) const;
  SignatureRewriter rewriterFor(FunctionType *Type, const Shape &S) const;
  AttributeList describe(AttributeList Attributes, unsigned FirstHidden, const Shape &S) const;
  std::string nameFor(const Function &F, const Shape &S, StringRef Part) const;
  Function &copy(Function &F, Shape &S) const;
  Function &declareWeakly(const std::string &Name, FunctionType *Type) const;
  void changeSignature(Function &F, Shape &S) const;
  void redirect(CallBase &Original, const Shape &S) const;

  Module &M;
  const PointerFlow &Flow;
  const VariantKind &Kind;
};

} // namespace

bool VariantMaker::preventsTailCalls(const Function &F, const Shape &S) const {
  constexpr unsigned ArgumentRegisters = 6;
  return S.HasHiddenResult ||
         F.arg_size() + (S.Followed.size() * Kind.HiddenPerPointer) > ArgumentRegisters;
}

std::optional<Shape> VariantMaker::chooseShape(Function &F) const {
  Shape S;
  const bool IsElsewhere = Kind.CrossesModules && mayHaveExportedVariant(F);
  if (!IsElsewhere && !mayHaveVariant(F))
    return std::nullopt;
  for (const Argument &Parameter : F.args())
    if (Flow.carries(&Parameter))
      S.Followed.push_back(Parameter.getArgNo());
  S.HasHiddenResult = Flow.returnsCarrier(F);
  // Under link-time optimisation, the guard for a weak function might outlive its body.
  if (!IsElsewhere && ((S.Followed.empty() && !S.HasHiddenResult) || !mayChange(F) ||
                       (Kind.CrossesModules && F.isInterposable())))
    return std::nullopt;

  S.IsExported = IsElsewhere || (Kind.CrossesModules && mayExportVariant(F));
  if (S.IsExported) {
    S.Followed.clear();
    for (const Argument &Parameter : make_filter_range(F.args(), mayFollow))
      S.Followed.push_back(Parameter.getArgNo());
    S.HasHiddenResult = F.getReturnType()->isPointerTy();
  }
  if (!S.IsExported && preventsTailCalls(F, S) && mayLoopByTailCalls(F))
    return std::nullopt;
  return S;
}

void VariantMaker::chooseCalls(Function &F, const Shape &S) const {
  const bool ChangesInPlace = hasPrivateSignature(F);
  for (const Use &U : F.uses()) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    if (!Call || !Call->isCallee(&U) || Call->getFunctionType() != F.getFunctionType() ||
        Call->isMustTailCall() || (F.isDeclaration() && libc::findMatch(*Call)))
      continue;
    const bool Passes = any_of(
        S.Followed, [&](unsigned Index) { return Flow.carries(Call->getArgOperand(Index)); });
    // Nothing is known of a loop of tail calls that goes through other files.
    const bool MustStayLast = S.IsExported && isInTailPosition(Call) && preventsTailCalls(F, S);
    if (ChangesInPlace || ((Passes || (S.HasHiddenResult && Flow.carries(Call))) && !MustStayLast))
      Call->addFnAttr(Attribute::get(M.getContext(), WantsVariant, Passes ? Takes : Gives));
  }
}

SignatureRewriter VariantMaker::rewriterFor(FunctionType *Type, const Shape &S) const {
  SignatureRewriter Rewriter(Type);
  PointerType *Pointer = PointerType::getUnqual(M.getContext());
  for (unsigned Count = 0; Count < S.Followed.size() * Kind.HiddenPerPointer; ++Count)
    Rewriter.insertParameter(Type->getNumParams() + Count, Pointer, "hidden");
  if (S.HasHiddenResult)
    Rewriter.setReturnType(StructType::get(Pointer, Pointer));
  return Rewriter;
}

AttributeList VariantMaker::describe(AttributeList Attributes, unsigned FirstHidden,
                                     const Shape &S) const {
  LLVMContext &Context = M.getContext();
  // The body may reach the memory by way of a hidden pointer.
  AttributeMask Exclusive;
  for (auto Each : {Attribute::NoAlias, Attribute::Captures, Attribute::Returned})
    Exclusive.addAttribute(Each);
  for (auto [Count, Index] : enumerate(S.Followed))
    Attributes = Attributes.removeParamAttributes(Context, Index, Exclusive)
                     .addParamAttribute(Context, Index, Kind.Name,
                                        utostr(FirstHidden + (Count * Kind.HiddenPerPointer)));
  return S.HasHiddenResult ? Attributes.addRetAttribute(Context, Attribute::get(Context, Kind.Name))
                           : Attributes;
}

/// Files may disagree about a function's prototype, and then do not find each other's symbols.
std::string VariantMaker::nameFor(const Function &F, const Shape &S, StringRef Part) const {
  std::string Signature;
  raw_string_ostream Out(Signature);
  Out << *F.getFunctionType() << F.getCallingConv() << S.HasHiddenResult;
  interleaveComma(S.Followed, Out);
  return (F.getName() + ".scc." + Part + "." + utohexstr(xxh3_64bits(Signature) >> 40)).str();
}

Function &VariantMaker::declareWeakly(const std::string &Name, FunctionType *Type) const {
  auto &F = *cast<Function>(M.getOrInsertFunction(Name, Type).getCallee());
  F.setLinkage(GlobalValue::ExternalWeakLinkage);
  F.setVisibility(GlobalValue::HiddenVisibility);
  F.addFnAttr(NamesakeAttribute);
  return F;
}

Function &VariantMaker::copy(Function &F, Shape &S) const {
  ValueToValueMapTy Copies;
  Function &Copy = *CloneFunction(&F, Copies);
  Copy.setName(nameFor(F, S, Kind.Name));
  Copy.setComdat(F.hasLinkOnceODRLinkage() ? M.getOrInsertComdat(Copy.getName()) : nullptr);
  if (!S.IsExported && !F.hasLinkOnceODRLinkage())
    Copy.setLinkage(GlobalValue::InternalLinkage);
  else
    Copy.setVisibility(GlobalValue::HiddenVisibility);

  if (F.isInterposable() || (!F.isDSOLocal() && F.hasExternalLinkage()))
    S.Guard = GlobalAlias::create(GlobalValue::PrivateLinkage, F.getName() + ".scc.self", &F);
  for (const StringRef Part : {Takes, Gives})
    if (S.IsExported && (Part == Takes || Flow.returnsCarrier(F)))
      GlobalAlias::create(GlobalValue::ExternalLinkage, nameFor(F, S, Part), &F)
          ->setVisibility(GlobalValue::HiddenVisibility);
  return Copy;
}

void VariantMaker::changeSignature(Function &F, Shape &S) const {
  const unsigned FirstHidden = F.arg_size();
  S.Variant = &rewriterFor(F.getFunctionType(), S).rewrite(F);
  S.Variant->setAttributes(describe(S.Variant->getAttributes(), FirstHidden, S));
  for (BasicBlock &Block : *S.Variant)
    if (Instruction *Return = Block.getTerminator(); isa<ReturnInst>(Return) && S.HasHiddenResult) {
      // Not folded, so that there is an instruction to give the hidden result to.
      Instruction *Pair =
          InsertValueInst::Create(PoisonValue::get(S.Variant->getReturnType()),
                                  Return->getOperand(0), 0, "", Return->getIterator());
      Return->setOperand(0, makeOurs(Pair));
    }
}

void VariantMaker::redirect(CallBase &Original, const Shape &S) const {
  const StringRef Reason = Original.getFnAttr(WantsVariant).getValueAsString();
  Original.removeFnAttr(WantsVariant);
  const auto &Callee = *cast<Function>(Original.getCalledOperand());
  Constant *Guard = Callee.isDeclaration()
                        ? &declareWeakly(nameFor(Callee, S, Reason), Callee.getFunctionType())
                        : S.Guard;
  CallBase &Old = Guard ? versionCallSite(Original, Guard, nullptr) : Original;
  Instruction *After = S.HasHiddenResult ? &*insertionPointAfter(Old) : nullptr;
  CallBase &New = rewriterFor(Old.getFunctionType(), S).rewrite(Old, [&](unsigned, Value *) {
    return PoisonValue::get(PointerType::getUnqual(M.getContext()));
  });
  Function *Variant = S.Variant;
  if (!Variant) {
    Variant = &declareWeakly(nameFor(Callee, S, Kind.Name), New.getFunctionType());
    Variant->setCallingConv(Callee.getCallingConv());
  }
  New.setCalledOperand(Variant);
  New.setAttributes(describe(New.getAttributes(), Old.arg_size(), S));
  Value *Result = &New;
  if (After) {
    Builder B(After);
    B.SetCurrentDebugLocation(Old.getDebugLoc());
    Result = B.CreateExtractValue(&New, 0);
  }
  Result->takeName(&Old);
  Old.replaceAllUsesWith(Result);
  Old.eraseFromParent();
}

void VariantMaker::run() {
  SmallVector<std::pair<Function *, Shape>> Chosen;
  for (Function &F : M)
    if (std::optional<Shape> S = chooseShape(F))
      Chosen.emplace_back(&F, *S);
  for (auto &[F, S] : Chosen)
    chooseCalls(*F, S);

  // Copies come first, so that their calls are redirected too.
  auto IsWaiting = [](const Use &U) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    return Call && Call->isCallee(&U) && Call->getAttributes().hasFnAttr(WantsVariant);
  };
  erase_if(Chosen, [&](const auto &Each) {
    return !Each.second.IsExported && none_of(Each.first->uses(), IsWaiting);
  });
  SmallVector<Function *> Bodies;
  for (auto &[F, S] : Chosen)
    Bodies.push_back(F->isDeclaration() ? nullptr : hasPrivateSignature(*F) ? F : &copy(*F, S));

  SmallVector<Function *> Replaced;
  for (auto [Each, Body] : zip(Chosen, Bodies)) {
    auto &[F, S] = Each;
    SmallVector<CallBase *> Calls;
    for (const Use &U : make_filter_range(F->uses(), IsWaiting))
      Calls.push_back(cast<CallBase>(U.getUser()));
    if (Body && Body != F && F->hasLinkOnceLinkage())
      Replaced.push_back(F);
    if (Body)
      changeSignature(*Body, S);
    for (CallBase *Call : Calls)
      redirect(*Call, S);
  }
  erase_if(Replaced, [](const Function *F) { return !F->use_empty(); });
  filterDeadComdatFunctions(Replaced);
  for (Function *F : Replaced)
    F->eraseFromParent();
}

void scc::makeVariants(Module &M, const PointerFlow &Flow, const VariantKind &Kind) {
  VariantMaker(M, Flow, Kind).run();
}
