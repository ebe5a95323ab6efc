// keep-unchecked-forms: lets a -ffreestanding file be checked in a hosted program, and still link and
// run where there is no runtime. Nothing says at compile time which it will be, so each function gets
// both forms:
//
//   define i32 @f(ptr %p) {
//     br (@STAMP != null), ...           ; the runtime's symbol, as a weak reference
//     musttail call i32 @f.checked(ptr %p)
//     ...
//     musttail call i32 @f.unchecked(ptr %p)
#include "Freestanding.h"

#include "support/GiveUps.h"
#include "support/LlvmVersions.h"
#include "support/Options.h"
#include "support/Pipeline.h"
#include "support/Runtime.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <scc/stamp.h>

using namespace llvm;
using namespace scc;

/// Returns the end of a new block before \p Place, which runs only if the runtime is linked.
static Instruction *ifHosted(Instruction *Place, bool LeavesFunction) {
  Builder B(Place);
  auto *Stamp =
      cast<GlobalVariable>(Place->getModule()->getOrInsertGlobal(SCC_STAMP_SYMBOL, B.getInt8Ty()));
  Stamp->setLinkage(GlobalValue::ExternalWeakLinkage);
  return SplitBlockAndInsertIfThen(B.CreateIsNotNull(Stamp), Place, LeavesFunction);
}

/// A table of label addresses would lead from the copy into the original, and an assembler refuses a
/// second label of the same name.
static bool canCopy(const Function &F) {
  return none_of(F, [](const BasicBlock &Block) { return Block.hasAddressTaken(); }) &&
         none_of(instructions(F), [](const Instruction &I) {
           const auto *Call = dyn_cast<CallBase>(&I);
           const auto *Code = Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
           return Code && StringRef(Code->getAsmString()).contains(':');
         });
}

/// Nothing may call an interrupt handler, and only a jump passes on variadic arguments.
static bool canForward(const Function &F) {
  return F.getCallingConv() != CallingConv::X86_INTR && (!F.isVarArg() || canPassOnByJump(F));
}

namespace {
struct Forms {
  Function *Original, *Checked, *Unchecked;
};
} // namespace

static Function *copyAs(Function &F, StringRef Suffix) {
  ValueToValueMapTy Copies;
  Function *Copy = CloneFunction(&F, Copies);
  Copy->setName(F.getName() + Suffix);
  Copy->setLinkage(GlobalValue::InternalLinkage);
  if (F.isVarArg()) // Or the optimiser may drop a `...` that the jump to it needs.
    appendToCompilerUsed(*F.getParent(), Copy);
  return Copy;
}

static void forward(Instruction &End, Function &To) {
  Function &F = *End.getFunction();
  IRBuilder<> B(&End);
  if (DISubprogram *Source = F.getSubprogram())
    B.SetCurrentDebugLocation(DILocation::get(F.getContext(), Source->getLine(), 0, Source));
  CallInst *Call = B.CreateCall(&To, SmallVector<Value *>(make_pointer_range(F.args())));
  Call->setAttributes(F.getAttributes().removeFnAttributes(F.getContext()));
  Call->setCallingConv(F.getCallingConv());
  if (canPassOnByJump(F))
    Call->setTailCallKind(CallInst::TCK_MustTail);
  Call->setIsNoInline();
  Call->getType()->isVoidTy() ? B.CreateRetVoid() : B.CreateRet(Call);
  End.eraseFromParent();
}

/// The original keeps no code of its own. LLVM mishandles a `musttail` beside recursion or a va_start.
static void dispatch(const Forms &Of) {
  Function &F = *Of.Original;
  for (BasicBlock &Block : F)
    Block.dropAllReferences();
  F.erase(F.begin(), F.end());
  Instruction *End = IRBuilder<>(BasicBlock::Create(F.getContext(), "", &F)).CreateUnreachable();
  forward(*ifHosted(End, /*LeavesFunction=*/true), *Of.Checked);
  forward(*End, *Of.Unchecked);
}

