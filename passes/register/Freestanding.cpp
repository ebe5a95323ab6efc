// keep-unchecked-forms: lets a -ffreestanding file be checked in a hosted program, and still link and
// run where there is no runtime. Nothing says at compile time which it will be, so each function gets
// both forms:
//
//   define i32 @f(ptr %p) {              ; unchecked
//     br (@STAMP != null), ...           ; the runtime's symbol, as a weak reference
//     musttail call i32 @f.checked(ptr %p)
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

static void forwardIfHosted(Function &F, Function &Checked) {
  Instruction *End = ifHosted(gatherStaticAllocas(F), /*LeavesFunction=*/true);
  IRBuilder<> B(End);
  if (DISubprogram *Source = F.getSubprogram())
    B.SetCurrentDebugLocation(DILocation::get(F.getContext(), Source->getLine(), 0, Source));
  CallInst *Call = B.CreateCall(&Checked, SmallVector<Value *>(make_pointer_range(F.args())));
  Call->setAttributes(F.getAttributes().removeFnAttributes(F.getContext()));
  Call->setCallingConv(F.getCallingConv());
  Call->setTailCallKind(CallInst::TCK_MustTail);
  Call->setIsNoInline();
  Call->getType()->isVoidTy() ? B.CreateRetVoid() : B.CreateRet(Call);
  End->eraseFromParent();
}

PreservedAnalyses KeepUncheckedFormsPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  SmallVector<std::pair<Function *, Function *>> Forms;
  for (Function *F : to_vector(make_pointer_range(M))) {
    if (!isOpen(*F) || isExempt(*F))
      continue;
    if (canCopy(*F) && F->getCallingConv() != CallingConv::X86_INTR) {
      ValueToValueMapTy Copies;
      Function *Checked = CloneFunction(F, Copies);
      Checked->setName(F->getName() + ".checked");
      Checked->setLinkage(GlobalValue::InternalLinkage);
      Checked->setSection("");
      Forms.emplace_back(F, Checked);
    } else {
      giveUp(*F, SCC_GIVE_UP_FREESTANDING_FUNCTION);
    }
    exemptFunction(*F);
  }
  for (auto [F, Checked] : Forms) {
    // So that they can be inlined. Any other function may be replaced when linking.
    if (F->hasLocalLinkage() || F->hasAvailableExternallyLinkage() || F->hasLinkOnceODRLinkage())
      F->replaceUsesWithIf(Checked, [](const Use &U) {
        const auto *Call = dyn_cast<CallBase>(U.getUser());
        return Call && Call->isCallee(&U) && !isExempt(*Call->getFunction());
      });
    forwardIfHosted(*F, *Checked);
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
