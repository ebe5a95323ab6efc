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
#include "Allocators.h"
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
using Source = Allocator::Source;

SCC_COUNTER(NumHooked, "Calls of allocators hooked");
SCC_COUNTER(NumMismatched, "Calls of standard allocators skipped for their prototype");

/// An `sret` parameter is not one that the source has.
static unsigned firstArgument(const CallBase &Call) { return Call.hasStructRetAttr() ? 1 : 0; }

/// Returns what is wrong with describing \p Call by \p Described, or nothing.
static std::string findMismatch(const Allocator &Described, const CallBase &Call) {
  const unsigned Count = Call.arg_size() - firstArgument(Call);
  auto Check = [&](int Position, bool WantsInteger) -> std::string {
    const bool IsResult = Position == Source::Result;
    if (!IsResult && static_cast<unsigned>(Position) > Count)
      return ("has no argument " + Twine(Position) + "; it takes " + Twine(Count)).str();
    const Type *T = IsResult ? Call.getType()
                             : Call.getArgOperand(firstArgument(Call) + Position - 1)->getType();
    if (WantsInteger ? T->isIntegerTy() : T->isPointerTy())
      return "";
    return IsResult ? "does not return a pointer"
                    : ("has an argument " + Twine(Position) + " that is not " +
                       (WantsInteger ? "an integer" : "a pointer"))
                          .str();
  };
  std::string Problem;
  for (const unsigned Position : Described.SizeArguments)
    Problem = Problem.empty() ? Check(static_cast<int>(Position), true) : Problem;
  for (const Source &Each : {Described.Pool, Described.Pointer, Described.Parent})
    Problem = Problem.empty() && Each ? Check(Each.Position, false) : Problem;
  const bool Returns = Described.Does <= Role::Reallocate &&
                       !(Described.Does == Role::Allocate && Described.Pointer);
  return Problem.empty() && Returns ? Check(Source::Result, false) : Problem;
}

namespace {

class CallSite {
public:
  CallSite(const Allocator &Described, CallBase &Call, bool OnSystemHeap)
      : Described(Described), Call(Call), OnSystemHeap(OnSystemHeap), Before(&Call),
        After(&*insertionPointAfter(Call)) {
    After.SetCurrentDebugLocation(Call.getDebugLoc());
  }
  void hook();

private:
  Value *argument(unsigned Position) const {
    return Call.getArgOperand(firstArgument(Call) + Position - 1);
  }
  Value *valueOf(Builder &B, Source From) const;
  Value *pool(Builder &B) const;
  Value *size();
  void hookSystemHeap();
  void hookAllocation();

  const Allocator &Described;
  CallBase &Call;
  bool OnSystemHeap;
  Builder Before, After;
};

} // namespace

Value *CallSite::valueOf(Builder &B, Source From) const {
  if (!From)
    return ConstantPointerNull::get(B.getPtrTy());
  Value *V = From.Position == Source::Result ? &Call : argument(From.Position);
  return From.Indirect ? B.CreateLoad(B.getPtrTy(), V) : V;
}

/// An allocator that has no pool argument gets a symbol to stand for its one pool.
Value *CallSite::pool(Builder &B) const {
  if (Described.Pool || Described.PoolName.empty())
    return valueOf(B, Described.Pool);
  Module &M = *Call.getModule();
  const std::string Name = "__scc_pool." + Described.PoolName;
  return M.getOrInsertGlobal(Name, B.getInt8Ty(), [&] {
    auto *Symbol = new GlobalVariable(M, B.getInt8Ty(), false, GlobalValue::WeakAnyLinkage,
                                      B.getInt8(0), Name);
    exemptGlobal(*Symbol);
    return Symbol;
  });
}

Value *CallSite::size() {
  if (Described.Does == Role::Duplicate)
    return After.CreateAdd(callRuntime(After, runtime::nullstrlen, {&Call}), After.getInt64(1));
  Value *Size = Described.SizeFactor == 1 && !Described.SizeArguments.empty()
                    ? nullptr
                    : After.getInt64(Described.SizeFactor);
  for (const unsigned Position : Described.SizeArguments) {
    Value *Factor = After.CreateZExtOrTrunc(argument(Position), After.getInt64Ty());
    Size = Size ? After.CreateMul(Size, Factor) : Factor;
  }
  return Size;
}

