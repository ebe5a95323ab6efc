#include "LibcTable.h"

#include "support/Runtime.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstrTypes.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc::libc;

Effect words::reads(int8_t Pointer, Operand Size, When Time) {
  return {Time, "bytes", {pointer(Pointer), Size, constant(SCC_READ)}};
}

Effect words::writes(int8_t Pointer, Operand Size, When Time) {
  return {Time, "bytes", {pointer(Pointer), Size, constant(SCC_WRITE)}};
}

Effect words::string(int8_t Pointer, Operand Limit, int64_t Style) {
  return {When::Before, "string", {pointer(Pointer), Limit, constant(Style)}};
}

static const Row *rowNamed(StringRef Name) {
  static const std::vector<Row> CRows = cLibraryRows();
  static const std::vector<Row> CxxRows = cxxLibraryRows();
  static const StringMap<const Row *> Index = [] {
    StringMap<const Row *> Built;
    for (const Row &R : concat<const Row>(CRows, CxxRows))
      for (StringRef Each : split(R.Names, ' '))
        Built[Each] = &R;
    return Built;
  }();
  return Index.lookup(Name);
}

static bool fits(char Letter, const Type *T) {
  switch (toLower(Letter)) {
  case 'p':
    return T->isPointerTy() && T->getPointerAddressSpace() == 0;
  case 'i':
    return T->isIntegerTy(32);
  case 'l':
    return T->isIntegerTy(64);
  default:
    return true;
  }
}

/// libstdc++'s rows leave out the class, which is the same for many.
static std::string shortenCxxName(StringRef Name) {
  for (StringRef Start : {"_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE",
                          "_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"})
    if (Name.consume_front(Start))
      return ("string::" + Name).str();
  return Name.str();
}

static std::string reportedName(StringRef Symbol, StringRef Plain) {
  ItaniumPartialDemangler Demangler;
  const std::string Mangled = Symbol.str();
  if (!Symbol.starts_with("_Z") || Demangler.partialDemangle(Mangled.c_str()))
    return Plain.str();
  const std::unique_ptr<char, decltype(&std::free)> Name(
      Demangler.getFunctionBaseName(nullptr, nullptr), &std::free);
  return (Plain.starts_with("string::") ? "std::string::" : "std::") + std::string(Name.get());
}

std::optional<Match> scc::libc::findRow(const CallBase &Call) {
  const auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  if (!Callee || !Callee->isDeclarationForLinker() || Callee->isIntrinsic() ||
      Callee->hasFnAttribute(OwnAttribute))
    return std::nullopt;
  const StringRef Symbol = GlobalValue::dropLLVMManglingEscape(Callee->getName());
  const std::string Short = shortenCxxName(Symbol);
  StringRef Name = Short;
  const bool Fortified =
      Name.starts_with("__") && Name.consume_back("_chk") && Name.consume_front("__");
  if (!Name.consume_front("__isoc99_"))
    Name.consume_front("__isoc23_");
  Name.consume_back("_unlocked");
  Name.consume_back("64");
  const Row *Entry = rowNamed(Name);
  if (!Entry || !fits(Entry->Prototype.front(), Call.getType()))
    return std::nullopt;

  Match Found{Entry, reportedName(Symbol, Name), {}, 0, nullptr};
  StringRef Parameters = Entry->Prototype.drop_front(2).drop_back();
  const bool Variadic = Parameters.consume_back(".");
  unsigned Next = 0;
  for (const char Letter : Parameters) {
    if (isUpper(Letter) && !Fortified)
      continue;
    if (Next == Call.arg_size() || !fits(Letter, Call.getArgOperand(Next)->getType()))
      return std::nullopt;
    Value *Argument = Call.getArgOperand(Next++);
    if (Letter == 'L')
      Found.Capacity = Argument;
    else if (isLower(Letter))
      Found.Arguments.push_back(Argument);
  }
  if (Next != Call.arg_size() && !Variadic)
    return std::nullopt;
  Found.FixedCount = Found.Arguments.size();
  append_range(Found.Arguments, drop_begin(Call.args(), Next));
  return Found;
}
