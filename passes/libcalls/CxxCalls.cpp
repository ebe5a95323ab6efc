#include "CxxCalls.h"

#include "support/Runtime.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;
using namespace scc::libc;

namespace {

/// The parts of a demangled name.
struct Signature {
  std::string Scope, Function;
  /// One for each of the call's last arguments. Those before them are `this` and the like.
  SmallVector<std::string, 4> Types;
  bool IsConstructorOrDestructor = false;
};

} // namespace

static bool isText(StringRef Type) {
  if (Type.starts_with("__gnu_cxx::__normal_iterator<") ||
      Type.starts_with("std::__1::__wrap_iter<"))
    Type = Type.split('<').second.take_until([](char C) { return C == ',' || C == '>'; });
  if (!Type.consume_back("*"))
    return false;
  Type.consume_back(" const");
  return is_contained({"char", "signed char", "unsigned char", "wchar_t"}, Type);
}

/// A reference to a number or a character.
static bool isVariable(StringRef Type) {
  if (!Type.consume_back("&"))
    return false;
  Type.consume_front("un");
  Type.consume_front("signed ");
  return is_contained({"bool", "char", "wchar_t", "short", "int", "long", "long long", "float",
                       "double", "long double", "void*"},
                      Type);
}

static bool isSize(StringRef Type) { return Type == "long" || Type == "unsigned long"; }

/// Appends the arguments that a parameter of type \p Type is passed as.
static void appendPassed(StringRef Type, StringRef Scope, SmallVectorImpl<std::string> &Types) {
  const char *Text =
      Type.contains("wchar_t") || Scope.contains("wchar_t") ? "wchar_t const*" : "char const*";
  if (Type.ends_with("::__sv_wrapper") ||
      (Type.starts_with("std::basic_string_view<") && Type.ends_with(">")))
    append_range(Types, std::array{"long", Text});
  else if (Type == "std::initializer_list<char>" || Type == "std::initializer_list<wchar_t>")
    append_range(Types, std::array{Text, "long"});
  else if (!Type.empty() && !Type.ends_with("iterator_tag"))
    Types.push_back(Type.str());
}

static int nesting(char C) {
  return static_cast<int>(C == '<' || C == '(') - static_cast<int>(C == '>' || C == ')');
}

static std::optional<Signature> demangleFunction(StringRef Symbol) {
  const std::string Mangled = Symbol.str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Mangled.c_str()) || !Demangler.isFunction())
    return std::nullopt;
  auto Adopt = [](char *Text) {
    const std::unique_ptr<char, decltype(&std::free)> Owner(Text, &std::free);
    return std::string(Text ? Text : "");
  };
  Signature S{Adopt(Demangler.getFunctionDeclContextName(nullptr, nullptr)),
              Adopt(Demangler.getFunctionBaseName(nullptr, nullptr)),
              {},
              Demangler.isCtorOrDtor()};
  std::string Type;
  int Depth = 0;
  for (const char C : Adopt(Demangler.getFunctionParameters(nullptr, nullptr))) {
    const int Outer = std::exchange(Depth, Depth + nesting(C));
    if (Depth == 0 || (Depth == 1 && C == ','))
      appendPassed(StringRef(std::exchange(Type, "")).trim(), S.Scope, S.Types);
    else if (Outer > 0)
      Type += C;
  }
  return S;
}

