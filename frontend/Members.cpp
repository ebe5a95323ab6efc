#include "Members.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using scc::annotation::Member;

static bool isLaidOut(const RecordDecl &Record) {
  return !Record.isUnion() && !Record.isLambda() && !Record.isDependentContext() &&
         !Record.isInvalidDecl() && Record.isCompleteDefinition();
}

static const FieldDecl *nextField(const FieldDecl &Field) {
  const Decl *Next = Field.getNextDeclInContext();
  while (Next && !isa<FieldDecl>(Next))
    Next = Next->getNextDeclInContext();
  return cast_if_present<FieldDecl>(Next);
}

static uint64_t sizeOf(const FieldDecl &Field) {
  return Field.getASTContext().getTypeSizeInChars(Field.getType()).getQuantity();
}

static uint64_t offsetOf(const FieldDecl &Field) {
  return Field.getASTContext().getFieldOffset(&Field) / Field.getASTContext().getCharWidth();
}

static QualType elementOf(const FieldDecl &Field) {
  return Field.getASTContext()
      .getBaseElementType(Field.getType())
      .getCanonicalType()
      .getUnqualifiedType();
}

static bool isStandardArray(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->isInStdNamespace() && Class->getName() == "array";
}

/// Whether it is one of several views of the same bytes, as in `union { struct { int x[2], y[2]; }; int all[4]; }`.
static bool isPartOfUnion(const RecordDecl &Record) {
  const auto *Around = dyn_cast<RecordDecl>(Record.getLexicalDeclContext());
  return Around && !Record.getIdentifier() && (Around->isUnion() || isPartOfUnion(*Around));
}

static bool isTextRecord(const RecordDecl &Record) {
  constexpr unsigned FewestMembers = 4;
  return std::distance(Record.field_begin(), Record.field_end()) >= FewestMembers &&
         llvm::all_of(Record.fields(),
                      [](const FieldDecl *Each) { return elementOf(*Each)->isCharType(); });
}

static std::string nameOf(const FieldDecl &Field) {
  const TypedefNameDecl *Alias = Field.getParent()->getTypedefNameForAnonDecl();
  const StringRef Owner = Alias ? Alias->getName() : Field.getParent()->getName();
  return (Owner + (Owner.empty() ? "" : ".") + Field.getName()).str();
}

std::optional<Member> scc::describeMember(const FieldDecl &Field) {
  const RecordDecl &Record = *Field.getParent();
  if (!isLaidOut(Record) || !(Field.getType()->isArrayType() || isStandardArray(Field.getType())))
    return std::nullopt;
  Record.field_begin(); // Loads the other members from a precompiled header.
  Member Found{
      .Size = sizeOf(Field), .Offset = offsetOf(Field), .RunEnds = {}, .Name = nameOf(Field)};
  if (!Field.getType()->isArrayType())
    return Found;

  // An array at the end may go on in a flexible one, as in `char small[8], rest[];`.
  bool IsLast = !nextField(Field);
  for (const FieldDecl *Next = nextField(Field);
       Next && Next->getType()->isArrayType() && elementOf(*Next) == elementOf(Field);
       Next = nextField(*Next)) {
    if (sizeOf(*Next))
      Found.RunEnds.push_back(offsetOf(*Next) + sizeOf(*Next) - Found.Offset);
    else if (Found.RunEnds.empty() && !nextField(*Next))
      IsLast = true;
  }
  if (!IsLast && Found.Size == 0) // Such an array is a label.
    return std::nullopt;
  const ConstantArrayType *Array = Field.getASTContext().getAsConstantArrayType(Field.getType());
  const bool IsRoomy = Array && Array->getZExtSize() > 1;
  Found.Traits = (IsLast ? Member::MayBeFlexible : 0) | (IsRoomy ? Member::IsRoomy : 0) |
                 (IsRoomy && !IsLast && !isPartOfUnion(Record) ? Member::BoundsSubscripts : 0) |
                 (isTextRecord(Record) ? Member::IsInTextRecord : 0);
  return Found;
}

FieldDecl *scc::findArrayEndedBy(const FieldDecl &Field) {
  if (!isLaidOut(*Field.getParent()))
    return nullptr;
  // An array that follows may be the room for a flexible member.
  const FieldDecl *Next = nextField(Field);
  if (!Field.getType()->isArrayType() && (!Next || Next->getType()->isArrayType()))
    return nullptr;
  FieldDecl *Last = nullptr;
  for (const RecordDecl *Inner = elementOf(Field)->getAsRecordDecl();
       Inner && isLaidOut(*Inner) && !Inner->field_empty();
       Inner = Last->getType()->getAsRecordDecl())
    for (FieldDecl *Each : Inner->fields())
      Last = Each;
  // What one program does with a `struct sockaddr` says nothing of the type.
  return Last && !Field.getASTContext().getSourceManager().isInSystemHeader(Last->getLocation())
             ? Last
             : nullptr;
}
