#include "Objects.h"

#include "support/Options.h"
#include "support/Runtime.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

constexpr StringLiteral LocalMetadata = "scc.local";

void scc::noteLocalStart(Instruction &Start, std::optional<uint64_t> Size) {
  LLVMContext &Context = Start.getContext();
  SmallVector<Metadata *, 1> Operands;
  if (Size)
    Operands.push_back(ConstantAsMetadata::get(ConstantInt::get(Type::getInt64Ty(Context), *Size)));
  Start.setMetadata(LocalMetadata, MDNode::get(Context, Operands));
}

bool scc::isLocalStart(const Value *V) {
  const auto *I = dyn_cast<Instruction>(V);
  return I && isOurs(*I) && I->hasMetadata(LocalMetadata);
}

static const GlobalVariable *threadLocalOf(const Value *Base) {
  const auto *Call = dyn_cast<IntrinsicInst>(Base);
  return Call && Call->getIntrinsicID() == Intrinsic::threadlocal_address
             ? dyn_cast<GlobalVariable>(Call->getArgOperand(0))
             : nullptr;
}

static std::optional<KnownObject> knownGlobal(const GlobalValue &Global, const DataLayout &Layout) {
  if (!Global.getValueType()->isSized() || Global.isThreadLocal())
    return std::nullopt;
  const uint64_t Size = Layout.getTypeAllocSize(Global.getValueType());
  const GlobalObject *Storage = Global.getAliaseeObject();
  if (isa<GlobalAlias>(Global)) {
    if (Storage && Storage->hasMetadata(PaddedMetadata) &&
        Global.getOperand(0)->stripInBoundsConstantOffsets() == Storage)
      return KnownObject{Size, true};
    return std::nullopt;
  }
  // Leaving the bound of any other global only leads to the slow path, which knows better. But a
  // declaration's array may be shorter than it says, so that goes by the shadow.
  if (!isa<GlobalVariable>(Global) || Size == 0 ||
      (Global.getValueType()->isAggregateType() && (Global.isDeclaration() || Global.hasSection())))
    return std::nullopt;
  return KnownObject{Size, true};
}

std::optional<KnownObject> scc::knownObject(const Value *Base, const DataLayout &Layout) {
  if (isLocalStart(Base)) {
    const MDNode *Node = cast<Instruction>(Base)->getMetadata(LocalMetadata);
    if (Node->getNumOperands() == 0)
      return std::nullopt;
    return KnownObject{mdconst::extract<ConstantInt>(Node->getOperand(0))->getZExtValue(), true};
  }
  if (const auto *Alloca = dyn_cast<AllocaInst>(Base)) {
    const std::optional<TypeSize> Size = Alloca->getAllocationSize(Layout);
    if (Size && Size->isFixed())
      return KnownObject{Size->getFixedValue(), false};
  } else if (const auto *Parameter = dyn_cast<Argument>(Base);
             Parameter && Parameter->hasByValAttr()) {
    return KnownObject{Parameter->getPassPointeeByValueCopySize(Layout), false};
  } else if (const auto *Global = dyn_cast<GlobalValue>(Base)) {
    return knownGlobal(*Global, Layout);
  } else if (const GlobalVariable *Variable = threadLocalOf(Base)) {
    // Nothing confirms this bound, so no other definition may be able to replace it.
    if (!Variable->isDeclaration() && !Variable->isInterposable() && !Variable->hasSection() &&
        !isExempt(*Variable))
      return KnownObject{Layout.getTypeAllocSize(Variable->getValueType()), false};
  }
  return std::nullopt;
}

std::optional<KnownObject> scc::constantBound(const Value *Base, const DataLayout &Layout,
                                              bool IsIndexed) {
  const std::optional<KnownObject> Object = knownObject(Base, Layout);
  // Only the shadow knows whether a global is constructed yet, and about poison. But it may know
  // nothing of a declaration, whose size is worth more when it is indexed.
  const auto *Global = dyn_cast<GlobalValue>(Base);
  if (const auto *Storage =
          Global ? dyn_cast_if_present<GlobalVariable>(Global->getAliaseeObject()) : nullptr;
      Storage && isConstructedAtRunTime(*Storage) && !(Storage->isDeclaration() && IsIndexed))
    return std::nullopt;
  return options::ReplaceAsan && Object && Object->Registered && IsIndexed ? std::nullopt : Object;
}

bool scc::isBareAddress(const Value *Base) {
  return isa<ConstantData, ConstantExpr, Function>(Base);
}

Value *scc::createInnerBase(IRBuilderBase &B, Value *Start, uint64_t Size) {
  const unsigned Offset = innerBaseOffset(Size);
  return Offset ? B.CreatePtrAdd(Start, B.getInt64(Offset)) : Start;
}

std::string scc::sourceName(const Value &Object) {
  if (const auto *Global = dyn_cast<GlobalVariable>(&Object)) {
    SmallVector<DIGlobalVariableExpression *, 1> Infos;
    Global->getDebugInfo(Infos);
    if (!Infos.empty() && !Infos.front()->getVariable()->getName().empty())
      return Infos.front()->getVariable()->getName().str();
    // Clang calls a static local FUNCTION.NAME, and a literal .str.N.
    StringRef Name = GlobalValue::dropLLVMManglingEscape(Global->getName());
    if (Name.starts_with("."))
      return "";
    Name.consume_front("__const.");
    const StringRef Last = Name.rsplit('.').second;
    return (Last.empty() || isDigit(Last.front()) ? Name : Last).str();
  }
  for (const DbgVariableRecord *Declare : findDVRDeclares(const_cast<Value *>(&Object)))
    if (!Declare->getVariable()->getName().empty())
      return Declare->getVariable()->getName().str();
  // The optimiser adds suffixes, as in `buffer.i.sroa.0`.
  const StringRef Name = Object.getName().split('.').first;
  return Name.empty() || is_contained({"ref", "agg", "tmp"}, Name) ? "(temporary)" : Name.str();
}

Constant *scc::createBound(Module &M, uint64_t Size, unsigned Kind, StringRef Name) {
  const std::string Symbol =
      ("scc.bound." + Twine(Size) + "." + Twine(Kind) + "." + utohexstr(xxh3_64bits(Name))).str();
  if (GlobalVariable *Known = M.getNamedGlobal(Symbol))
    return Known;
  Type *Word = Type::getInt64Ty(M.getContext());
  Constant *Contents =
      ConstantStruct::getAnon({ConstantInt::get(Word, Size), ConstantInt::get(Word, Kind),
                               ConstantDataArray::getString(M.getContext(), Name)});
  auto *Bound = new GlobalVariable(M, Contents->getType(), /*isConstant=*/true,
                                   GlobalValue::PrivateLinkage, Contents, Symbol);
  Bound->setAlignment(Align(alignof(scc_bound)));
  exemptGlobal(*Bound);
  return Bound;
}

Constant *scc::createBound(Module &M, const Value &Base, uint64_t Size) {
  if (const GlobalVariable *Variable = threadLocalOf(&Base))
    return createBound(M, Size, SCC_BOUND_THREAD_LOCAL, sourceName(*Variable));
  return createBound(M, Size, SCC_BOUND_LOCAL, sourceName(Base));
}