/// "std::string::append", for every character type and both libraries.
static std::string plainName(const Signature &S) {
  std::string Scope;
  int Depth = 0;
  for (const char C : S.Scope)
    if (const int Outer = std::exchange(Depth, Depth + nesting(C)); Outer == 0 && Depth == 0)
      Scope += C;
  SmallVector<StringRef> Parts;
  StringRef(Scope).split(Parts, "::", /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  Parts.push_back(S.Function);
  if (Parts.front() == "std") {
    erase_if(Parts, [](StringRef Part) { return Part == "__cxx11" || Part == "__1"; });
    for (StringRef &Part : Parts)
      Part.consume_front("basic_");
  }
  return join(Parts, "::");
}

/// How a string of this type is laid out, if it is one that the runtime can look into.
static std::optional<int64_t> stringStyle(StringRef Type) {
  const bool IsLibcxx = Type.consume_front("std::__1::basic_string<");
  if ((!IsLibcxx && !Type.consume_front("std::__cxx11::basic_string<")) ||
      !Type.contains(", std::" + std::string(IsLibcxx ? "__1::" : "") + "allocator<") ||
      !(Type.starts_with("char,") || Type.starts_with("wchar_t,")))
    return std::nullopt;
  return (IsLibcxx ? SCC_LIBCXX_STRING : SCC_LIBSTDCXX_STRING) |
         (Type.starts_with("wchar_t") ? SCC_WIDE : 0);
}

static bool fitsOverload(const Entry &E, const Signature &S, const CallBase &Call) {
  if (E.Parameters.size() != S.Types.size() || !fits(E.Result, Call.getType()))
    return false;
  const size_t First = Call.arg_size() - S.Types.size();
  return all_of(enumerate(E.Parameters, S.Types), [&](const auto &Each) {
    const auto &[Index, P, Type] = Each;
    return P.IsText == isText(Type) && (P.What == Parameter::Long) == isSize(Type) &&
           (P.Word != "variable" || isVariable(Type)) &&
           (P.Word != "stream" || StringRef(Type).contains("stream<") ||
            Type.ends_with("stream&")) &&
           fits(P.What, Call.getArgOperand(First + Index)->getType());
  });
}

/// Returns whether the table has an entry for the call.
static bool matchStandardLibrary(const CallBase &Call, const Signature &S, Match &Found) {
  if (S.Types.size() > Call.arg_size())
    return false;
  for (size_t Index = Call.arg_size() - S.Types.size(); Index < Call.arg_size(); ++Index)
    Found.Positions.push_back(Index);
  Found.This = Call.hasStructRetAttr() ? 1 : 0;
  Found.Style =
      stringStyle(S.Scope).value_or(StringRef(S.Scope).contains("wchar_t") ? SCC_WIDE : 0);
  // A wide stream also takes narrow text.
  if (const auto *Text = find_if(S.Types, isText); Text != S.Types.end())
    Found.Style = (Found.Style & ~SCC_WIDE) | (StringRef(*Text).contains("wchar_t") ? SCC_WIDE : 0);
  if (StringRef(S.Scope).starts_with("std::__1"))
    Found.Style |= SCC_IN_LIBCXX;
  bool IsListed = false;
  for (const Entry *Each : entriesNamed(Found.Name))
    if (fitsOverload(*Each, S, Call)) {
      Found.add(*Each);
      IsListed = true;
    }
  return IsListed;
}

/// The style of argument \p Index, if it is a string that has been constructed.
static std::optional<int64_t> styleOfArgument(const CallBase &Call, const Signature &S,
                                              const Match &Found, unsigned Index) {
  const size_t Hidden = Call.arg_size() - std::min<size_t>(S.Types.size(), Call.arg_size());
  std::optional<int64_t> Style;
  if (Index >= Hidden)
    Style = stringStyle(S.Types[Index - Hidden]);
  // The library's internal members also run on a string that is still being built.
  else if (Index == Found.This && !S.IsConstructorOrDestructor && S.Function != "max_size" &&
           S.Function != "get_allocator" && !StringRef(S.Function).starts_with("_"))
    Style = stringStyle(S.Scope);
  const uint64_t Size = Style && (*Style & SCC_LIBCXX_STRING) ? 24 : 32;
  return Call.getParamDereferenceableBytes(Index) == Size ? Style : std::nullopt;
}

/// An empty class has the size 1, and the function cannot read it.
static bool isObject(const Function &F, unsigned Index) {
  return Index < F.arg_size() && F.getParamDereferenceableBytes(Index) > 1 &&
         fits(Parameter::Pointer, F.getArg(Index)->getType());
}

static bool isThis(const CallBase &Call, const Signature &S, unsigned Index) {
  return Index == (Call.hasStructRetAttr() ? 1 : 0) && Index + S.Types.size() < Call.arg_size();
}

/// Adds a tracker for each string that a member of std::string may change. Returns false if the member may
/// also write elsewhere.
static bool trackStrings(const CallBase &Call, const Signature &S, StringRef Symbol, int64_t Style,
                         Match &Found) {
  const uint64_t Size = Style & SCC_LIBCXX_STRING ? 24 : 32;
  const size_t Hidden = Call.arg_size() - S.Types.size();
  for (unsigned Index = 0; Index < Call.arg_size(); ++Index) {
    Type *Result = Call.getParamStructRetType(Index);
    const bool IsChanged = Index >= Hidden
                               ? stringStyle(S.Types[Index - Hidden]) &&
                                     !StringRef(S.Types[Index - Hidden]).ends_with("const&")
                               : !Symbol.starts_with("_ZNK") && S.Function[0] != '~';
    if (Result ? Call.getDataLayout().getTypeAllocSize(Result) != Size
               : !IsChanged || Call.getParamDereferenceableBytes(Index) != Size)
      continue;
    const Expression String{
        Expression::Parameter, static_cast<int64_t>(Found.Positions.size()), {}, {}};
    const Expression Layout{Expression::Number, Style, {}, {}};
    Expression Kept{
        Expression::Old, 0, {}, {{Expression::Function, 0, "cxx_length", {String, Layout}}}};
    if (Index < Hidden ? Result || S.IsConstructorOrDestructor || S.Function == "_M_construct" ||
                             StringRef(S.Function).starts_with("__init")
                       : S.Function == "getline")
      Kept = {};
    Found.Positions.push_back(Index);
    Expression Place{};
    if (Index < Hidden && !S.Types.empty() && S.Types.front() == "unsigned long") {
      Place = {Expression::Parameter, static_cast<int64_t>(Found.Positions.size()), {}, {}};
      Found.Positions.push_back(Hidden);
    }
    Found.Trackers.push_back(
        {"track_cxx_text", {String, Kept, Place, Layout}, {}, /*IsAfter=*/true});
  }
  // Such as the iterator that rbegin() returns.
  if (Call.hasStructRetAttr() &&
      Call.getDataLayout().getTypeAllocSize(Call.getParamStructRetType(0)) != Size)
    return false;
  return S.Function == "_M_data" ||
         none_of(S.Types, [](StringRef Type) { return Type == "char*" || Type == "wchar_t*"; });
}

/// The style of the strings, if it is one of their members or a function that only makes one.
static std::optional<int64_t> styleOfStringFunction(const Signature &S, StringRef Name) {
  if (Name != "std::operator+" && Name != "std::getline")
    return StringRef(S.Scope).ends_with(">") ? stringStyle(S.Scope) : std::nullopt;
  const auto *String = find_if(S.Types, [](StringRef Type) { return stringStyle(Type); });
  return String == S.Types.end() ? std::nullopt : stringStyle(*String);
}

/// Beyond the objects that they are given, these write only to memory that the library has allocated itself. The
/// exceptions are those that move a stream's text, and those of a string, whose text is the program's.
static bool staysInItsObjects(const Signature &S, StringRef Symbol) {
  auto LeadsFurther = [](StringRef Type) {
    return Type.contains("streambuf_iterator") || Type.ends_with("::sentry") ||
           (stringStyle(Type) && !Type.ends_with("const&"));
  };
  return (S.IsConstructorOrDestructor || Symbol.starts_with("_ZNK")) && !LeadsFurther(S.Scope) &&
         none_of(S.Types, LeadsFurther);
}

static uint32_t fingerprint(StringRef Symbol) {
  return static_cast<uint32_t>(xxh3_64bits(Symbol)) | 1;
}

Match scc::libc::matchCxxCall(const CallBase &Call, StringRef Symbol) {
  Match Found;
  const Function *Callee = Call.getCalledFunction();
  const std::optional<Signature> S = Callee ? demangleFunction(Symbol) : std::nullopt;
  if (!S)
    return Found;
  Found.Name = plainName(*S);
  const bool IsStandard = StringRef(Found.Name).starts_with("std::");
  bool IsDescribed = IsStandard && matchStandardLibrary(Call, *S, Found);
  if (const std::optional<int64_t> Style = styleOfStringFunction(*S, Found.Name);
      Style && S->Types.size() <= Call.arg_size())
    IsDescribed |= trackStrings(Call, *S, Symbol, *Style, Found);
  Found.IsOpaque |= !IsDescribed;
  Found.IsConfined = IsStandard && Found.IsOpaque && staysInItsObjects(*S, Symbol);

  std::vector<Check> Objects;
  for (unsigned Index = 0; Index < Call.arg_size(); ++Index) {
    if (!isObject(*Callee, Index))
      continue;
    const std::optional<int64_t> Style =
        IsStandard ? styleOfArgument(Call, *S, Found, Index) : std::nullopt;
    const Expression Object{
        Expression::Parameter, static_cast<int64_t>(Found.Positions.size()), {}, {}};
    const Expression Detail{
        Expression::Number, Style.value_or(IsStandard ? 0 : fingerprint(Symbol)), {}, {}};
    Found.Positions.push_back(Index);
    // The standard library takes no range as two references.
    const char *Checker = IsStandard || isThis(Call, *S, Index) ? "cxx_object" : "cxx_reference";
    Objects.push_back({Style ? "cxx_text" : Checker, {Object, Detail}, {}});
  }
  // The table's checks may look into the objects.
  Found.Checks.insert(Found.Checks.begin(), Objects.begin(), Objects.end());
  return Found;
}

void scc::libc::noteCheckedFunctions(Module &M) {
  SmallVector<uint32_t> Fingerprints;
  for (const GlobalValue &Global : M.global_values()) {
    const auto *F = dyn_cast_if_present<Function>(Global.getAliaseeObject());
    if (F && !F->isDeclarationForLinker() && !Global.isDiscardableIfUnused() &&
        Global.getName().starts_with("_Z") &&
        any_of(F->args(), [](const Argument &A) { return A.getType()->isPointerTy(); }))
      Fingerprints.push_back(fingerprint(Global.getName()));
  }
  if (Fingerprints.empty() || none_of(M, isChecked))
    return;
  LLVMContext &Context = M.getContext();
  const std::array<uint32_t, 3> Header = {
      sizeof SCC_NOTE_NAME, static_cast<uint32_t>(Fingerprints.size() * sizeof(uint32_t)),
      SCC_NOTE_OF_FUNCTIONS};
  Constant *Contents =
      ConstantStruct::getAnon({ConstantDataArray::get(Context, Header),
                               ConstantDataArray::getString(Context, SCC_NOTE_NAME),
                               ConstantDataArray::get(Context, Fingerprints)});
  auto *Note = new GlobalVariable(M, Contents->getType(), /*isConstant=*/true,
                                  GlobalValue::PrivateLinkage, Contents, "scc.functions");
  Note->setSection(".note.scc.functions");
  Note->setAlignment(Align(alignof(uint32_t)));
  exemptGlobal(*Note);
  appendToCompilerUsed(M, Note);
}
