#include "Marks.h"

#include "analysis/Objects.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace scc;

constexpr StringLiteral UnwrittenPrefix = "scc.unwritten.";
constexpr StringLiteral UseMetadata = "scc.use";

void scc::setText(Instruction &I, StringRef Kind, StringRef Text) {
  if (!Text.empty())
    I.setMetadata(Kind, MDNode::get(I.getContext(), MDString::get(I.getContext(), Text)));
}

StringRef scc::textOf(const Instruction &I, StringRef Kind) {
  const MDNode *Node = I.getMetadata(Kind);
  return Node ? cast<MDString>(Node->getOperand(0))->getString() : "";
}

Constant *scc::describeVariable(AllocaInst &Local, uint64_t Offset, StringRef Member) {
  const Function &F = *Local.getFunction();
  const std::string Texts = sourceName(Local) + '\0' +
                            (F.getSubprogram() ? F.getSubprogram()->getName() : F.getName()).str() +
                            '\0' + Member.str();
  IRBuilder<> B(F.getContext());
  Constant *Contents = ConstantStruct::getAnon(
      {B.getInt32(F.getDataLayout().getTypeAllocSize(Local.getAllocatedType())), B.getInt32(Offset),
       ConstantDataArray::getString(F.getContext(), Texts)});
  auto *Global = new GlobalVariable(*Local.getModule(), Contents->getType(), /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, Contents, "scc.variable");
  Global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  Global->setAlignment(Align(alignof(scc_variable)));
  exemptGlobal(*Global);
  return Global;
}

StringRef scc::variableNameIn(const Value *Description) {
  const auto *Global = dyn_cast<GlobalVariable>(Description);
  const auto *Texts =
      Global ? dyn_cast<ConstantDataArray>(Global->getInitializer()->getAggregateElement(2))
             : nullptr;
  return Texts ? Texts->getAsString().split('\0').first : "";
}

CallInst *scc::createUnwritten(IRBuilderBase &B, Type *Type, Constant *Description) {
  std::string Name = UnwrittenPrefix.str();
  raw_string_ostream(Name) << *Type;
  FunctionCallee Callee =
      B.GetInsertBlock()->getModule()->getOrInsertFunction(Name, Type, B.getPtrTy());
  auto *F = cast<Function>(Callee.getCallee());
  F->setDoesNotAccessMemory();
  for (const auto Kind : {Attribute::NoUnwind, Attribute::WillReturn, Attribute::Speculatable,
                          Attribute::NoSync, Attribute::NoFree})
    F->addFnAttr(Kind);
  F->addFnAttr("call-inline-cost", "0");
  return makeOurs(B.CreateCall(Callee, {Description}));
}

bool scc::isUnwritten(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  return Call && Call->getCalledOperand()->getName().starts_with(UnwrittenPrefix);
}

// A freeze that nothing uses, since no analysis takes that for a call or an access.
void scc::markUse(Instruction *Before, Value *V, UseMark Mark) {
  if (isa<Constant>(V) && !isa<UndefValue>(V))
    return;
  Builder B(Before);
  setText(*B.Insert(new FreezeInst(V)), UseMetadata,
          (Twine(static_cast<char>('0' + Mark.Purpose)) + Mark.Function).str());
}

std::optional<UseMark> scc::asUseMark(const Instruction &I) {
  const StringRef Text = isa<FreezeInst>(I) ? textOf(I, UseMetadata) : "";
  if (Text.empty())
    return std::nullopt;
  return UseMark{static_cast<scc_purpose>(Text.front() - '0'), Text.drop_front()};
}

SmallVector<Instruction *> scc::scopeStartsOf(AllocaInst &Local) {
  SmallVector<Instruction *> Places;
  for (User *U : Local.users())
    if (auto *Marker = dyn_cast<IntrinsicInst>(U);
        Marker && Marker->getIntrinsicID() == Intrinsic::lifetime_start)
      Places.push_back(Marker->getNextNode());
  return Places;
}

Instruction *scc::placeAfter(CallBase &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  if (!Invoke)
    return Call.getNextNode();
  BasicBlock *Next = Invoke->getNormalDest();
  if (!Next->getSinglePredecessor() || isa<PHINode>(Next->front())) {
    BasicBlock *Between = BasicBlock::Create(Call.getContext(), "", Call.getFunction(), Next);
    BranchInst::Create(Next, Between)->setDebugLoc(Call.getDebugLoc());
    Next->replacePhiUsesWith(Call.getParent(), Between);
    Invoke->setNormalDest(Between);
  }
  return &Invoke->getNormalDest()->front();
}

static std::optional<scc_block_kind> blockKindOf(StringRef Name) {
  if (Name.starts_with("_Znwm") || Name.starts_with("_Znam")) // But not placement new.
    return Name.drop_front(5).starts_with("P") ? std::nullopt : std::optional(SCC_NEW_BLOCK);
  if (is_contained({"malloc", "aligned_alloc", "memalign", "posix_memalign", "valloc", "pvalloc"},
                   Name))
    return SCC_NEW_BLOCK;
  return StringSwitch<std::optional<scc_block_kind>>(Name)
      .Case("calloc", SCC_ZEROED_BLOCK)
      .Case("realloc", SCC_GROWN_BLOCK)
      .Case("reallocarray", SCC_GROWN_BLOCK)
      .Case("__cxa_allocate_exception", SCC_EXCEPTION_BLOCK)
      .Default(std::nullopt);
}

bool scc::markBlock(CallBase &Call) {
  constexpr StringLiteral Marked = "scc-marked-block";
  const StringRef Name = Call.getCalledOperand()->getName();
  const std::optional<scc_block_kind> Kind = blockKindOf(Name);
  const bool ReturnsStatus = Name == "posix_memalign";
  if (!Kind || !isa<Function>(Call.getCalledOperand()) || Call.isMustTailCall() ||
      Call.arg_empty() ||
      !(ReturnsStatus ? Call.getArgOperand(0) : &Call)->getType()->isPointerTy())
    return false;
  if (Call.hasFnAttr(Marked))
    return true;
  Call.addFnAttr(Attribute::get(Call.getContext(), Marked));
  Instruction *Place = placeAfter(Call);
  while (isOurs(*Place) &&
         !Place->isTerminator()) // Under -fscc-heap=system these register the block.
    Place = Place->getNextNode();
  Builder B(Place);
  B.SetCurrentDebugLocation(Call.getDebugLoc());
  Value *Block = &Call;
  if (ReturnsStatus)
    Block = B.CreateSelect(B.CreateIsNull(&Call), B.CreateLoad(B.getPtrTy(), Call.getArgOperand(0)),
                           Constant::getNullValue(B.getPtrTy()));
  // To the optimiser this writes the block, whose contents it would otherwise take for `undef`.
  CallInst *Begin = callRuntime(B, runtime::__scc_begin_block, {Block, B.getInt64(*Kind)});
  Begin->setMemoryEffects(MemoryEffects::inaccessibleOrArgMemOnly());
  Begin->addFnAttr(Attribute::WillReturn);
  return true;
}
