#include "GlobalTables.h"

#include "support/Runtime.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

namespace {
/// Programs may only use priorities above 100.
enum Priority { Registering = 1, Checking, Late };
/// The members of a struct scc_global_descriptor.
enum Member { AddressMember, SizeMember, NameMember, FlagsMember };
} // namespace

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
  Table->setAlignment(Align(alignof(scc_global_descriptor)));

  llvm::Type *Word = Type->getElementType(AddressMember);
  llvm::Type *Half = Type->getElementType(NameMember);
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

/// Returns the `ret` of a new, empty function.
static Instruction *createFunction(Module &M, StringRef Name, GlobalValue::LinkageTypes Linkage) {
  auto *Type = FunctionType::get(llvm::Type::getVoidTy(M.getContext()), false);
  Function *F = Function::createWithDefaultAttr(Type, Linkage, 0, Name, &M);
  F->setDoesNotThrow();
  exemptFunction(*F);
  if (!F->hasLocalLinkage()) {
    F->setVisibility(GlobalValue::HiddenVisibility);
    F->setComdat(M.getOrInsertComdat(Name));
  }
  return ReturnInst::Create(M.getContext(), BasicBlock::Create(M.getContext(), "entry", F));
}

Instruction *scc::createLateConstructor(Module &M, StringRef Name) {
  Instruction *Return = createFunction(M, Name, GlobalValue::InternalLinkage);
  appendToGlobalCtors(M, Return->getFunction(), Late);
  return Return;
}

static void registerGlobal(Builder &B, Value *Described) {
  auto Load = [&](Member Index) {
    StructType *Type = descriptorType(B.getContext());
    return B.CreateLoad(Type->getElementType(Index), B.CreateStructGEP(Type, Described, Index));
  };
  Value *Target =
      B.CreateIntToPtr(B.CreateAdd(B.createAddress(Described), Load(AddressMember)), B.getPtrTy());
  Value *IsIndirect = B.CreateIsNotNull(B.CreateAnd(Load(FlagsMember), SCC_GLOBAL_INDIRECT));
  Value *Pointee = B.CreateLoad(B.getPtrTy(), B.CreateSelect(IsIndirect, Target, Described));
  // The runtime finds the name and the flags through the pool.
  Value *Pool = B.CreateIntToPtr(B.CreateNot(B.createAddress(Described)), B.getPtrTy());
  callRuntime(B, runtime::pool_register_global,
              {Pool, B.CreateSelect(IsIndirect, Pointee, Target), Load(SizeMember)});
}

static void registerEachGlobal(Instruction *Return) {
  BasicBlock *Entry = Return->getParent();
  BasicBlock *Test = Entry->splitBasicBlock(Return, "test");
  BasicBlock *Body = Test->splitBasicBlock(Return, "body");
  BasicBlock *Done = Body->splitBasicBlock(Return, "done");
  Builder B(Test->getTerminator());
  PHINode *Previous = B.CreatePHI(B.getPtrTy(), 2, "previous");
  Value *Current = callRuntime(B, runtime::__scc_next_global, {Previous});
  Previous->addIncoming(Constant::getNullValue(B.getPtrTy()), Entry);
  Previous->addIncoming(Current, Body);
  B.CreateCondBr(B.CreateIsNull(Current), Done, Body);
  Test->back().eraseFromParent();
  B.SetInsertPoint(Body->getTerminator());
  registerGlobal(B, Current);
  Body->getTerminator()->setSuccessor(0, Test);
}

void scc::createRegistration(Module &M) {
  if (M.getFunction("sc.check_globals"))
    return;
  auto Create = [&](StringRef Name, auto Append, Priority When) {
    Instruction *Return = createFunction(M, Name, GlobalValue::LinkOnceODRLinkage);
    Append(M, Return->getFunction(), When, Return->getFunction());
    return Return;
  };
  registerEachGlobal(Create("sc.register_globals", appendToGlobalCtors, Registering));
  Builder B(Create("sc.check_globals", appendToGlobalCtors, Checking));
  callRuntime(B, runtime::__scc_check_globals);
  B.SetInsertPoint(Create("sc.forget_globals", appendToGlobalDtors, Registering));
  callRuntime(B, runtime::__scc_forget_globals);
}
