#include "Allocators.h"

#include "support/TextFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace scc;
using Role = Allocator::Role;

void AllocatorTable::addStandardAllocators() {
  auto Add = [&](Role Does, std::initializer_list<StringRef> Names, ArrayRef<int> Size = {}) {
    const bool TakesPointer = Does == Role::Release || Does == Role::Reallocate;
    for (StringRef Name : Names) {
      Descriptions.push_back({.Does = Does, .Name = Name.str(), .Pointer{TakesPointer ? 1 : 0}});
      for (const int Position : Size)
        Descriptions.back().SizeTerms.push_back({Position});
    }
  };
  Add(Role::Allocate,
      {"malloc", "valloc", "_Znwm", "_Znam", "_ZnwmRKSt9nothrow_t", "_ZnamRKSt9nothrow_t",
       "_ZnwmSt11align_val_t", "_ZnamSt11align_val_t"},
      {1});
  Add(Role::Allocate, {"calloc"}, {1, 2});
  Add(Role::Allocate, {"aligned_alloc", "memalign"}, {2});
  Add(Role::Reallocate, {"realloc"}, {2});
  Add(Role::Reallocate, {"reallocarray"}, {2, 3});
  Add(Role::Duplicate, {"strdup", "strndup", "getenv"});
  Add(Role::Release, {"free", "_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm", "_ZdlPvSt11align_val_t",
                      "_ZdaPvSt11align_val_t", "_ZdlPvmSt11align_val_t", "_ZdaPvmSt11align_val_t"});
}

namespace {

struct Directive {
  StringRef Word;
  Role Does;
  /// Keys, separated by spaces.
  StringRef Required, Optional;
};

} // namespace

constexpr auto Directives = std::to_array<Directive>({
    {"allocate", Role::Allocate, "size", "pool pointer"},
    {"create", Role::Create, "pool", "parent"},
    {"destroy", Role::Reset, "", "pool"},
    {"duplicate", Role::Duplicate, "", "pool"},
    {"helper", Role::Helper, "", ""},
    {"opaque", Role::Opaque, "", ""},
    {"reallocate", Role::Reallocate, "pointer size", "pool"},
    {"release", Role::Release, "pointer", "pool success"},
    {"release-from", Role::ReleaseFrom, "pointer", "pool"},
    {"reset", Role::Reset, "", "pool"},
    {"resize", Role::Resize, "pointer size", "success"},
    {"usable-size", Role::UsableSize, "pointer", ""},
});

constexpr unsigned MostArguments = 99;

static Error badValue(StringRef Field, StringRef Expected) {
  return createStringError("in '" + Field + "', expected " + Expected);
}

/// Reads `N` or `N[OFFSET]`.
static bool parseArgument(StringRef Text, Allocator::Source &Source) {
  unsigned Position = 0;
  if (Text.consumeInteger(10, Position) || Position == 0 || Position > MostArguments)
    return false;
  Source.Position = static_cast<int>(Position);
  return Text.empty() || (Text.consume_front("[") && Text.consume_back("]") &&
                          !Text.getAsInteger(10, Source.StoredAt.emplace()));
}

static Error parseSize(StringRef Field, StringRef Text, Allocator &Described) {
  for (StringRef Factor : split(Text, '*')) {
    uint64_t Bytes = 1;
    const bool IsGood = Factor.consume_back("bytes")
                            ? !Factor.getAsInteger(10, Bytes) && Bytes != 0
                            : parseArgument(Factor, Described.SizeTerms.emplace_back());
    if (!IsGood)
      return badValue(
          Field, "argument numbers from 1, or a number of bytes, as in size=1*2 or size=1*16bytes");
    Described.SizeFactor *= Bytes;
  }
  return Error::success();
}

static Error parseSource(StringRef Field, StringRef Text, Allocator::Source &Source) {
  if (Text == "result") {
    Source.Position = Allocator::Source::Result;
  } else if (Text.size() > 1 && Text.consume_front("@")) {
    Source = {.Position = Allocator::Source::Global, .StoredAt = 0, .GlobalName = Text.str()};
  } else if (!parseArgument(Text.consume_front("*") ? (Text + "[0]").str() : Text.str(), Source)) {
    return badValue(Field, "an argument's number from 1, that number after a *, or 'result'; or "
                           "N[OFFSET] or @GLOBAL");
  }
  return Error::success();
}

static Error parseField(StringRef Field, Allocator &Described) {
  const auto [Key, Value] = Field.split('=');
  if (Key == "size")
    return parseSize(Field, Value, Described);
  if (Key == "success") {
    Described.Success = Value == "0" ? Allocator::Outcome::Zero : Allocator::Outcome::NonZero;
    return Value == "0" || Value == "nonzero" ? Error::success()
                                              : badValue(Field, "0 or 'nonzero'");
  }
  if (Value == "result" && Described.Does != Role::Create)
    return createStringError("only 'create' takes '" + Field + "'");
  return parseSource(Field, Value,
                     Key == "pool"     ? Described.Pool
                     : Key == "parent" ? Described.Parent
                                       : Described.Pointer);
}

