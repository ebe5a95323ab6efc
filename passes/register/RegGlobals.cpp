// reg-globals: gives each global a gap, and registers them all before any other constructor.
//
//   @table = global [3 x i32] zeroinitializer
// becomes
//   @table.padded = private global { [3 x i32], [20 x i8] } zeroinitializer, align 32
//   @table = alias [3 x i32], ptr @table.padded      ; keeps the symbol's true size
//   @scc.row = private constant {...}, section "scc_globals"
//
// Rows name the private storage, so a weak or inline definition that loses at link time registers
// only memory that nobody uses, or goes with its comdat. The linker gathers the rows of all
// modules, and keeps one `sc.register_globals` to walk them.
#include "analysis/Objects.h"
#include "support/Counter.h"
#include "support/Pipeline.h"
#include "support/Runtime.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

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

static GlobalVariable *pad(GlobalVariable &Global) {
  Module &M = *Global.getParent();
  const uint64_t Size = sizeOf(Global);
  Type *Gap = ArrayType::get(Type::getInt8Ty(M.getContext()), scc_padded_size(Size) - Size);
  Constant *Contents =
      ConstantStruct::getAnon({Global.getInitializer(), Constant::getNullValue(Gap)}, true);
  auto *Storage =
      new GlobalVariable(M, Contents->getType(), Global.isConstant(), GlobalValue::PrivateLinkage,
                         Contents, Global.getName() + ".padded", &Global);
  Storage->setAlignment(std::max(M.getDataLayout().getPreferredAlign(&Global), Align(SCC_GRANULE)));
  Storage->setComdat(Global.getComdat());
  Storage->setExternallyInitialized(Global.isExternallyInitialized());
  if (const auto Model = Global.getCodeModel())
    Storage->setCodeModel(*Model);
  Storage->copyMetadata(&Global, 0);
  Storage->setMetadata(PaddedMetadata, MDNode::get(M.getContext(), {}));
  exemptGlobal(*Storage);

  auto *Alias = GlobalAlias::create(Global.getValueType(), 0, Global.getLinkage(), "", Storage, &M);
  Alias->setVisibility(Global.getVisibility());
  Alias->setDSOLocal(Global.isDSOLocal());
  Alias->takeName(&Global);
  // An alias may not lead through another that the linker can replace.
  for (GlobalAlias &Other : M.aliases())
    if (&Other != Alias && Other.getAliasee() == &Global)
      Other.setAliasee(Storage);
  Global.replaceAllUsesWith(Alias);
  Global.eraseFromParent();
  ++NumPadded;
  return Storage;
}

namespace {

struct Row {
  GlobalVariable *Target;
  uint64_t Size;
  std::string Name;
  unsigned Flags;
};

} // namespace

/// A struct scc_global.
static StructType *rowType(LLVMContext &Context) {
  Type *Word = Type::getInt64Ty(Context);
  Type *Half = Type::getInt32Ty(Context);
  return StructType::get(Word, Word, Half, Half);
}

static GlobalVariable *createTable(Module &M, ArrayRef<Row> Rows) {
  StructType *Type = rowType(M.getContext());
  ArrayType *TableType = ArrayType::get(Type, Rows.size());
  auto *Table = new GlobalVariable(M, TableType, /*isConstant=*/true, GlobalValue::PrivateLinkage,
                                   nullptr, "scc.row");
  Table->setSection(SCC_GLOBALS_SECTION);
  Table->setAlignment(Align(alignof(scc_global)));
  exemptGlobal(*Table);

  llvm::Type *Word = Type->getElementType(0);
  llvm::Type *Half = Type->getElementType(2);
  SmallVector<Constant *> Contents;
  for (const Row &R : Rows) {
    Constant *Here =
        ConstantExpr::getGetElementPtr(Type, Table, ConstantInt::get(Word, Contents.size()));
    auto DistanceTo = [&](Constant *Target) {
      return ConstantExpr::getSub(ConstantExpr::getPtrToInt(Target, Word),
                                  ConstantExpr::getPtrToInt(Here, Word));
    };
    Constant *Name = R.Name.empty()
                         ? ConstantInt::get(Half, 0)
                         : ConstantExpr::getTrunc(DistanceTo(createRuntimeString(M, R.Name)), Half);
    Contents.push_back(ConstantStruct::get(Type, DistanceTo(R.Target),
                                           ConstantInt::get(Word, R.Size), Name,
                                           ConstantInt::get(Half, R.Flags)));
  }
  Table->setInitializer(ConstantArray::get(TableType, Contents));
  return Table;
}

/// The linker merges a common symbol with others, so its layout is not ours to change.
static Row describeCommon(GlobalVariable &Global) {
  auto *Pointer = new GlobalVariable(*Global.getParent(), Global.getType(), /*isConstant=*/true,
                                     GlobalValue::PrivateLinkage, &Global, "scc.common");
  exemptGlobal(*Pointer);
  Row R{Pointer, sizeOf(Global), sourceName(Global), SCC_GLOBAL_INDIRECT};
  // Starting on a granule makes an overflow by a few bytes land in no neighbour.
  Global.setAlignment(
      std::max(Global.getDataLayout().getPreferredAlign(&Global), Align(SCC_GRANULE)));
  exemptGlobal(Global);
  ++NumCommon;
  return R;
}

static Constant *sectionBound(Module &M, StringRef Prefix) {
  auto *Bound = cast<GlobalVariable>(
      M.getOrInsertGlobal((Prefix + SCC_GLOBALS_SECTION).str(), rowType(M.getContext())));
  Bound->setLinkage(GlobalValue::ExternalWeakLinkage);
  Bound->setVisibility(GlobalValue::HiddenVisibility);
  return Bound;
}

