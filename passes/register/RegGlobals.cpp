// reg-globals: gives each global a gap, and a descriptor by which the runtime registers it at start-up.
//
//   @table = global [3 x i32] [i32 1, i32 2, i32 3]
// becomes
//   @table.padded = private global <{ [3 x i32], [12 x i8], i64 }> ..., align 32
//   @table = alias [3 x i32], ptr @table.padded      ; keeps the symbol's true size
//   @scc.descriptor = private constant {...}, section ".scc_globals"
//
// A descriptor names the private storage. So a weak or inline definition that loses at link time
// registers only memory that nobody uses, or goes with its comdat. GlobalTables.h explains the rest.
#include "GlobalTables.h"
#include "analysis/Objects.h"
#include "support/Counter.h"
#include "support/Pipeline.h"
#include "support/Runtime.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

#include <scc/abi.h>

#define DEBUG_TYPE "reg-globals"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumPadded, "Globals padded and registered");
SCC_COUNTER(NumCommon, "Common symbols registered without a gap");
SCC_COUNTER(NumStrayInitializers, "Initialisers that point outside their global");

static uint64_t sizeOf(const GlobalVariable &Global) {
  return Global.getDataLayout().getTypeAllocSize(Global.getValueType());
}

static bool isEligible(const GlobalVariable &Global) {
  if (Global.isDeclarationForLinker() || Global.hasAppendingLinkage() || Global.isThreadLocal() ||
      Global.getAddressSpace() != 0 || !Global.getValueType()->isSized() || sizeOf(Global) == 0)
    return false;
  if (isExempt(Global))
    return false;
  // Programs walk a named section as one array.
  if (Global.hasSection() || Global.hasImplicitSection())
    return false;
  // Tables that other tools or the C++ ABI lay out, and that programs do not index.
  const StringRef Name = Global.getName();
  return !Global.hasMetadata(LLVMContext::MD_type) &&
         none_of(std::array{"llvm.", "__llvm", "__prof", "__sancov", "_ZTV", "_ZTT", "_ZTC", "_ZTI",
                            "_ZTS", "_ZGV", "switch.table."},
                 [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

/// Whether \p Global takes no room in the file.
static bool isZeroed(const GlobalVariable &Global) {
  return !Global.isConstant() &&
         (Global.getInitializer()->isNullValue() || isa<UndefValue>(Global.getInitializer()));
}

namespace {

/// A global on its way to padded storage, with an alias that takes over its name.
struct Move {
  GlobalVariable *Original, *Storage;
  GlobalAlias *Alias;
  Descriptor Described;
  /// The table that its gap refers to, if any.
  GlobalVariable *Table = nullptr;
};

} // namespace

static Descriptor describe(const GlobalVariable &Global, GlobalAlias *Alias, unsigned GapBefore) {
  Descriptor D{Alias->getAliasee(), sizeOf(Global), sourceName(Global),
               SCC_GLOBAL_PADDED | GapBefore << SCC_GLOBAL_GAP_BEFORE_SHIFT};
  if (Global.hasExternalLinkage() && !Global.hasHiddenVisibility()) {
    D.Flags |= SCC_GLOBAL_UNIQUE;
    D.Symbol = Global.isDSOLocal() ? nullptr : Alias;
  }
  if (isConstructedAtRunTime(Global))
    D.Flags |= SCC_GLOBAL_CONSTRUCTED;
  return D;
}

static uint64_t gapAfter(const GlobalVariable &Global) {
  return scc_padded_size(sizeOf(Global)) - sizeOf(Global);
}

static Align alignmentOf(const GlobalVariable &Global) {
  return std::max(Global.getDataLayout().getPreferredAlign(&Global), Align(SCC_GRANULE));
}

/// The gap of one global is also before the next. But a file's first array or struct in each section
/// may follow memory that we know nothing about. Its start would pass for the end of that, and `table[-1]`
/// would go unnoticed.
static unsigned gapBefore(const GlobalVariable &Global,
                          SmallSet<std::pair<bool, bool>, 4> &SectionsSeen) {
  // The loader writes to a constant that holds addresses, so that has a section of its own.
  const bool IsRelocated = Global.isConstant() && Global.getInitializer()->needsRelocation();
  if (!Global.getValueType()->isAggregateType() || Global.hasPrivateLinkage() ||
      Global.hasComdat() || alignmentOf(Global) > SCC_MAX_GAP ||
      !SectionsSeen.insert({Global.isConstant(), IsRelocated || isZeroed(Global)}).second)
    return 0;
  return alignTo(gapAfter(Global), alignmentOf(Global));
}

static Move createStorage(GlobalVariable &Global, unsigned GapBefore) {
  Module &M = *Global.getParent();
  Type *Byte = Type::getInt8Ty(M.getContext());
  // The gap ends in the distance to the descriptor.
  SmallVector<Type *, 4> Parts{Global.getValueType(),
                               ArrayType::get(Byte, gapAfter(Global) - sizeof(int64_t)),
                               Type::getInt64Ty(M.getContext())};
  if (GapBefore)
    Parts.insert(Parts.begin(), ArrayType::get(Byte, GapBefore));
  StructType *Layout = StructType::get(M.getContext(), Parts, /*isPacked=*/true);
  auto *Storage = new GlobalVariable(M, Layout, Global.isConstant(), GlobalValue::PrivateLinkage,
                                     nullptr, Global.getName() + ".padded", &Global);
  Storage->setAlignment(alignmentOf(Global));
  Storage->setComdat(Global.getComdat());
  Storage->setExternallyInitialized(Global.isExternallyInitialized());
  if (const auto Model = Global.getCodeModel())
    Storage->setCodeModel(*Model);
  Storage->copyMetadata(&Global, GapBefore);
  setFlagMetadata(*Storage, PaddedMetadata);
  exemptGlobal(*Storage);
  setConstructedAtRunTime(*Storage, isConstructedAtRunTime(Global));

  Constant *Start = ConstantExpr::getInBoundsGetElementPtr(
      Byte, Storage, ConstantInt::get(Parts.back(), GapBefore));
  auto *Alias = GlobalAlias::create(Global.getValueType(), 0, Global.getLinkage(), "", Start, &M);
  Alias->setVisibility(Global.getVisibility());
  Alias->setDSOLocal(Global.isDSOLocal());
  ++NumPadded;
  return {&Global, Storage, Alias, describe(Global, Alias, GapBefore)};
}

/// Every table needs this, since `ld -r` refuses a section of which only some parts are tied.
static GlobalVariable *tie(GlobalVariable *Table, Constant *To) {
  Table->setMetadata(LLVMContext::MD_associated,
                     MDNode::get(To->getContext(), ValueAsMetadata::get(To)));
  return Table;
}

/// GNU ld's `-r` merges all of a kind's tables, and ties the whole to the first global. So every file
/// has one table that is always kept, which then keeps the rest. Common symbols go there.
static void createRetainedTable(Module &M, SmallVectorImpl<Descriptor> &Common) {
  // Made first, since lld 19's `-r` crashes on a table that comes before what it is tied to.
  GlobalVariable *File = fileNameOf(M);
  if (Common.empty())
    Common.push_back({File, 0, "", 0});
  GlobalVariable *Table = tie(createTable(M, TableKind::Zeroed, Common), File);
  appendToUsed(M, {File, Table});
}

/// Each global gets a table of its own, so that the linker can drop it alone. String literals share
/// one, as they share a section in unchecked code.
static void createTables(Module &M, MutableArrayRef<Move> Moves) {
  SmallVector<GlobalValue *> Tables;
  SmallVector<Move *> Literals;
  for (Move &Each : Moves) {
    const GlobalVariable &Global = *Each.Original;
    if (Each.Described.Name.empty() && Global.isConstant() && !Global.hasComdat() &&
        isa<ConstantData>(Global.getInitializer())) {
      Literals.push_back(&Each);
      continue;
    }
    GlobalVariable *Table = createTable(
        M, isZeroed(Global) ? TableKind::Zeroed : TableKind::WithContents, Each.Described);
    Table->setComdat(Each.Storage->getComdat());
    Tables.push_back(tie(Table, Each.Storage));
    Each.Table = isZeroed(Global) ? nullptr : Table;
  }
  if (!Literals.empty()) {
    GlobalVariable *Table =
        createTable(M, TableKind::WithContents,
                    map_to_vector(Literals, [](const Move *Each) { return Each->Described; }));
    Tables.push_back(tie(Table, Literals.front()->Storage));
    for (Move *Each : Literals)
      Each->Table = Table;
  }
  appendToCompilerUsed(M, Tables);
}

/// `used` and `retain` only keep a section from the linker if they name a variable, not its alias.
static void keepRetainedStorage(Module &M, ArrayRef<Move> Moves) {
  SmallVector<GlobalValue *> Used;
  collectUsedGlobalVariables(M, Used, /*CompilerUsed=*/false);
  const SmallPtrSet<GlobalValue *, 4> Retained(Used.begin(), Used.end());
  Used.clear();
  for (const Move &Each : Moves)
    if (Retained.contains(Each.Original))
      Used.push_back(Each.Storage);
  appendToUsed(M, Used);
}

static void finishMoves(Module &M, ArrayRef<Move> Moves) {
  ValueToValueMapTy Aliases;
  for (const Move &Each : Moves) {
    Aliases[Each.Original] = Each.Alias;
    auto *Layout = cast<StructType>(Each.Storage->getValueType());
    SmallVector<Constant *, 4> Parts(map_range(Layout->elements(), Constant::getNullValue));
    Parts.end()[-3] = Each.Original->getInitializer();
    if (Each.Table)
      Parts.back() = createDistance(Each.Storage, Each.Table);
    Each.Storage->setInitializer(ConstantStruct::get(Layout, Parts));
    Each.Original->setInitializer(nullptr);
  }
  // An alias may not lead through another that the linker can replace.
  for (GlobalAlias &Other : M.aliases())
    if (const Value *Alias = Aliases.lookup(Other.getAliasee()))
      Other.setAliasee(cast<Constant>(cast<GlobalAlias>(Alias)->getOperand(0)));
  // All at once. One by one, a table of n strings would be rebuilt n times.
  for (GlobalVariable &Holder : M.globals())
    if (Holder.hasInitializer())
      Holder.setInitializer(MapValue(Holder.getInitializer(), Aliases));
  Aliases.clear();
  for (const Move &Each : Moves) {
    Each.Original->removeDeadConstantUsers();
    Each.Alias->takeName(Each.Original);
    Each.Original->replaceAllUsesWith(Each.Alias);
    Each.Original->eraseFromParent();
  }
}

/// The linker merges a common symbol with others, so its layout is not ours to change.
static Descriptor describeCommon(GlobalVariable &Global) {
  // Starting on a granule makes an overflow by a few bytes land in no neighbour.
  Global.setAlignment(alignmentOf(Global));
  exemptGlobal(Global);
  ++NumCommon;
  return {createPointerTo(Global), sizeOf(Global), sourceName(Global), SCC_GLOBAL_INDIRECT};
}

/// Finds constants like `table - 1`, which escape without any instruction to check.
static void findStrayPointers(Constant *C, const DataLayout &Layout,
                              SmallPtrSetImpl<Constant *> &Seen,
                              SetVector<std::pair<Value *, Value *>> &Found) {
  if (!isa<ConstantAggregate, ConstantExpr>(C) || !Seen.insert(C).second)
    return;
  if (isa<GEPOperator>(C) && C->getType()->isPointerTy()) {
    APInt Offset(64, 0);
    Value *Base = C;
    while (auto *Step = dyn_cast<GEPOperator>(Base)) {
      if (!Step->accumulateConstantOffset(Layout, Offset))
        return;
      Base = Step->getPointerOperand();
    }
    const std::optional<KnownObject> Object = knownObject(Base, Layout);
    if (isa<GlobalValue>(Base) && !Base->getName().starts_with("_ZT") &&
        Offset.ugt(Object ? Object->Size : SCC_MIN_GAP))
      Found.insert({Base, C});
    return;
  }
  for (Value *Operand : C->operands())
    findStrayPointers(cast<Constant>(Operand), Layout, Seen, Found);
}

static void markStrayPointers(Module &M, ArrayRef<Move> Holders) {
  SetVector<std::pair<Value *, Value *>> Found;
  SmallPtrSet<Constant *, 32> Seen;
  for (const Move &Holder : Holders)
    findStrayPointers(Holder.Storage->getInitializer(), M.getDataLayout(), Seen, Found);
  if (Found.empty())
    return;
  Builder B(createEarlyConstructor(M, "sc.mark_globals"));
  for (auto [Base, Pointer] : Found)
    callRuntime(B, runtime::__scc_check_range,
                {Base, Pointer, B.getInt64(0), B.getInt64(SCC_ESCAPE)});
  NumStrayInitializers += Found.size();
}

PreservedAnalyses RegGlobalsPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  const SmallVector<GlobalVariable *> Globals(
      make_pointer_range(make_filter_range(M.globals(), &isEligible)));
  if (Globals.empty())
    return PreservedAnalyses::all();

  SmallVector<Move, 0> Moves;
  SmallVector<Descriptor, 0> Common;
  SmallSet<std::pair<bool, bool>, 4> SectionsSeen;
  for (GlobalVariable *Global : Globals)
    if (Global->hasCommonLinkage())
      Common.push_back(describeCommon(*Global));
    else
      Moves.push_back(createStorage(*Global, gapBefore(*Global, SectionsSeen)));
  createRetainedTable(M, Common);
  createTables(M, Moves);
  keepRetainedStorage(M, Moves);
  finishMoves(M, Moves);
  requireRuntime(M);
  markStrayPointers(M, Moves);
  return PreservedAnalyses::none();
}
