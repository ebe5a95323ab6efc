// reg-custom-alloc: registers the objects of an allocator at its call sites.
//
//   %p = call ptr @arena_alloc(ptr %arena, i64 %n)
// becomes
//   %raw = call ptr @arena_alloc(ptr %arena, i64 %n)
//   call void @pool_register(ptr %arena, ptr %raw, i64 %n)
//   %p = call ptr asm "", "=r,0"(ptr %raw)
//
// The asm does nothing, but the optimiser cannot see through it. Without it, inlining arena_alloc
// would show that %p came from the arena, and accesses would be judged against the whole arena.
//
// Run by name in `opt`, the pass treats malloc and its kin in the same way. In a normal build the
// runtime's malloc registers its blocks, so those calls are hooked only under -fscc-heap=system.
// The described functions themselves are not checked, and their calls of each other are not hooked.
#include "AllocatorCall.h"
#include "support/Counter.h"
#include "support/Options.h"
#include "support/Pipeline.h"
#include "support/Runtime.h"
#include "support/SignatureRewriter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#define DEBUG_TYPE "reg-custom-alloc"

using namespace llvm;
using namespace scc;
using Role = Allocator::Role;

SCC_COUNTER(NumHooked, "Calls of allocators hooked");
SCC_COUNTER(NumMismatched, "Calls of standard allocators skipped for their prototype");

using DescriptionsByFunction = DenseMap<const Value *, SmallVector<const Allocator *, 2>>;

static bool isPartOfAllocator(const Function &F, const DescriptionsByFunction &Descriptions) {
  return any_of(Descriptions.lookup(&F),
                [](const Allocator *Described) { return Described->isPartOfAllocator(); });
}

static void hookCall(CallBase &Call, const Allocator &Described, bool StandardAsPools) {
  if (const std::string Problem = findMismatch(Described, Call); !Problem.empty()) {
    // configure calls `char strdup();` with no arguments.
    if (Described.isStandard())
      ++NumMismatched;
    else
      Call.getContext().emitError(Described.Origin + ": '" + Described.Name + "' " + Problem);
    return;
  }
  hookAllocatorCall(Described, Call, Described.isStandard() && !StandardAsPools);
  ++NumHooked;
}

/// A program's own free and realloc see every block go, whoever calls them.
static void hookDefinition(Function &F) {
  Builder B(gatherStaticAllocas(F));
  if (options::Uninitialized && F.getReturnType()->isPointerTy())
    callRuntime(B, runtime::__scc_note_own_allocator);
  if (is_contained({"free", "realloc"}, F.getName()) && !F.arg_empty() &&
      F.getArg(0)->getType()->isPointerTy())
    callRuntime(B, runtime::__scc_unregister_heap, {F.getArg(0)});
}

/// No one file can tell that a description matches nothing in the program. So each notes what it
/// has matched, and the runtime adds the notes up under verbosity=1.
static void noteMatches(Module &M, const AllocatorTable &Table,
                        const DescriptionsByFunction &Descriptions) {
  SmallPtrSet<const Allocator *, 4> Matched;
  for (const auto &Entry : Descriptions)
    Matched.insert(Entry.second.begin(), Entry.second.end());
  std::string Notes;
  for (const Allocator &Described : Table.all()) {
    if (Described.isStandard())
      continue;
    const std::string Description = "'" + Described.Name + "' (" + Described.Origin + ")";
    Notes += (Matched.contains(&Described) ? '+' : '-') + Description + '\0';
    if (options::Stats && !Matched.contains(&Described))
      errs() << M.getSourceFileName() << ": allocator " << Description << " matched nothing\n";
  }
  if (Notes.empty())
    return;
  const std::string Name = "__scc_descriptions." + utohexstr(xxh3_64bits(Notes));
  defineOnce(M, Name, ConstantDataArray::getString(M.getContext(), Notes, /*AddNull=*/false));
  M.getNamedGlobal(Name)->setSection("scc_descriptions");
  appendToUsed(M, M.getNamedGlobal(Name));
}

/// Lets a program that is linked with -fscc-heap=system learn that these blocks go unregistered.
static bool noteUseOfOurHeap(Module &M) {
  if (none_of(ArrayRef<StringRef>{"malloc", "calloc", "realloc", "_Znwm", "_Znam"},
              [&](StringRef Name) { return M.getFunction(Name); }))
    return false;
  defineOnce(M, "__scc_expects_our_heap", ConstantInt::getTrue(M.getContext()));
  return true;
}

static PreservedAnalyses hookModule(Module &M, bool StandardAsPools) {
  const bool OnSystemHeap = !StandardAsPools && options::Heap == options::HeapKind::System;
  AllocatorTable Table;
  if (StandardAsPools || OnSystemHeap)
    Table.addStandardAllocators();
  for (const std::string &Path : options::Allocators) {
    if (Error E = Table.addFile(Path)) {
      M.getContext().emitError(toString(std::move(E)));
      return PreservedAnalyses::all();
    }
  }
  const bool Noted = !StandardAsPools && !OnSystemHeap && noteUseOfOurHeap(M);
  if (Table.all().empty())
    return Noted ? PreservedAnalyses::none() : PreservedAnalyses::all();

  DescriptionsByFunction Descriptions;
  for (const Function &F : M)
    Descriptions[&F] = Table.descriptionsOf(F);
  noteMatches(M, Table, Descriptions);
  for (Function &F : M) {
    if (!isOpen(F))
      continue;
    const bool IsStandard = any_of(Descriptions.lookup(&F), [](const Allocator *Described) {
      return Described->isStandard();
    });
    if (OnSystemHeap && IsStandard)
      hookDefinition(F);
    if (isPartOfAllocator(F, Descriptions) || IsStandard ||
        (OnSystemHeap && F.getName() == "malloc_usable_size"))
      exemptFunction(F);
    SmallVector<std::pair<CallBase *, const Allocator *>> Calls;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && !Call->isMustTailCall() && !IsStandard)
        for (const Allocator *Described :
             Descriptions.lookup(Call->getCalledOperand()->stripPointerCastsAndAliases()))
          if (Described->Does != Role::Helper &&
              (Described->isStandard() || !isPartOfAllocator(F, Descriptions)))
            Calls.emplace_back(Call, Described);
    for (auto [Call, Described] : Calls)
      hookCall(*Call, *Described, StandardAsPools);
  }
  return PreservedAnalyses::none();
}

PreservedAnalyses RegAllAllocatorsPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  return hookModule(M, /*StandardAsPools=*/true);
}

PreservedAnalyses RegCustomAllocPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  return hookModule(M, /*StandardAsPools=*/false);
}
