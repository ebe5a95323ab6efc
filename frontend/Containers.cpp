#include "Containers.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/StringSwitch.h"

#include <deque>

using namespace clang;
using scc::annotation::Accessor;

namespace {

/// The formulas are an Accessor's, but name the members. E is an element's size, and N the extent.
struct Layout {
  StringRef Class;
  unsigned Traits;
  StringRef Count;
  StringRef Start = "";
  /// Is 0 just when the count is. It serves for the first and last elements, where it costs less.
  StringRef Filled = "";
};

/// Something inside a container, with its offset in bits.
struct Part {
  QualType Type;
  uint64_t Offset = 0;
  const FieldDecl *Field = nullptr;
};

} // namespace

constexpr unsigned Grows = Accessor::CanGrow;
constexpr unsigned Linked = Grows | Accessor::ReadsOnTheWay;
constexpr unsigned Packed = Linked | Accessor::IsPacked;

/// The first row whose members are all there applies. libstdc++ calls them _M_x, and libc++ __x_.
constexpr auto Layouts = std::to_array<Layout>({
    {"array", Accessor::IsArray, "N", "this"},
    {"basic_string", Grows | Accessor::HasTerminator, "_M_string_length", "_M_p"},
    {"basic_string", Grows | Accessor::HasTerminator, "__s.__is_long_ __l.__size_ __s.__size_ ?",
     "__s.__is_long_ __l.__data_ 0 ?"},
    {"basic_string_view", 0, "_M_len", "_M_str"},
    {"basic_string_view", 0, "__size_", "__data_"},
    {"deque", Linked,
     "_M_finish._M_node _M_start._M_node - 8 / _M_start._M_last _M_start._M_first - * "
     "_M_finish._M_cur _M_finish._M_first - + _M_start._M_cur _M_start._M_first - - E /",
     "", "_M_finish._M_cur _M_start._M_cur -"},
    {"deque", Linked, "__size_"},
    {"deque", Linked, "__size_.__value_"}, // libc++ 19 pairs the size with the allocator.
    {"optional", Grows, "_M_engaged"},
    {"optional", Grows, "__engaged_"},
    {"span", 0, "N", "_M_ptr"},
    {"span", 0, "N", "__data_"},
    {"span", 0, "_M_extent_value", "_M_ptr"},
    {"span", 0, "__size_", "__data_"},
    {"vector", Grows, "_M_finish _M_start - E /", "_M_start"},
    {"vector", Grows, "__end_ __begin_ - E /", "__begin_"},
    {"vector", Packed,
     "_M_finish._M_p _M_start._M_p - 8 * _M_finish._M_offset + _M_start._M_offset -"},
    {"vector", Packed, "__size_"},
});

/// The member called \p Name that is least deep in \p Whole, so that an element's own do not count.
static std::optional<Part> findMember(const ASTContext &Context, const Part &Whole,
                                      StringRef Name) {
  for (std::deque<Part> Pending{Whole}; !Pending.empty(); Pending.pop_front()) {
    const Part Next = Pending.front();
    const CXXRecordDecl *Class = Next.Type->getAsCXXRecordDecl();
    if (!Class || !Class->isCompleteDefinition() || Class->isInvalidDecl())
      continue;
    const ASTRecordLayout &Places = Context.getASTRecordLayout(Class);
    for (const FieldDecl *Field : Class->fields()) {
      Pending.push_back(
          {Field->getType(), Next.Offset + Places.getFieldOffset(Field->getFieldIndex()), Field});
      if (Field->getName() == Name)
        return Pending.back();
    }
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (!Base.isVirtual())
        Pending.push_back(
            {Base.getType(), Next.Offset + Context.toBits(Places.getBaseClassOffset(
                                               Base.getType()->getAsCXXRecordDecl()))});
  }
  return std::nullopt;
}

static const ClassTemplateSpecializationDecl *asStandardClass(const Decl *D) {
  const auto *Class = dyn_cast_if_present<ClassTemplateSpecializationDecl>(D);
  return Class && Class->isInStdNamespace() && !Class->isDependentContext() &&
                 Class->isCompleteDefinition() && !Class->isInvalidDecl()
             ? Class
             : nullptr;
}

namespace {

class Container {
public:
  Container(const ClassTemplateSpecializationDecl &Class, uint64_t Offset, uint64_t ElementSize)
      : Class(Class), Context(Class.getASTContext()),
        Whole{Context.getTypeDeclType(cast<TypeDecl>(&Class)).getCanonicalType(), Offset},
        ElementSize(ElementSize) {}

  /// Nothing if the class lacks something that \p Formula names.
  std::optional<std::string> resolve(StringRef Formula) const;

private:
  std::optional<std::string> extent() const;
  std::optional<std::string> member(StringRef Path) const;

  const ClassTemplateSpecializationDecl &Class;
  const ASTContext &Context;
  Part Whole;
  uint64_t ElementSize;
};

} // namespace

std::optional<std::string> Container::extent() const {
  const ArrayRef<TemplateArgument> Arguments = Class.getTemplateArgs().asArray();
  if (Arguments.size() < 2 || Arguments[1].getKind() != TemplateArgument::Integral ||
      Arguments[1].getAsIntegral().isAllOnes()) // That is std::dynamic_extent.
    return std::nullopt;
  return llvm::utostr(Arguments[1].getAsIntegral().getZExtValue());
}

