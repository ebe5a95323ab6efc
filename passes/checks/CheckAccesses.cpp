// check-accesses: compares each access, and each escaping pointer, with the end of its base's object.
//
//   store i32 0, ptr %p            ; %p = getelementptr i32, ptr %base, i64 %i
// becomes
//   %end = load i64, ptr (%base >> 5 << 3) + 0x7fff8000
//   br (%p + 4 > %end or %p < %base), label %slow, label %ok
//   slow: call void asm "push $0; push $1; push $$33; call __scc_slow_from"(ptr %base, ptr %p)
//   ok:   store i32 0, ptr %p
#include "Addresses.h"
#include "ArrayCookies.h"
#include "CheckPlan.h"
#include "LoopRanges.h"
#include "Rebases.h"
#include "analysis/Bases.h"
#include "analysis/Epochs.h"
#include "analysis/ParameterRooms.h"
#include "support/ColdPath.h"
#include "support/Counter.h"
#include "support/Options.h"
#include "support/Pipeline.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include <scc/abi.h>

#define DEBUG_TYPE "check-accesses"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumEmitted, "Checks emitted");
SCC_COUNTER(NumMerged, "Checks merged into another");
SCC_COUNTER(NumHoisted, "Checks whose end is loaded outside their loop");
SCC_COUNTER(NumProved, "Checks proved away");

static SmallVector<MemCpyInst *> findCopiesThatMayOverlap(Function &F, BaseFinder &Bases) {
  SmallVector<MemCpyInst *> Found;
  for (Instruction &I : instructions(F)) {
    auto *Copy = dyn_cast<MemCpyInst>(&I);
    if (!Copy || isOurs(I) || Copy->getDestAddressSpace() || Copy->getSourceAddressSpace())
      continue;
    // An assignment of a struct is no call of memcpy, and carries type-based alias information.
    if (Copy->hasMetadata(LLVMContext::MD_tbaa_struct) || Copy->hasMetadata(LLVMContext::MD_tbaa))
      continue;
    Value *To = Bases.baseOf(Copy->getRawDest());
    Value *From = Bases.baseOf(Copy->getRawSource());
    auto IsWhole = [](const Value *V) {
      return isa<AllocaInst, GlobalValue>(V) || isLocalStart(V) || isNoAliasCall(V);
    };
    if (To == From ||
        !((IsWhole(To) && IsWhole(From)) || isa<AllocaInst>(To) || isa<AllocaInst>(From)))
      Found.push_back(Copy);
  }
  return Found;
}

static void checkOverlap(MemCpyInst &Copy) {
  ColdPath Path(&Copy);
  Builder &B = Path.hot();
  Value *Size = B.CreateZExtOrTrunc(Copy.getLength(), B.getInt64Ty());
  Value *Difference =
      B.CreateSub(B.createAddress(Copy.getRawDest()), B.createAddress(Copy.getRawSource()));
  // The first test lets through a copy that ends where its source starts, and one onto itself,
  // which compilers themselves make.
  Path.enterIfBoth(B.CreateICmpULT(B.CreateAdd(Difference, Size), B.CreateShl(Size, 1)),
                   [&](Builder &At) {
                     return At.CreateAnd(At.CreateIsNotNull(Difference),
                                         At.CreateICmpNE(At.CreateNeg(Difference), Size));
                   });
  callRuntime(Path.cold(), runtime::__scc_overlap, {Copy.getRawDest(), Copy.getRawSource(), Size});
}

static void checkRebase(const Rebase &R) {
  ColdPath Path(R.At);
  Builder &B = Path.hot();
  Value *ToEnd = B.createShadowLoad(B.createAddress(R.To), /*Masked=*/true);
  Value *FromEnd = B.createShadowLoad(B.createAddress(R.From), /*Masked=*/true);
  // Two entries that are both unfilled, or both split, say nothing.
  Path.enterIf(B.CreateICmpNE(ToEnd, FromEnd));
  Path.enterIf(B.CreateICmpULE(ToEnd, B.getInt64(SCC_LAST_CODE)));
  callRuntime(Path.cold(), runtime::__scc_rebase, {R.To, R.From});
}

static void checkFunction(Function &F, const Barriers &Known, const ParameterRooms &Rooms,
                          TargetLibraryInfo &Library, bool GuardsCookies, CheckCounts &Counts) {
  gatherStaticAllocas(F);
  normalizeAddresses(F);
  const LoopFacts OfLoops = checkLoopRanges(F, Known, Library);
  BaseFinder Bases(F);
  const SmallVector<MemCpyInst *> Copies = findCopiesThatMayOverlap(F, Bases);
  const SmallVector<Rebase> Rebases = findRebases(F, Bases);
  const SmallVector<Access> NearCookies =
      GuardsCookies ? findAccessesNearCookies(F, Bases) : SmallVector<Access>();
  CheckPlan Plan = planChecks(F, Bases, Known, Rooms, OfLoops, Counts);
  emitChecks(F, Plan);
  for (MemCpyInst *Copy : reverse(Copies))
    checkOverlap(*Copy);
  for (const Rebase &R : reverse(Rebases))
    checkRebase(R);
  for_each(reverse(NearCookies), checkAgainstCookie);
}

PreservedAnalyses CheckAccessesPass::run(Module &M, ModuleAnalysisManager &Analyses) {
  auto &PerFunction = Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  const Barriers Known(M);
  const ParameterRooms Rooms(M);
  const bool GuardsCookies = options::ReplaceAsan && isCxx(M);
  CheckCounts Counts;
  for (Function &F : make_filter_range(M, isChecked))
    checkFunction(F, Known, Rooms, PerFunction.getResult<TargetLibraryAnalysis>(F), GuardsCookies,
                  Counts);

  NumEmitted += Counts.Emitted;
  NumMerged += Counts.Merged;
  NumHoisted += Counts.Hoisted;
  NumProved += Counts.Proved;
  if (options::Stats)
    errs() << M.getSourceFileName() << ": " << Counts.Accesses << " accesses and " << Counts.Escapes
           << " escapes: " << Counts.Emitted << " checks emitted, " << Counts.Merged << " merged, "
           << Counts.Hoisted << " hoisted, " << Counts.Proved << " proved away\n";
  return PreservedAnalyses::none();
}