/// Returns the `ret` of a new, empty function.
static Instruction *createFunction(Module &M, StringRef Name, bool OnePerModule) {
  auto *Type = FunctionType::get(llvm::Type::getVoidTy(M.getContext()), false);
  Function *F = Function::createWithDefaultAttr(
      Type, OnePerModule ? GlobalValue::InternalLinkage : GlobalValue::LinkOnceODRLinkage, 0, Name,
      &M);
  F->setDoesNotThrow();
  F->addFnAttr(Attribute::DisableSanitizerInstrumentation);
  if (!OnePerModule) {
    F->setVisibility(GlobalValue::HiddenVisibility);
    F->setComdat(M.getOrInsertComdat(Name));
  }
  return ReturnInst::Create(M.getContext(), BasicBlock::Create(M.getContext(), "entry", F));
}

static void registerRow(Builder &B, Value *Row) {
  auto Load = [&](unsigned Index) {
    StructType *Type = rowType(B.getContext());
    return B.CreateLoad(Type->getElementType(Index), B.CreateStructGEP(Type, Row, Index));
  };
  Value *Target = B.CreateIntToPtr(B.CreateAdd(B.createAddress(Row), Load(0)), B.getPtrTy());
  Value *IsIndirect = B.CreateIsNotNull(B.CreateAnd(Load(3), SCC_GLOBAL_INDIRECT));
  Value *Pointee = B.CreateLoad(B.getPtrTy(), B.CreateSelect(IsIndirect, Target, Row));
  // The runtime finds the name and the flags through the pool.
  Value *Pool = B.CreateIntToPtr(B.CreateNot(B.createAddress(Row)), B.getPtrTy());
  callRuntime(B, runtime::pool_register_global,
              {Pool, B.CreateSelect(IsIndirect, Pointee, Target), Load(1)});
}

static void createRegistration(Module &M) {
  if (M.getFunction("sc.register_globals"))
    return;
  Constant *First = sectionBound(M, "__start_");
  Constant *Last = sectionBound(M, "__stop_");

  Instruction *Return = createFunction(M, "sc.register_globals", false);
  Function *Register = Return->getFunction();
  BasicBlock *Entry = Return->getParent();
  BasicBlock *Test = Entry->splitBasicBlock(Return, "test");
  BasicBlock *Body = Test->splitBasicBlock(Return, "body");
  BasicBlock *Done = Body->splitBasicBlock(Return, "done");
  Builder B(Test->getTerminator());
  PHINode *Current = B.CreatePHI(B.getPtrTy(), 2, "row");
  B.CreateCondBr(B.CreateICmpULT(Current, Last), Body, Done);
  Test->back().eraseFromParent();
  B.SetInsertPoint(Body->getTerminator());
  registerRow(B, Current);
  Current->addIncoming(First, Entry);
  Current->addIncoming(B.CreateConstGEP1_64(rowType(M.getContext()), Current, 1), Body);
  Body->getTerminator()->setSuccessor(0, Test);
  appendToGlobalCtors(M, Register, 1, Register);

  B.SetInsertPoint(createFunction(M, "sc.unregister_globals", false));
  Function *Unregister =
      callRuntime(B, runtime::__scc_unregister_globals, {First, Last})->getFunction();
  appendToGlobalDtors(M, Unregister, 1, Unregister);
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

static void markStrayPointers(Module &M, ArrayRef<GlobalVariable *> Holders) {
  SetVector<std::pair<Value *, Value *>> Found;
  SmallPtrSet<Constant *, 32> Seen;
  for (GlobalVariable *Holder : Holders)
    findStrayPointers(Holder->getInitializer(), M.getDataLayout(), Seen, Found);
  if (Found.empty())
    return;
  Builder B(createFunction(M, "sc.mark_globals", true));
  for (auto [Base, Pointer] : Found)
    callRuntime(B, runtime::__scc_check, {Base, Pointer, B.getInt64(SCC_ESCAPE)});
  appendToGlobalCtors(M, B.GetInsertBlock()->getParent(), 2);
  NumStrayInitializers += Found.size();
}

PreservedAnalyses RegGlobalsPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  const SmallVector<GlobalVariable *> Globals(
      make_pointer_range(make_filter_range(M.globals(), isEligible)));
  if (Globals.empty())
    return PreservedAnalyses::all();

  SmallVector<Row> SharedRows;
  SmallVector<GlobalValue *> Tables;
  SmallVector<GlobalVariable *> Padded;
  for (GlobalVariable *Global : Globals) {
    if (Global->hasCommonLinkage()) {
      SharedRows.push_back(describeCommon(*Global));
      continue;
    }
    const bool IsLiteral = Global->hasPrivateLinkage() && !Global->hasComdat() &&
                           !Global->getInitializer()->needsRelocation();
    Row R{nullptr, sizeOf(*Global), sourceName(*Global), SCC_GLOBAL_PADDED};
    R.Target = Padded.emplace_back(pad(*Global));
    if (IsLiteral) {
      SharedRows.push_back(R);
      continue;
    }
    // A row of its own lets the linker drop it along with its global.
    GlobalVariable *Table = createTable(M, R);
    Table->setComdat(R.Target->getComdat());
    Table->setMetadata(LLVMContext::MD_associated,
                       MDNode::get(M.getContext(), ValueAsMetadata::get(R.Target)));
    Tables.push_back(Table);
  }
  // Nothing refers to a row, so the linker must be told to keep those that follow no global.
  if (!SharedRows.empty())
    appendToUsed(M, createTable(M, SharedRows));
  appendToCompilerUsed(M, Tables);
  createRegistration(M);
  markStrayPointers(M, Padded);
  return PreservedAnalyses::none();
}
