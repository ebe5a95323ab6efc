// reg-custom-alloc: registers the objects of an allocator at its call sites.
//
//   %p = call ptr @arena_alloc(ptr %arena, i64 %n)
// becomes
//   %raw = call ptr @arena_alloc(ptr %arena, i64 %n)
//   call void @pool_register(ptr %arena, ptr %raw, i64 %n)
//   %p = call ptr asm "", "=r,0"(ptr %raw)        ; a base, even once the allocator is inlined
//
// Alone in `opt` it also knows malloc and its kin. The driver leaves those to the runtime, unless
// the program keeps its own heap. An allocator's own functions go unchecked and unhooked.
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

/// Returns what is wrong with describing \p Call by \p Row, or nothing.
static std::string findMismatch(const Allocator &Row, const CallBase &Call) {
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
  for (const unsigned Position : Row.SizeArguments)
    Problem = Problem.empty() ? Check(static_cast<int>(Position), true) : Problem;
  for (const Source &Each : {Row.Pool, Row.Pointer, Row.Parent})
    Problem = Problem.empty() && Each ? Check(Each.Position, false) : Problem;
  const bool Returns = Row.Does <= Role::Reallocate && !(Row.Does == Role::Allocate && Row.Pointer);
  return Problem.empty() && Returns ? Check(Source::Result, false) : Problem;
}

namespace {

class CallSite {
public:
  CallSite(const Allocator &Row, CallBase &Call, bool OnSystemHeap)
      : Row(Row), Call(Call), OnSystemHeap(OnSystemHeap), Before(&Call),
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

