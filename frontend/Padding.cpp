#include "Padding.h"

#include "passes/support/Annotations.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/BitVector.h"

using namespace clang;

/// Sets the bytes that every value of \p Type at \p Offset has. Unions and bit-fields may leave any unset.
static void findValueBytes(const ASTContext &Context, QualType Type, unsigned Offset,
                           llvm::BitVector &Bytes) {
  if (Type->isIncompleteType())
    return;
  const auto Size = static_cast<unsigned>(Context.getTypeSizeInChars(Type).getQuantity());
  const QualType Element = Context.getBaseElementType(Type);
  const RecordDecl *Record = Element->getAsRecordDecl();
  if (!Record) {
    if (!Element->isSpecificBuiltinType(BuiltinType::LongDouble))
      Bytes.set(Offset, Offset + Size);
    return;
  }
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
  const auto Stride = static_cast<unsigned>(Layout.getSize().getQuantity());
  for (unsigned Start = Offset; Start < Offset + Size && !Record->isUnion(); Start += Stride) {
    for (const FieldDecl *Field : Record->fields())
      if (!Field->isBitField())
        findValueBytes(Context, Field->getType(),
                       Start + (Layout.getFieldOffset(Field->getFieldIndex()) / CHAR_BIT), Bytes);
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
      for (const CXXBaseSpecifier &Base : Class->bases())
        if (!Base.isVirtual())
          findValueBytes(
              Context, Base.getType(),
              Start + Layout.getBaseClassOffset(Base.getType()->getAsCXXRecordDecl()).getQuantity(),
              Bytes);
  }
}

/// "16_1_7" for a struct of a char and a long. Empty for bytes, which may hold anything.
static std::string describePadding(const ASTContext &Context, QualType Pointee) {
  const QualType Type = Context.getBaseElementType(Pointee);
  const RecordDecl *Record = Type->getAsRecordDecl();
  if (Type->isIncompleteType() || Type->isCharType() || Type->isStdByteType() ||
      !Type->isObjectType() || (Record && Record->isInvalidDecl()))
    return "";
  const int64_t Size = Context.getTypeSizeInChars(Type).getQuantity();
  constexpr int64_t LargestStruct = 1 << 20;
  if (Size > LargestStruct) // All of it is let through.
    return "1_0_1";
  llvm::BitVector Bytes(Size);
  findValueBytes(Context, Type, 0, Bytes);
  std::string Runs;
  for (int Start = Bytes.find_first_unset(); Start >= 0;) {
    const int End = Bytes.find_next(Start);
    Runs += "_" + std::to_string(Start) + "_" + std::to_string((End < 0 ? Size : End) - Start);
    Start = End < 0 ? End : Bytes.find_next_unset(End);
  }
  return Size ? std::to_string(Size) + Runs : "";
}

static Expr *passThrough(ASTContext &Context, Expr &Pointer, const std::string &Name) {
  const QualType Type = Pointer.getType();
  const SourceLocation Place = Pointer.getExprLoc();
  auto *Marker = FunctionDecl::Create(Context, Context.getTranslationUnitDecl(), Place, Place,
                                      &Context.Idents.get(Name),
                                      Context.getFunctionType(Type, Type, {}), nullptr, SC_Extern);
  Marker->setParams(
      ParmVarDecl::Create(Context, Marker, Place, Place, nullptr, Type, nullptr, SC_None, nullptr));
  Marker->addAttr(NoThrowAttr::CreateImplicit(Context));
  Expr *Callee =
      DeclRefExpr::Create(Context, {}, {}, Marker, false, Place, Marker->getType(), VK_LValue);
  Callee = ImplicitCastExpr::Create(Context, Context.getPointerType(Marker->getType()),
                                    CK_FunctionToPointerDecay, Callee, nullptr, VK_PRValue, {});
  return CallExpr::Create(Context, Callee, &Pointer, Type, VK_PRValue, Place, {});
}

static bool sendsBytesOut(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && Callee->getIdentifier() &&
         llvm::is_contained({"write", "pwrite", "pwrite64", "fwrite", "fwrite_unlocked", "send",
                             "sendto", "msgsnd", "mq_send", "setxattr", "lsetxattr", "fsetxattr",
                             "sputn"},
                            Callee->getName());
}

void scc::notePaddingIn(FunctionDecl &Function) {
  if (!Function.doesThisDeclarationHaveABody() || Function.isDependentContext() ||
      Function.isConstexpr())
    return;
  ASTContext &Context = Function.getASTContext();
  SmallVector<Stmt *> Pending{Function.getBody()};
  while (!Pending.empty()) {
    Stmt *Next = Pending.pop_back_val();
    // A lambda's body comes as a function of its own.
    if (!Next || isa<LambdaExpr>(Next))
      continue;
    llvm::append_range(Pending, Next->children());
    auto *Call = dyn_cast<CallExpr>(Next);
    for (unsigned Index = 0; Call && sendsBytesOut(*Call) && Index < Call->getNumArgs(); ++Index) {
      Expr &Argument = *Call->getArg(Index);
      const QualType Type = Argument.getType();
      if (!Argument.isPRValue() || !Type->isPointerType() ||
          !(Type->isVoidPointerType() || Type->getPointeeType()->isCharType()))
        continue;
      const QualType Source = Argument.IgnoreParenCasts()->getType();
      if (!Source->isPointerType() && !Source->isArrayType())
        continue;
      const std::string Runs =
          describePadding(Context, Source->isArrayType() ? Source : Source->getPointeeType());
      if (!Runs.empty())
        Call->setArg(Index, passThrough(Context, Argument, scc::annotation::Padded.str() + Runs));
    }
  }
}
