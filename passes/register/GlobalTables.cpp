#include "GlobalTables.h"

#include "support/Runtime.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

/// That of a struct scc_global.
static StructType *descriptorType(LLVMContext &Context) {
  Type *Word = Type::getInt64Ty(Context);
  Type *Half = Type::getInt32Ty(Context);
  return StructType::get(Word, Word, Half, Half, Half, Half, Word);
}

static GlobalVariable *createConstant(Module &M, Type *Type, Constant *Contents, StringRef Name) {
  auto *Global =
      new GlobalVariable(M, Type, /*isConstant=*/true, GlobalValue::PrivateLinkage, Contents, Name);
  exemptGlobal(*Global);
  return Global;
}

GlobalVariable *scc::createPointerTo(GlobalValue &Symbol) {
  return createConstant(*Symbol.getParent(), Symbol.getType(), &Symbol, "scc.pointer");
}

Constant *scc::createDistance(Constant *From, Constant *To) {
  Type *Word = Type::getInt64Ty(From->getContext());
  return ConstantExpr::getSub(ConstantExpr::getPtrToInt(To, Word),
                              ConstantExpr::getPtrToInt(From, Word));
}

GlobalVariable *scc::fileNameOf(Module &M) {
  constexpr StringLiteral Name = "scc.file";
  if (GlobalVariable *Known = M.getNamedGlobal(Name))
    return Known;
  Constant *Text = ConstantDataArray::getString(M.getContext(), M.getSourceFileName());
  return createConstant(M, Text->getType(), Text, Name);
}

GlobalVariable *scc::createTable(Module &M, TableKind Kind, ArrayRef<Descriptor> Descriptors) {
  const bool IsZeroed = Kind == TableKind::Zeroed;
  StructType *Type = descriptorType(M.getContext());
  ArrayType *TableType = ArrayType::get(Type, Descriptors.size());
  GlobalVariable *Table = createConstant(M, TableType, nullptr, "scc.descriptor");
  Table->setSection(IsZeroed ? SCC_ZEROED_TABLE : SCC_CONTENTS_TABLE);
  Table->setAlignment(Align(alignof(scc_global)));

  llvm::Type *Word = llvm::Type::getInt64Ty(M.getContext());
  llvm::Type *Half = llvm::Type::getInt32Ty(M.getContext());
  SmallVector<Constant *> Contents;
  for (const Descriptor &D : Descriptors) {
    Constant *Here =
        ConstantExpr::getGetElementPtr(Type, Table, ConstantInt::get(Word, Contents.size()));
    auto Near = [&](Constant *Target) {
      return Target ? ConstantExpr::getTrunc(createDistance(Here, Target), Half)
                    : ConstantInt::get(Half, 0);
    };
    const bool NamesFile = D.Flags & (SCC_GLOBAL_UNIQUE | SCC_GLOBAL_CONSTRUCTED);
    Contents.push_back(ConstantStruct::get(
        Type, createDistance(Here, D.Target), ConstantInt::get(Word, D.Size),
        Near(D.Name.empty() ? nullptr : createRuntimeString(M, D.Name)),
        ConstantInt::get(Half, D.Flags), Near(D.Symbol ? createPointerTo(*D.Symbol) : nullptr),
        Near(NamesFile ? fileNameOf(M) : nullptr),
        ConstantInt::get(Word, IsZeroed ? SCC_ZEROED_MAGIC : SCC_CONTENTS_MAGIC)));
  }
  Table->setInitializer(ConstantArray::get(TableType, Contents));
  return Table;
}

Instruction *scc::createEarlyConstructor(Module &M, StringRef Name) {
  constexpr int Priority = 1; // The runtime's is 0, and programs may only use those above 100.
  auto *Type = FunctionType::get(llvm::Type::getVoidTy(M.getContext()), false);
  Function *F = Function::createWithDefaultAttr(Type, GlobalValue::InternalLinkage, 0, Name, &M);
  F->setDoesNotThrow();
  exemptFunction(*F);
  appendToGlobalCtors(M, F, Priority);
  return ReturnInst::Create(M.getContext(), BasicBlock::Create(M.getContext(), "entry", F));
}