static Error parseFields(const Directive &Kind, ArrayRef<StringRef> Fields, Allocator &Described) {
  SmallVector<StringRef> Seen;
  for (StringRef Field : Fields) {
    const StringRef Key = Field.split('=').first;
    if (Key.empty() || !(is_contained(split(Kind.Required, ' '), Key) ||
                         is_contained(split(Kind.Optional, ' '), Key)))
      return createStringError("'" + Kind.Word + "' takes no '" + Field + "'");
    if (is_contained(Seen, Key))
      return createStringError("'" + Key + "' is given twice");
    Seen.push_back(Key);
    if (Error E = parseField(Field, Described))
      return E;
  }
  for (StringRef Key : split(Kind.Required, ' '))
    if (!Key.empty() && !is_contained(Seen, Key))
      return createStringError("'" + Kind.Word + "' needs '" + Key + "='");
  if (Kind.Does == Role::Allocate && Described.Pointer && !Described.Pointer.StoredAt)
    return createStringError(
        "'allocate' can only store its pointer through an argument, as in pointer=*1");
  return Error::success();
}

/// A name that no function can have would match nothing, and leave its pool unchecked.
static Error checkName(StringRef Name) {
  auto Malformed = [&](const Twine &Advice) {
    return createStringError("'" + Name + "' is not a function's name; " + Advice);
  };
  // Drops what may hold any punctuation: template arguments, the anonymous namespace, ABI tags and
  // a pattern's character classes, and an operator's sign.
  static const Regex FreeText(
      R"(operator(\(\)|[^[:alnum:]_(]+)|<.*>|\(anonymousnamespace\)|\[[^]]*])");
  std::string Rest = Name.str();
  while (FreeText.match(Rest))
    Rest = FreeText.sub("_", Rest);

  if (StringRef(Rest).contains('('))
    return Malformed("leave out the parameters");
  if (Name.starts_with("::"))
    return Malformed("leave out the first '::'");
  static const Regex Plain(R"(^[^0-9:]([^:]|::[^:])*$)");
  const StringRef Punctuation = Name.contains('*') ? "_$.:~*?" : "_$.:~";
  const auto Stray =
      find_if(Rest, [&](char C) { return isASCII(C) && !isAlnum(C) && !Punctuation.contains(C); });
  if (Stray != Rest.end())
    return Malformed("it cannot hold '" + Twine(*Stray) + "'");
  return Plain.match(Rest) ? Error::success() : Malformed("expected NAME or SCOPE::NAME");
}

Error AllocatorTable::addFile(StringRef Path) {
  std::string PoolName;
  return forEachLine(Path, [&](StringRef Line, unsigned Number) -> Error {
    SmallVector<StringRef> Words;
    SplitString(Line.split('#').first, Words);
    if (Words.empty())
      return Error::success();
    const Directive *Kind = std::ranges::find(Directives, Words.front(), &Directive::Word);
    if (Kind == Directives.end() && Words.front() != "pool")
      return createStringError(
          "unknown word '" + Words.front() + "'; expected pool, " +
          join(map_range(Directives, [](const Directive &D) { return D.Word; }), ", "));
    if (Words.size() < 2 || Words[1].contains('='))
      return createStringError("'" + Words.front() + "' needs a name");
    if (Kind == Directives.end()) {
      PoolName = join(drop_begin(Words), " ");
      return Error::success();
    }

    if (Error E = checkName(Words[1]))
      return E;
    Allocator &Described = Descriptions.emplace_back(Kind->Does, Words[1].str());
    Described.PoolName = PoolName;
    Described.Origin = (Path + ":" + Twine(Number)).str();
    if (Words[1].contains('*')) {
      Expected<GlobPattern> Pattern = GlobPattern::create(Described.Name);
      if (!Pattern)
        return Pattern.takeError();
      Described.Pattern = std::move(*Pattern);
    }
    return parseFields(*Kind, ArrayRef(Words).drop_front(2), Described);
  });
}

static std::string qualifiedName(const std::string &Symbol) {
  ItaniumPartialDemangler Demangler;
  if (!Symbol.starts_with("_Z") || Demangler.partialDemangle(Symbol.c_str()) ||
      !Demangler.isFunction())
    return Symbol;
  const std::unique_ptr<char, decltype(&std::free)> Name(
      Demangler.getFunctionName(nullptr, nullptr), &std::free);
  std::string Text = Name.get();
  std::erase(Text, ' '); // A name in a file is one word.
  return Text;
}

SmallVector<const Allocator *, 2> AllocatorTable::descriptionsOf(const Function &F) const {
  const std::string Symbol = GlobalValue::dropLLVMManglingEscape(F.getName()).str();
  const std::string Name = qualifiedName(Symbol);
  SmallVector<const Allocator *, 2> Found;
  for (const Allocator &Described : Descriptions)
    if (Described.Pattern ? Described.Pattern->match(Symbol) || Described.Pattern->match(Name)
                          : Described.Name == Symbol || Described.Name == Name)
      Found.push_back(&Described);
  // `opaque` is for whatever has no description.
  if (any_of(Found, [](const Allocator *Described) { return Described->Does < Role::Helper; }))
    erase_if(Found, [](const Allocator *Described) { return Described->Does == Role::Opaque; });
  return Found;
}