std::optional<std::string> Container::member(StringRef Path) const {
  std::optional<Part> Found = Whole;
  for (const StringRef Name : llvm::split(Path, '.'))
    if (Found)
      Found = findMember(Context, *Found, Name);
  if (Found && Found->Type->isPointerType())
    return "p" + llvm::utostr(Found->Offset / Context.getCharWidth());
  if (!Found || !Found->Type->isIntegerType())
    return std::nullopt;
  const uint64_t Width =
      Found->Field->isBitField()
          ? Found->Field->getBitWidth()->EvaluateKnownConstInt(Context).getZExtValue()
          : Context.getTypeSize(Found->Type);
  return ("i" + Twine(Found->Offset) + "." + Twine(Width)).str();
}

std::optional<std::string> Container::resolve(StringRef Formula) const {
  SmallVector<std::string> Words;
  for (const StringRef Word : llvm::split(Formula, ' ')) {
    const std::optional<std::string> Resolved = Word.starts_with("_") ? member(Word)
                                                : Word == "N"         ? extent()
                                                : Word == "E"         ? llvm::utostr(ElementSize)
                                                                      : Word.str();
    if (!Resolved)
      return std::nullopt;
    Words.push_back(*Resolved);
  }
  return llvm::join(Words, " ");
}

static std::optional<Accessor::Result> resultOf(const FunctionDecl &Function, StringRef Class) {
  const OverloadedOperatorKind Operator = Function.getOverloadedOperator();
  if (Class == "optional")
    return Operator == OO_Star || Operator == OO_Arrow ? std::optional(Accessor::First)
                                                       : std::nullopt;
  if (Operator == OO_Subscript)
    return Accessor::Indexed;
  return llvm::StringSwitch<std::optional<Accessor::Result>>(
             Function.getIdentifier() ? Function.getName() : "")
      .Case("front", Accessor::First)
      .Case("back", Accessor::Last)
      .Case("top", Class == "stack" ? Accessor::Last : Accessor::First)
      .Case("begin", Accessor::Begin)
      .Case("cbegin", Accessor::Begin)
      .Case("end", Accessor::End)
      .Case("cend", Accessor::End)
      .Case("data", Class == "array" ? std::optional(Accessor::Data) : std::nullopt)
      .Default(std::nullopt);
}

/// That of a method, or what a function such as std::end is given.
static const ClassTemplateSpecializationDecl *classOf(const FunctionDecl &Function) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function))
    return Method->isStatic() ? nullptr : asStandardClass(Method->getParent());
  const QualType Given =
      Function.getNumParams() == 1 ? Function.getParamDecl(0)->getType() : QualType();
  return !Given.isNull() && Given->isReferenceType() && !Function.isTemplated() &&
                 Function.isInStdNamespace()
             ? asStandardClass(Given->getPointeeCXXRecordDecl())
             : nullptr;
}

std::optional<Accessor> scc::describeAccessor(const FunctionDecl &Function) {
  const ClassTemplateSpecializationDecl *Class = classOf(Function);
  const auto Gives = Class ? resultOf(Function, Class->getName()) : std::nullopt;
  if (!Gives)
    return std::nullopt;
  const ASTContext &Context = Function.getASTContext();
  const QualType Type = Context.getTypeDeclType(cast<TypeDecl>(Class)).getCanonicalType();
  uint64_t Offset = 0;
  if (llvm::is_contained({"stack", "queue", "priority_queue"}, Class->getName())) {
    const std::optional<Part> Adapted = findMember(Context, {Type}, "c");
    Class = Adapted ? asStandardClass(Adapted->Type->getAsCXXRecordDecl()) : nullptr;
    Offset = Adapted ? Adapted->Offset : 0;
  }
  auto Rows = llvm::make_filter_range(
      Layouts, [&](const Layout &Row) { return Class && Row.Class == Class->getName(); });
  if (Rows.empty() || Class->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
    return std::nullopt;
  const QualType Element = Class->getTemplateArgs()[0].getAsType();
  if (Element->isIncompleteType() || Element->isReferenceType() || Element->containsErrors())
    return std::nullopt;

  Accessor Found;
  Found.Gives = *Gives;
  Found.ElementSize = Context.getTypeSizeInChars(Element).getQuantity();
  Found.Type = Type.getAsString(Context.getPrintingPolicy());
  const Container Members(*Class, Offset, Found.ElementSize);
  const bool IsAtAnEnd = *Gives != Accessor::Indexed && *Gives != Accessor::End;
  for (const Layout &Row : Rows) {
    const std::optional<std::string> Count =
        Members.resolve(IsAtAnEnd && !Row.Filled.empty() ? Row.Filled : Row.Count);
    const std::optional<std::string> Start = Members.resolve(Row.Start);
    if (!Count || !Start || !Found.ElementSize)
      continue;
    Found.Traits = Row.Traits | (Element->isRecordType() ? Accessor::HoldsClasses : 0);
    Found.Count = *Count;
    Found.Start = *Start;
    break;
  }
  return Found;
}
