// note-padding: moves what the front end knows of a struct's padding (frontend/Padding.h) onto the library
// call that sends the struct out.
//
//   %same = call ptr @__scc_padded_16_1_7(ptr %entry)
//   call i64 @write(i32 %fd, ptr %same, i64 16)
// becomes
//   call i64 @write(i32 %fd, ptr "scc-padding"="16_1_7" %entry, i64 16)
#include "Unwritten.h"
#include "support/Annotations.h"
#include "support/Pipeline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace scc;

static void moveNote(CallBase &Marker, StringRef Runs) {
  for (const Use &Each : Marker.uses())
    if (auto *Call = dyn_cast<CallBase>(Each.getUser()); Call && Call->isArgOperand(&Each))
      Call->addParamAttr(Call->getArgOperandNo(&Each),
                         Attribute::get(Call->getContext(), libc::PaddingAttribute, Runs));
  Marker.replaceAllUsesWith(Marker.getArgOperand(0));
  Marker.eraseFromParent();
}

PreservedAnalyses NotePaddingPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  for (Function &F : make_early_inc_range(M)) {
    // C++ has mangled the name.
    const StringRef Runs = F.getName().split(annotation::Padded).second.take_while([](char C) {
      return isDigit(C) || C == '_';
    });
    if (Runs.empty())
      continue;
    for (User *Each : make_early_inc_range(F.users()))
      moveNote(cast<CallBase>(*Each), Runs);
    F.eraseFromParent();
  }
  return PreservedAnalyses::none();
}