void CallSite::hookSystemHeap() {
  if (Described.Does == Role::Release) {
    callRuntime(Before, runtime::__scc_unregister_heap, {argument(1)});
  } else if (Described.Does == Role::Reallocate) {
    Value *OldSize = callRuntime(Before, runtime::__scc_suspend_heap, {argument(1)});
    callRuntime(After, runtime::__scc_reregister_heap, {&Call, argument(1), size(), OldSize});
  } else if (Described.Name != "getenv") {
    callRuntime(After, runtime::__scc_register_heap, {&Call, size()});
  }
}

void CallSite::hookAllocation() {
  const SmallVector<Use *> Uses(make_pointer_range(Call.uses()));
  Value *Pool = pool(After);
  if (!Described.PoolName.empty())
    callRuntime(After, runtime::pool_set_name,
                {Pool, createRuntimeString(*Call.getModule(), Described.PoolName)});
  if (Described.Does == Role::Allocate && Described.Pointer) {
    callRuntime(After, runtime::pool_register, {Pool, valueOf(After, Described.Pointer), size()});
    return;
  }
  if (Described.Does != Role::Reallocate) {
    callRuntime(After, runtime::pool_register, {Pool, &Call, size()});
  } else if (Described.isStandard()) {
    callRuntime(After, runtime::pool_reregister,
                {Pool, &Call, valueOf(Before, Described.Pointer), size()});
  } else {
    Value *Clock = callRuntime(Before, runtime::__scc_pool_clock);
    callRuntime(After, runtime::__scc_pool_reregister,
                {Pool, &Call, valueOf(Before, Described.Pointer), size(), Clock});
  }
  if (Described.isStandard())
    return;
  Value *Object = After.createOpaqueCopy(&Call);
  for (Use *U : Uses)
    U->set(Object);
}

void CallSite::hook() {
  if (OnSystemHeap)
    return hookSystemHeap();
  switch (Described.Does) {
  case Role::Allocate:
  case Role::Duplicate:
  case Role::Reallocate:
    return hookAllocation();
  case Role::Release:
  case Role::ReleaseFrom:
    callRuntime(Before,
                Described.Does == Role::Release ? runtime::pool_unregister
                                                : runtime::pool_unregister_from,
                {pool(Before), valueOf(Before, Described.Pointer)});
    break;
  case Role::Create:
    callRuntime(After, runtime::pool_set_parent, {pool(After), valueOf(After, Described.Parent)});
    break;
  case Role::Reset: {
    // Afterwards, since a pool's clean-up callbacks still use its objects.
    Value *Pool = pool(Before);
    callRuntime(After, runtime::pool_unregister_all, {Pool});
    break;
  }
  case Role::Opaque:
    callRuntime(Before, runtime::__scc_pool_forget_released);
    callRuntime(After, runtime::__scc_pool_forget_released);
    break;
  case Role::Helper:
    break;
  }
}

using DescriptionsByFunction = DenseMap<const Value *, SmallVector<const Allocator *, 2>>;

static bool isPartOfAllocator(const Function &F, const DescriptionsByFunction &Descriptions) {
  return any_of(Descriptions.lookup(&F), [](const Allocator *Described) {
    return !Described->isStandard() && Described->Does != Role::Opaque;
  });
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
  CallSite(Described, Call, Described.isStandard() && !StandardAsPools).hook();
  ++NumHooked;
}

/// A program's own free and realloc see every block go, whoever calls them.
static void hookDefinition(Function &F) {
  if (is_contained({"free", "realloc"}, F.getName()) && !F.arg_empty() &&
      F.getArg(0)->getType()->isPointerTy()) {
    Builder B(gatherStaticAllocas(F));
    callRuntime(B, runtime::__scc_unregister_heap, {F.getArg(0)});
  }
}

/// No one file can tell that a description matches nothing in the program. So each notes what it
/// has matched, and the runtime adds the notes up under verbosity=1.
static void noteMatches(Module &M, const AllocatorTable &Table,
                        const DescriptionsByFunction &Descriptions) {
  SmallPtrSet<const Allocator *, 4> Matched;
  for (const auto &Entry : Descriptions)
    Matched.insert_range(Entry.second);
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
    if (isPartOfAllocator(F, Descriptions) || IsStandard)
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
