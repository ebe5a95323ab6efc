#include "Markers.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

constexpr StringLiteral GarbagePrefix = "scc.unwritten.";
constexpr StringLiteral UsePrefix = "scc.use.";

bool unwritten::isTracked(const Type *T) {
  if (T->isPointerTy())
    return T->getPointerAddressSpace() == 0;
  return T->isFloatTy() || T->isDoubleTy() ||
         (T->isIntegerTy() && is_contained({1U, 8U, 16U, 32U, 64U}, T->getIntegerBitWidth()));
}

static CallInst *callMarker(Builder &B, StringRef Prefix, Type *About, Type *Result,
                            ArrayRef<Value *> Arguments, MemoryEffects Effects) {
  std::string Name = Prefix.str();
  raw_string_ostream(Name) << *About;
  const auto Types = to_vector(map_range(Arguments, [](Value *V) { return V->getType(); }));
  auto &Marker =
      *cast<Function>(B.GetInsertBlock()
                          ->getModule()
                          ->getOrInsertFunction(Name, FunctionType::get(Result, Types, false))
                          .getCallee());
  Marker.setMemoryEffects(Effects);
  for (auto Kind : {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoFree,
                    Attribute::NoSync, Attribute::NoCallback})
    Marker.addFnAttr(Kind);
  if (Types.front()->isPointerTy())
    Marker.addParamAttr(0, Attribute::getWithCaptureInfo(B.getContext(), CaptureInfo::none()));
  CallInst *Call = B.CreateCall(&Marker, Arguments);
  Call->addFnAttr(Attribute::get(B.getContext(), "call-inline-cost", "0"));
  return Call;
}

static bool callsMarker(const Value *V, StringRef Prefix) {
  const auto *Call = dyn_cast<CallInst>(V);
  return Call && Call->getCalledFunction() &&
         Call->getCalledFunction()->getName().starts_with(Prefix);
}

Value *unwritten::createGarbage(Builder &B, IntegerType *Type, Constant *Bound) {
  return callMarker(B, GarbagePrefix, Type, Type, {Bound}, MemoryEffects::none());
}

bool unwritten::isGarbage(const Value *V) { return callsMarker(V, GarbagePrefix); }

CallInst *unwritten::garbageIn(Value *V) {
  using namespace PatternMatch;
  Value *Inner = V;
  const APInt *Factor = nullptr;
  // With other factors, some bytes are zeros that the program has stored.
  if (!match(V, m_Mul(m_ZExt(m_Value(Inner)), m_APInt(Factor))) ||
      *Factor != APInt::getSplat(Factor->getBitWidth(), APInt(8, 1)))
    Inner = V;
  return isGarbage(Inner) ? cast<CallInst>(Inner) : nullptr;
}

CallInst *unwritten::createUse(Builder &B, Value *Used, unsigned Purpose) {
  CallInst *Call = callMarker(B, UsePrefix, Used->getType(), B.getVoidTy(),
                              {Used, B.getInt32(Purpose)}, MemoryEffects::inaccessibleMemOnly());
  Call->setCannotMerge();
  return Call;
}

bool unwritten::isUse(const Value *V) { return callsMarker(V, UsePrefix); }

void unwritten::setText(Instruction &I, StringRef Kind, StringRef Text) {
  if (!Text.empty())
    I.setMetadata(Kind, MDNode::get(I.getContext(), MDString::get(I.getContext(), Text)));
}

StringRef unwritten::textOf(const Instruction &I, StringRef Kind) {
  const MDNode *Node = I.getMetadata(Kind);
  return Node ? cast<MDString>(Node->getOperand(0))->getString() : "";
}

Constant *unwritten::runtimeText(Instruction &I, StringRef Kind) {
  const StringRef Text = textOf(I, Kind);
  if (Text.empty())
    return ConstantPointerNull::get(PointerType::getUnqual(I.getContext()));
  return createRuntimeString(*I.getModule(), Text);
}

Constant *unwritten::patternOf(Type *T) {
  const unsigned Bits = T->isPointerTy() ? 64 : T->getPrimitiveSizeInBits();
  Constant *Number =
      ConstantInt::get(T->getContext(), APInt::getSplat(64, APInt(32, SCC_PATTERN)).trunc(Bits));
  return T->isPointerTy() ? ConstantExpr::getIntToPtr(Number, T)
                          : ConstantExpr::getBitCast(Number, T);
}

Value *unwritten::looksLikePattern(Builder &B, Value *V) {
  const DataLayout &Layout = B.GetInsertBlock()->getDataLayout();
  Type *T = V->getType();
  if (T->isAggregateType()) {
    Value *Any = B.getFalse();
    const uint64_t Count = T->isStructTy() ? T->getStructNumElements() : T->getArrayNumElements();
    for (unsigned Index = 0; Index < Count; ++Index)
      Any = B.CreateOr(looksLikePattern(B, B.CreateExtractValue(V, Index)), Any);
    return Any;
  }
  if (T->isPointerTy()) // Nobody reads half of a pointer.
    return B.CreateICmpEQ(B.CreatePtrToInt(V, B.getInt32Ty()), B.getInt32(SCC_PATTERN));
  if (T->isPtrOrPtrVectorTy())
    V = B.CreatePtrToInt(V, Layout.getIntPtrType(T));
  const uint64_t Bits = Layout.getTypeSizeInBits(T);
  if (Bits % 8 != 0)
    return B.getFalse();
  if (Bits == 16) // The pattern's two halves differ in these bits.
    return B.CreateICmpEQ(B.CreateOr(B.CreateBitCast(V, B.getInt16Ty()), 0x0101),
                          B.getInt16(static_cast<uint16_t>(SCC_PATTERN)));
  auto IsWord = [&](Value *Word) {
    return B.CreateICmpEQ(Word, ConstantInt::get(Word->getType(), SCC_PATTERN));
  };
  if (Bits == 64) {
    V = B.CreateBitCast(V, B.getInt64Ty());
    return B.CreateOr(IsWord(B.CreateTrunc(V, B.getInt32Ty())),
                      IsWord(B.CreateTrunc(B.CreateLShr(V, 32), B.getInt32Ty())));
  }
  const unsigned LaneBits = Bits % 32 == 0 ? 32 : 8;
  Type *Lanes = B.getIntNTy(LaneBits);
  if (Bits > LaneBits)
    Lanes = FixedVectorType::get(Lanes, Bits / LaneBits);
  V = B.CreateBitCast(V, Lanes);
  Value *Matches =
      LaneBits == 32
          ? IsWord(V)
          : B.CreateICmpEQ(B.CreateAnd(V, 0xfc), ConstantInt::get(Lanes, SCC_LOWEST_PATTERN_BYTE));
  return Lanes->isVectorTy()
             ? B.CreateIsNotNull(B.CreateBitCast(Matches, B.getIntNTy(Bits / LaneBits)))
             : Matches;
}