  const Allocator &Row;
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
  if (Row.Pool || Row.PoolName.empty())
    return valueOf(B, Row.Pool);
  Module &M = *Call.getModule();
  const std::string Name = "__scc_pool." + Row.PoolName;
  return M.getOrInsertGlobal(Name, B.getInt8Ty(), [&] {
    auto *Symbol = new GlobalVariable(M, B.getInt8Ty(), false, GlobalValue::WeakAnyLinkage,
                                      B.getInt8(0), Name);
    exemptGlobal(*Symbol);
    return Symbol;
  });
}

Value *CallSite::size() {
  if (Row.Does == Role::Duplicate)
    return After.CreateAdd(callRuntime(After, runtime::nullstrlen, {&Call}), After.getInt64(1));
  Value *Size =
      Row.SizeFactor == 1 && !Row.SizeArguments.empty() ? nullptr : After.getInt64(Row.SizeFactor);
  for (const unsigned Position : Row.SizeArguments) {
    Value *Factor = After.CreateZExtOrTrunc(argument(Position), After.getInt64Ty());
    Size = Size ? After.CreateMul(Size, Factor) : Factor;
  }
  return Size;
}

void CallSite::hookSystemHeap() {
  if (Row.Does == Role::Release) {
    callRuntime(Before, runtime::__scc_unregister_heap, {argument(1)});
  } else if (Row.Does == Role::Reallocate) {
    Value *OldSize = callRuntime(Before, runtime::__scc_suspend_heap, {argument(1)});
    callRuntime(After, runtime::__scc_reregister_heap, {&Call, argument(1), size(), OldSize});
  } else if (Row.Name != "getenv") {
    callRuntime(After, runtime::__scc_register_heap, {&Call, size()});
  }
}

void CallSite::hookAllocation() {
  const SmallVector<Use *> Uses(make_pointer_range(Call.uses()));
  Value *Pool = pool(After);
  if (!Row.PoolName.empty())
    callRuntime(After, runtime::pool_set_name,
                {Pool, createRuntimeString(*Call.getModule(), Row.PoolName)});
  if (Row.Does == Role::Allocate && Row.Pointer) {
    callRuntime(After, runtime::pool_register, {Pool, valueOf(After, Row.Pointer), size()});
    return;
  }
  if (Row.Does != Role::Reallocate) {
    callRuntime(After, runtime::pool_register, {Pool, &Call, size()});
  } else if (Row.isStandard()) {
    callRuntime(After, runtime::pool_reregister,
                {Pool, &Call, valueOf(Before, Row.Pointer), size()});
  } else {
    Value *Clock = callRuntime(Before, runtime::__scc_pool_clock);
    callRuntime(After, runtime::__scc_pool_reregister,
                {Pool, &Call, valueOf(Before, Row.Pointer), size(), Clock});
  }
  if (Row.isStandard())
    return;
  Value *Object = After.createOpaqueCopy(&Call);
  for (Use *U : Uses)
    U->set(Object);
}

void CallSite::hook() {
  if (OnSystemHeap)
    return hookSystemHeap();
  switch (Row.Does) {
  case Role::Allocate:
  case Role::Duplicate:
  case Role::Reallocate:
    return hookAllocation();
  case Role::Release:
  case Role::ReleaseFrom:
    callRuntime(Before,
                Row.Does == Role::Release ? runtime::pool_unregister
                                          : runtime::pool_unregister_from,
                {pool(Before), valueOf(Before, Row.Pointer)});
    break;
  case Role::Create:
    callRuntime(After, runtime::pool_set_parent, {pool(After), valueOf(After, Row.Parent)});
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

using RowsByFunction = DenseMap<const Value *, SmallVector<const Allocator *, 2>>;

static bool isPartOfAllocator(const Function &F, const RowsByFunction &Rows) {
  return any_of(Rows.lookup(&F), [](const Allocator *Row) {
    return !Row->isStandard() && Row->Does != Role::Opaque;
  });
}

static void hookCall(CallBase &Call, const Allocator &Row, bool StandardAsPools) {
  if (const std::string Problem = findMismatch(Row, Call); !Problem.empty()) {
    // configure calls `char strdup();` with no arguments.
    if (Row.isStandard())
      ++NumMismatched;
    else
      Call.getContext().emitError(Row.Origin + ": '" + Row.Name + "' " + Problem);
    return;
  }
  CallSite(Row, Call, Row.isStandard() && !StandardAsPools).hook();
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
static void noteMatches(Module &M, const AllocatorTable &Table, const RowsByFunction &Rows) {
  SmallPtrSet<const Allocator *, 4> Matched;
  for (const auto &Entry : Rows)
    Matched.insert_range(Entry.second);
  std::string Notes;
  for (const Allocator &Row : Table.all()) {
    if (Row.isStandard())
      continue;
    const std::string Description = "'" + Row.Name + "' (" + Row.Origin + ")";
    Notes += (Matched.contains(&Row) ? '+' : '-') + Description + '\0';
    if (options::Stats && !Matched.contains(&Row))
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
    Table.addStandardRows();
  for (const std::string &Path : options::Allocators) {
    if (Error E = Table.addFile(Path)) {
      M.getContext().emitError(toString(std::move(E)));
      return PreservedAnalyses::all();
    }
  }
  const bool Noted = !StandardAsPools && !OnSystemHeap && noteUseOfOurHeap(M);
  if (Table.all().empty())
    return Noted ? PreservedAnalyses::none() : PreservedAnalyses::all();

  RowsByFunction Rows;
  for (const Function &F : M)
    Rows[&F] = Table.rowsFor(F);
  noteMatches(M, Table, Rows);
  for (Function &F : M) {
    if (F.isDeclaration() || F.hasFnAttribute(SealedAttribute))
      continue;
    const bool IsStandard =
        any_of(Rows.lookup(&F), [](const Allocator *Row) { return Row->isStandard(); });
    if (OnSystemHeap && IsStandard)
      hookDefinition(F);
    if (isPartOfAllocator(F, Rows) || IsStandard)
      exemptFunction(F);
    SmallVector<std::pair<CallBase *, const Allocator *>> Calls;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && !Call->isMustTailCall() && !IsStandard)
        for (const Allocator *Row :
             Rows.lookup(Call->getCalledOperand()->stripPointerCastsAndAliases()))
          if (Row->Does != Role::Helper && (Row->isStandard() || !isPartOfAllocator(F, Rows)))
            Calls.emplace_back(Call, Row);
    for (auto [Call, Row] : Calls)
      hookCall(*Call, *Row, StandardAsPools);
  }
  return PreservedAnalyses::none();
}

PreservedAnalyses RegAllAllocatorsPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  return hookModule(M, /*StandardAsPools=*/true);
}

PreservedAnalyses RegCustomAllocPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  return hookModule(M, /*StandardAsPools=*/false);
}
