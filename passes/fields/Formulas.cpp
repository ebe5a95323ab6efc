// The code is to look like that of the library's own size(). Then the optimiser sees that they are the
// same, and `i < v.size()` settles the check of `v[i]`.
#include "Formulas.h"

#include "support/Annotations.h"

#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace scc;
using annotation::toNumber;

/// Tells the optimiser that a store of an element does not change \p Load's value, as clang would. Without
/// strict aliasing the stores are not tagged, and this says nothing.
static LoadInst *tagType(LoadInst *Load, StringRef Name) {
  MDBuilder Nodes(Load->getContext());
  MDNode *Bytes =
      Nodes.createTBAAScalarTypeNode("omnipotent char", Nodes.createTBAARoot("Simple C++ TBAA"));
  MDNode *Type = Nodes.createTBAAScalarTypeNode(Name, Bytes);
  Load->setMetadata(LLVMContext::MD_tbaa, Nodes.createTBAAStructTagNode(Type, Type, 0));
  return Load;
}

static Value *loadMember(Builder &B, StringRef Word, Value *Container, bool IsChecked) {
  auto LoadAt = [&](Type *T, uint64_t Offset) {
    LoadInst *Load =
        B.CreateLoad(T, Offset ? B.CreateInBoundsPtrAdd(Container, B.getInt64(Offset)) : Container);
    if (IsChecked)
      Load->setMetadata(LLVMContext::MD_nosanitize, nullptr);
    return Load;
  };
  if (Word.consume_front("p"))
    return tagType(LoadAt(B.getPtrTy(), toNumber(Word)), "any pointer");
  const auto [OffsetText, WidthText] = Word.drop_front().split('.');
  const uint64_t Offset = toNumber(OffsetText);
  const uint64_t Width = toNumber(WidthText);
  LoadInst *Load = LoadAt(B.getIntNTy(alignTo((Offset % 8) + Width, 8)), Offset / 8);
  if (Width == 64)
    return tagType(Load, "long");
  Value *Bits = Offset % 8 ? B.CreateLShr(Load, Offset % 8) : Load;
  return B.CreateZExt(B.CreateTrunc(Bits, B.getIntNTy(Width)), B.getInt64Ty());
}

static Value *apply(Builder &B, char Operator, SmallVectorImpl<Value *> &Stack) {
  Value *Right = Stack.pop_back_val();
  Value *Left = Stack.pop_back_val();
  if (Operator == '?')
    return B.CreateSelect(B.CreateIsNotNull(Stack.pop_back_val()), Left,
                          B.CreateBitOrPointerCast(Right, Left->getType()));
  Left = B.CreateBitOrPointerCast(Left, B.getInt64Ty());
  Right = B.CreateBitOrPointerCast(Right, B.getInt64Ty());
  switch (Operator) {
  case '+':
    return B.CreateAdd(Left, Right);
  case '-':
    return B.CreateSub(Left, Right);
  case '*':
    return B.CreateMul(Left, Right);
  default:
    return B.CreateExactSDiv(Left, Right);
  }
}

Value *scc::evaluateFormula(Builder &B, StringRef Formula, Value *Container, bool MayBeDead) {
  if (Formula.empty())
    return ConstantPointerNull::get(B.getPtrTy());
  SmallVector<Value *> Stack;
  for (const StringRef Word : split(Formula, ' ')) {
    Value *Next = Word == "this"          ? Container
                  : isDigit(Word.front()) ? B.getInt64(toNumber(Word))
                  : isAlpha(Word.front()) ? loadMember(B, Word, Container, MayBeDead)
                                          : apply(B, Word.front(), Stack);
    Stack.push_back(Next);
  }
  return Stack.back();
}
