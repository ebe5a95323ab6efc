#include "IndirectCalls.h"

#include "LibcCall.h"
#include "Unwritten.h"
#include "support/Options.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;
using namespace scc::libc;

static Constant *numberFor(const FunctionType &Type) {
  std::string Text;
  raw_string_ostream(Text) << Type;
  return ConstantInt::get(Type::getInt64Ty(Type.getContext()), xxh3_64bits(Text) & INT32_MAX);
}

static std::string nameOfPair(const Function &F) { return ("__scc_taken." + F.getName()).str(); }

/// Defines a struct scc_taken_function. The linker keeps one for each function.
static void listPair(Function &Taken, Function &Wrapper) {
  Module &M = *Taken.getParent();
  Constant *Contents =
      ConstantStruct::getAnon({&Taken, &Wrapper, createRuntimeString(M, Taken.getName()),
                               numberFor(*Taken.getFunctionType())});
  auto *Pair = new GlobalVariable(M, Contents->getType(), /*isConstant=*/false,
                                  GlobalValue::LinkOnceAnyLinkage, Contents, nameOfPair(Taken));
  Pair->setVisibility(GlobalValue::HiddenVisibility);
  Pair->setComdat(M.getOrInsertComdat(Pair->getName()));
  Pair->setSection(SCC_TAKEN_FUNCTIONS_SECTION);
  Pair->setAlignment(Align(alignof(scc_taken_function)));
  Wrapper.setComdat(Pair->getComdat());
  exemptGlobal(*Pair);
  appendToUsed(M, Pair);
}

/// False if the table has nothing to say about \p Taken.
static bool wrapTaken(Function &Taken) {
  CallInst &Inner = defineWrapper(Taken, "scc.taken." + Taken.getName());
  Function &Wrapper = *Inner.getFunction();
  std::optional<Match> Found = findMatch(Inner);
  if (!Found || Found->IsUnwrapped) {
    Wrapper.eraseFromParent();
    return false;
  }
  if (options::Uninitialized)
    addTrackers(Inner, *Found, /*ReportsUses=*/true);
  checkInWrapper(Inner, *Found);
  listPair(Taken, Wrapper);
  return true;
}

IndirectCalls::IndirectCalls(Module &M) {
  // Bitcode may come here twice, and then its slots for direct calls look like addresses that are taken.
  if (any_of(M, [](const Function &F) { return F.hasFnAttribute(SealedAttribute); }))
    return;
  SmallVector<Function *> Taken;
  for (Function &F : M) {
    StringRef Name = F.getName();
    consumeFortified(Name);
    if (F.isDeclarationForLinker() && !F.isVarArg() && F.hasAddressTaken() &&
        !entriesNamed(Name).empty() && !M.getNamedGlobal(nameOfPair(F)))
      Taken.push_back(&F);
  }
  // The runtime may find that a pointer to memcpy is one to memmove.
  if (const Function *Copy = M.getFunction("memcpy"); is_contained(Taken, Copy)) {
    auto *Move =
        dyn_cast<Function>(M.getOrInsertFunction("memmove", Copy->getFunctionType()).getCallee());
    if (Move && !is_contained(Taken, Move))
      Taken.push_back(Move);
  }
  for (Function *F : Taken)
    if (wrapTaken(*F))
      TakenTypes.insert(F->getFunctionType());
}

static bool hasTypeOfPrimitive(const CallBase &Call) {
  // Those that return nothing, such as bzero, are rare, and have the type of many a callback.
  return any_of(primitiveEntries(), [&](const Entry *E) {
    return E->Result != Parameter::Anything && fitsPlainForm(*E, Call);
  });
}

bool IndirectCalls::mayLeadToLibrary(const CallBase &Call) const {
  if (!Call.isIndirectCall() || Call.isMustTailCall() || Call.getFunctionType()->isVarArg() ||
      Call.getCallingConv() != CallingConv::C || Call.arg_empty())
    return false;
  // They are no C++ methods, whose `this` is known to be dereferenceable.
  return !Call.getParamDereferenceableBytes(0) &&
         (TakenTypes.contains(Call.getFunctionType()) || hasTypeOfPrimitive(Call));
}

/// Makes a block of what follows \p Call, which nothing else leads to.
static BasicBlock *splitAfter(CallBase &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  if (!Invoke)
    return Call.getParent()->splitBasicBlock(Call.getNextNode());
  BasicBlock *Normal = Invoke->getNormalDest();
  auto *After = BasicBlock::Create(Call.getContext(), "", Call.getFunction(), Normal);
  IRBuilder<>(After).CreateBr(Normal);
  Normal->replacePhiUsesWith(Call.getParent(), After);
  Invoke->setNormalDest(After);
  return After;
}

void IndirectCalls::check(CallBase &Call, ArrayRef<Value *> Bases) {
  LLVMContext &Context = Call.getContext();
  BasicBlock *Head = Call.getParent();
  BasicBlock *Usual = Head->splitBasicBlock(&Call);
  BasicBlock *After = splitAfter(Call);
  auto *Ask = BasicBlock::Create(Context, "", Call.getFunction());
  auto *Wrapped = BasicBlock::Create(Context, "", Call.getFunction());

  Builder B(Head->getTerminator());
  B.SetCurrentDebugLocation(Call.getDebugLoc());
  auto *Slots = cast<GlobalVariable>(Call.getModule()->getOrInsertGlobal(
      "__scc_libc_may_be_taken", ArrayType::get(B.getInt8Ty(), SCC_TAKEN_SLOTS)));
  Slots->setVisibility(GlobalValue::HiddenVisibility);
  Value *Callee = Call.getCalledOperand();
  Value *Slot =
      B.CreateAnd(B.CreateLShr(B.createAddress(Callee), SCC_TAKEN_SHIFT), SCC_TAKEN_SLOTS - 1);
  B.CreateCondBr(B.CreateIsNotNull(B.CreateLoad(B.getInt8Ty(), B.CreatePtrAdd(Slots, Slot))), Ask,
                 Usual, MDBuilder(Context).createUnlikelyBranchWeights());
  Head->getTerminator()->eraseFromParent();

  B.SetInsertPoint(Ask);
  Value *Wrapper =
      callRuntime(B, runtime::__scc_libc_wrapper_for, {Callee, numberFor(*Call.getFunctionType())});
  B.CreateCondBr(B.CreateIsNotNull(Wrapper), Wrapped, Usual);

  IRBuilder<> Plain(Wrapped);
  Plain.SetCurrentDebugLocation(Call.getDebugLoc());
  CallBase &Outer = callWrapper(Plain, Call, Wrapper, Bases);
  setFlagMetadata(Outer, NoEscapeMetadata);
  if (const auto *Invoke = dyn_cast<InvokeInst>(&Call))
    for (PHINode &Each : Invoke->getUnwindDest()->phis())
      Each.addIncoming(Each.getIncomingValueForBlock(Usual), Wrapped);
  else
    Plain.CreateBr(After);
  if (Call.use_empty() && !Call.hasValueHandle())
    return;
  PHINode *Result = PHINode::Create(Call.getType(), 2, "", After->begin());
  Call.replaceAllUsesWith(Result);
  Result->addIncoming(&Call, Usual);
  Result->addIncoming(&Outer, Wrapped);
}
