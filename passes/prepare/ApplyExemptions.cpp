// apply-exemptions: turns the front-end plugin's annotations and the ignore lists into attributes
// that the other passes honour. The annotations go, since they would keep dead code alive.
//
//   @llvm.global.annotations = [{@f, "scc.exempt"}, {@g, "scc.exempt"}]
// becomes
//   @g = global i32 0, no_sanitize_address
//   define void @f() disable_sanitizer_instrumentation
#include "IgnoreList.h"
#include "support/Annotations.h"
#include "support/Counter.h"
#include "support/Options.h"
#include "support/Pipeline.h"
#include "support/Runtime.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

#define DEBUG_TYPE "apply-exemptions"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumExemptFunctions, "Functions exempted by an attribute or an ignore list");
SCC_COUNTER(NumExemptGlobals, "Globals exempted by an attribute or an ignore list");

namespace {

/// What the front end said about one function or global.
struct SourceFacts {
  bool Exempt = false;
  bool MayUseUnwritten = false;
  bool IsNamesake = false;
  bool IsConstructed = false;
  std::string File;
  std::string Class;
  std::string Accessor;
};

using FactTable = DenseMap<const Value *, SourceFacts>;

} // namespace

/// Returns false for an annotation that the program has written.
static bool recordAnnotation(const Constant &Entry, FactTable &Table) {
  StringRef Text;
  StringRef File;
  if (Entry.getNumOperands() < 3 || !getConstantStringInfo(Entry.getOperand(1), Text) ||
      !getConstantStringInfo(Entry.getOperand(2), File))
    return false;
  if (Text == annotation::Namesake) {
    Table[Entry.getOperand(0)->stripPointerCasts()].IsNamesake = true;
    return true;
  }
  if (Text == annotation::MayUseUnwritten) {
    Table[Entry.getOperand(0)->stripPointerCasts()].MayUseUnwritten = true;
    return true;
  }
  if (Text == annotation::Constructed) {
    Table[Entry.getOperand(0)->stripPointerCasts()].IsConstructed = true;
    return true;
  }
  if (Text.consume_front(annotation::Element)) {
    Table[Entry.getOperand(0)->stripPointerCasts()].Accessor = Text;
    return true;
  }
  const bool Exempt = Text == annotation::Exempt;
  if (!Exempt && !Text.consume_front(annotation::Origin))
    return false;
  SourceFacts &Facts = Table[Entry.getOperand(0)->stripPointerCasts()];
  Facts.File = File;
  if (Exempt)
    Facts.Exempt = true;
  else if (!Text.empty())
    Facts.Class = Text;
  return true;
}

static FactTable takeAnnotations(Module &M) {
  FactTable Table;
  GlobalVariable *List = M.getNamedGlobal("llvm.global.annotations");
  if (!List || !List->hasInitializer())
    return Table;

  SmallVector<Constant *> Kept;
  SetVector<GlobalValue *> Mentioned;
  for (Value *Operand : List->getInitializer()->operands()) {
    auto *Entry = cast<Constant>(Operand);
    if (!recordAnnotation(*Entry, Table))
      Kept.push_back(Entry);
    for (Value *Part : Entry->operands())
      if (auto *Global = dyn_cast<GlobalValue>(Part))
        Mentioned.insert(Global);
  }
  if (Table.empty())
    return Table;

  if (!Kept.empty()) {
    auto *Type = ArrayType::get(Kept.front()->getType(), Kept.size());
    auto *Shorter = new GlobalVariable(M, Type, /*isConstant=*/false, List->getLinkage(),
                                       ConstantArray::get(Type, Kept));
    Shorter->setSection(List->getSection());
    Shorter->takeName(List);
  }
  List->eraseFromParent();
  for (GlobalValue *Global : Mentioned) {
    Global->removeDeadConstantUsers();
    if (Global->use_empty() && Global->getSection() == "llvm.metadata")
      Global->eraseFromParent();
  }
  return Table;
}

/// For code that did not come through the front-end plugin, or that clang made up.
static StringRef fileFromDebugInfo(const GlobalObject &Object) {
  const MDNode *Info = Object.getMetadata(LLVMContext::MD_dbg);
  if (const auto *Subprogram = dyn_cast_if_present<DISubprogram>(Info))
    return Subprogram->getFilename();
  if (const auto *Variable = dyn_cast_if_present<DIGlobalVariableExpression>(Info))
    return Variable->getVariable()->getFilename();
  return Object.getParent()->getSourceFileName();
}

static bool isListed(const GlobalObject &Object, const SourceFacts &Facts, const IgnoreList &List,
                     StringRef Category = "", StringRef Section = IgnoreList::Address) {
  auto Has = [&](StringRef Kind, StringRef Name) {
    return List.contains(Section, Kind, Name, Category);
  };
  return Has(isa<Function>(Object) ? "fun" : "global",
             GlobalValue::dropLLVMManglingEscape(Object.getName())) ||
         Has("src", Facts.File.empty() ? fileFromDebugInfo(Object) : Facts.File) ||
         Has("mainfile", Object.getParent()->getSourceFileName()) ||
         (!Facts.Class.empty() && Has("type", Facts.Class));
}

static void exempt(GlobalObject &Object) {
  if (auto *F = dyn_cast<Function>(&Object)) {
    exemptFunction(*F);
    ++NumExemptFunctions;
  } else if (auto *Global = dyn_cast<GlobalVariable>(&Object)) {
    exemptGlobal(*Global);
    ++NumExemptGlobals;
  }
}

PreservedAnalyses ApplyExemptionsPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  const FactTable Table = takeAnnotations(M);
  if (Table.empty() && options::IgnoreLists.empty())
    return PreservedAnalyses::all();

  Expected<IgnoreList> List = IgnoreList::read(options::IgnoreLists);
  if (!List) {
    M.getContext().emitError(toString(List.takeError()));
    return PreservedAnalyses::none();
  }
  for (GlobalObject &Object : M.global_objects()) {
    if (Object.getName().starts_with("llvm."))
      continue;
    const SourceFacts Facts = Table.lookup(&Object);
    if (auto *F = dyn_cast<Function>(&Object); F && Facts.IsNamesake && F->isDeclaration())
      F->addFnAttr(NamesakeAttribute);
    if (auto *F = dyn_cast<Function>(&Object); F && !Facts.Accessor.empty())
      F->addFnAttr(annotation::AccessorAttribute, Facts.Accessor);
    if (auto *Global = dyn_cast<GlobalVariable>(&Object);
        Global && (Facts.IsConstructed || isConstructedAtRunTime(*Global)))
      setConstructedAtRunTime(*Global,
                              Facts.IsConstructed && !isListed(Object, Facts, *List, "init"));
    if (Facts.Exempt || (!Object.isDeclaration() && isListed(Object, Facts, *List)))
      exempt(Object);
    if (auto *F = dyn_cast<Function>(&Object);
        F && options::Uninitialized &&
        (Facts.MayUseUnwritten || isListed(Object, Facts, *List, "", IgnoreList::Memory)))
      F->addFnAttr(MayUseUnwrittenAttribute);
  }
  return PreservedAnalyses::none();
}