PreservedAnalyses KeepUncheckedFormsPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  SmallVector<Forms> All;
  SmallPtrSet<const Function *, 32> Unchecked;
  for (Function *F : to_vector(make_pointer_range(M))) {
    if (!isOpen(*F) || isExempt(*F))
      continue;
    Function *Checked = canCopy(*F) && canForward(*F) ? copyAs(*F, ".checked") : nullptr;
    exemptFunction(*F);
    if (!Checked) {
      giveUp(*F, SCC_GIVE_UP_FREESTANDING_FUNCTION);
      continue;
    }
    Checked->setSection("");
    Unchecked.insert(All.emplace_back(F, Checked, copyAs(*F, ".unchecked")).Unchecked);
  }
  for_each(All, dispatch);
  for (const auto &[F, CheckedForm, UncheckedForm] : All) {
    // So that they can be inlined. Any other function may be replaced when linking.
    if (!F->hasLocalLinkage() && !F->hasAvailableExternallyLinkage() && !F->hasLinkOnceODRLinkage())
      continue;
    for (Use &U : make_early_inc_range(F->uses())) {
      const auto *Call = dyn_cast<CallBase>(U.getUser());
      if (Call && Call->isCallee(&U) && !isExempt(*Call->getFunction()))
        U.set(CheckedForm);
      else if (Call && Call->isCallee(&U) && Unchecked.contains(Call->getFunction()))
        U.set(UncheckedForm);
    }
  }
  return PreservedAnalyses::none();
}

/// Clang, LLVM's pass and the program itself may all refer to these.
static bool isOfMsanInterface(const GlobalObject &Symbol) {
  return options::Uninitialized && Symbol.isDeclaration() &&
         (Symbol.getName().starts_with("__msan_") ||
          Symbol.getName().starts_with("__sanitizer_dtor_callback"));
}

void scc::makeRuntimeOptional(Module &M) {
  for (GlobalVariable &State : make_filter_range(M.globals(), isOfMsanInterface)) {
    State.setLinkage(GlobalValue::ExternalWeakLinkage);
    if (State.isThreadLocal()) // An unused one would have no type, and clash with its definition.
      M.appendModuleInlineAsm(
          (".weak " + State.getName() + "\n.type " + State.getName() + ", @tls_object").str());
  }
  for (Function &Entry : M) {
    if (!isEntryPoint(Entry) && !isOfMsanInterface(Entry))
      continue;
    Entry.setLinkage(GlobalValue::ExternalWeakLinkage);
    if (Entry.use_empty() &&
        isEntryPoint(Entry)) // Only assembly names it, perhaps in its other form.
      for (const std::string &Name : {Entry.getName().str(), Entry.getName().str() + "_tight"})
        M.appendModuleInlineAsm((".weak " + Twine(Name) + "\n.hidden " + Name).str());
    for (User *U : to_vector(Entry.users())) {
      // An unchecked main registers its arguments, for one.
      auto *Call = dyn_cast<CallInst>(U);
      if (Call && Call->use_empty() && isOpen(*Call->getFunction()))
        moveBefore(*Call, *ifHosted(Call, /*LeavesFunction=*/false));
    }
  }
  // A weak reference takes nothing from an archive. This one does, and with no use it is no error.
  M.appendModuleInlineAsm(".globl __scc_all_entry_points");
  if (options::Uninitialized)
    M.appendModuleInlineAsm(".globl __scc_all_value_entry_points");

  auto *Stamp = ConstantInt::get(Type::getInt32Ty(M.getContext()), SCC_STAMP);
  auto *Holder = new GlobalVariable(M, Stamp->getType(), /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, Stamp, "scc.stamp");
  Holder->setSection("scc_stamps");
  exemptGlobal(*Holder);
  appendToUsed(M, Holder);
}
