// check-indexes: holds an index to the size of its standard container, and a subscript to its array member.
//
//   v[i] = 0;                   becomes      check(i < v.size()); v[i] = 0;
//   palette->red[i] = 0;        becomes      check(i < 16); palette->red[i] = 0;
//
// The check goes where the element is used (ElementUses.h), so `&v[v.size()]` has none. Nothing is kept
// in the shadow, so unchecked code may grow a container. IndexChecks.h says how a check goes on from here.
#include "CheckIndexes.h"

#include "Getters.h"
#include "Members.h"
#include "support/Options.h"
#include "support/Runtime.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace scc;

/// The library's own indexes are right, and a report should name the user's line.
static bool wantsChecks(const Function &F) {
  return isOpen(F) && !isExempt(F) && !isInStandardLibrary(F);
}

static void addChecks(Module &M, bool HasAccessors, bool HasMembers) {
  ElementUses Uses;
  Getters Copies;
  for (Function &F : make_filter_range(M, wantsChecks))
    Copies.addCallsOfCopies(F, Uses);
  PlannedChecks Planned;
  for (Function &F : make_filter_range(M, wantsChecks)) {
    if (HasAccessors)
      planContainerChecks(F, Uses, Planned);
    // check-fields does all that and more.
    if (HasMembers && !options::NoMembers && !options::Fields)
      planMemberChecks(F, Uses, Planned);
  }
  for (const std::function<void()> &Add : Planned)
    Add();
}

PreservedAnalyses CheckIndexesPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  const bool HasAccessors =
      any_of(M, [](const Function &F) { return F.hasFnAttribute(annotation::AccessorAttribute); });
  const bool HasMembers = !findMemberAnnotations(M).empty();
  if (!HasAccessors && !HasMembers)
    return PreservedAnalyses::all();
  for (Function &F : make_filter_range(M, isOpen))
    EliminateUnreachableBlocks(F); // There an instruction may be its own operand.

  addChecks(M, HasAccessors, HasMembers);
  for (Function &F : M)
    F.removeFnAttr(annotation::AccessorAttribute);
  if (!options::Fields)
    removeMemberAnnotations(M);
  return PreservedAnalyses::none();
}
