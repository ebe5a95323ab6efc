#include "Interceptor.h"

#include "libcalls/LibcIndex.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace llvm;
using namespace scc::libc;

using Texts = SmallVector<std::string, 8>;

static StringRef typeInC(StringRef Word) {
  return StringSwitch<StringRef>(Word)
      .Case("float", Word)
      .Case("double", Word)
      .Case("long_double", "long double")
      .Default("long");
}

static std::string narrowed(Parameter::Kind Kind, const std::string &Word) {
  return Kind == Parameter::Int        ? "(long)(int)" + Word
         : Kind == Parameter::Unsigned ? "(long)(unsigned)" + Word
                                       : Word;
}

/// The checkers for which checking.h has a scc_passes_NAME.
static bool hasQuickTest(const Check &C) {
  return is_contained({"bytes", "string", "move", "compare", "compare_bytes", "searched",
                       "searched_string", "watch"},
                      C.Checker);
}

static bool takesVarargs(const Check &C) {
  return any_of(C.Operands, [](const Expression &E) { return E.What == Expression::Varargs; });
}

static std::string checkerName(const Check &C) {
  if (C.Checker == "move")
    return "scc_library_move";
  const StringRef WithList = StringSwitch<StringRef>(C.Checker)
                                 .Case("printf", "vprintf")
                                 .Case("track_printf", "track_vprintf")
                                 .Case("watch_scan", "watch_vscan")
                                 .Default(C.Checker);
  return ("__scc_libc_" + WithList).str();
}

/// vprintf for printf, and __isoc99_vscanf for __isoc99_scanf.
static std::string formWithList(StringRef Symbol) {
  const size_t Prefix =
      Symbol.starts_with("__isoc") ? Symbol.find('_', 2) + 1 : Symbol.find_first_not_of('_');
  return (Symbol.take_front(Prefix) + "v" + Symbol.drop_front(Prefix)).str();
}

namespace {

class Writer {
public:
  explicit Writer(StringRef Symbol);
  void write(raw_ostream &Out) const;

private:
  void add(const Entry &E);
  void add(const Check &C);
  void track(const Check &C);
  [[nodiscard]] std::string argument(int64_t Index) const;
  [[nodiscard]] bool isPointer(const Expression &E) const;
  std::string value(const Expression &E);
  std::string operation(const Expression &E);
  [[nodiscard]] std::string next() const;
  void writeBody(raw_ostream &Out) const;

  StringRef Symbol, Name, Result;
  bool IsFortified, IsPrimitive = false, HasList = false;
  Texts Types, Arguments, Passed;
  /// The body, in this order.
  std::map<std::string, int64_t> States;
  std::string Before, Earlier, After;
  /// If all of these hold, no check can fail.
  Texts QuickTests;
  bool AreAllQuick = true, Watches = false;
  bool IsTracking = false;
  /// One symbol may have several entries.
  const Entry *Current = nullptr;
  unsigned EntryCount = 0;
};

} // namespace

Writer::Writer(StringRef Symbol) : Symbol(Symbol), Name(Symbol) {
  IsFortified = consumeFortified(Name);
  for (const Entry *Each : entriesNamed(Name))
    add(*Each);
}

void Writer::add(const Entry &E) {
  Current = &E;
  ++EntryCount;
  Result = typeInC(E.ResultWord);
  IsPrimitive = E.IsPrimitive;
  HasList = any_of(E.Checks, takesVarargs);
  Texts Wanted;
  for (const Parameter &P : E.Parameters)
    if (IsFortified || !P.IsFortified)
      Wanted.emplace_back(typeInC(P.Word));
  // What else the call was given is in the remaining registers.
  if (constexpr size_t Registers = 6; E.IsVariadic && !HasList)
    Wanted.resize(Registers, "long");
  for (const std::string &Type : drop_begin(Wanted, std::min(Types.size(), Wanted.size()))) {
    Arguments.push_back("a" + utostr(Types.size()));
    Passed.push_back(Arguments.back());
    Types.push_back(Type);
  }
  for (const Check &C : E.Checks)
    if (IsFortified || !C.IsOnlyForFortified)
      add(C);
  // Unchecked code's own stores are not seen, so what it passes on may only look unwritten.
  for (const Check &C : E.Trackers)
    if (!C.onlyUses() && !C.hasState())
      track(C);
  for (const Replacement &R : E.Replacements)
    if (const auto *Found = find(Arguments, argument(R.Parameter)); Found != Arguments.end())
      Passed[Found - Arguments.begin()] = value(R.Value);
}

void Writer::add(const Check &C) {
  const Texts Values(map_range(C.Operands, [&](const Expression &E) { return value(E); }));
  Texts Conditions(map_range(C.Conditions, [&](const Expression &E) { return value(E); }));
  const std::string Passes = formatv("scc_passes_{0}({1})", C.Checker,
                                     join(ArrayRef(Values).drop_back(C.hasState() ? 1 : 0), ", "));
  if (hasQuickTest(C) && (IsPrimitive || C.hasState()))
    Conditions.push_back("!" + Passes);
  Watches |= C.Checker == "watch";
  // Only a primitive is sure to read its string, and so to crash wherever the test would.
  if (hasQuickTest(C) && !C.IsAfter && (IsPrimitive || C.Checker != "string"))
    QuickTests.push_back(Passes);
  else if (C.Checker != "watched")
    AreAllQuick = false;
  const std::string Applies = Conditions.empty() ? "1" : join(Conditions, " && ");

  std::string Preparation;
  Texts Operands{"f"};
  for (const auto &[E, Value] : zip(C.Operands, Values)) {
    const Expression &Bare = E.Name == "+" && E.Operands[0].Value == 0 ? E.Operands[1] : E;
    if (isPointer(Bare) && C.Checker != "bytes" && !C.hasState())
      Preparation += formatv("SCC_REFRESH({0}); ", value(Bare));
    if (isPointer(E))
      Operands.push_back(Value);
    // Such a checker must leave its notes in any case, and passes over a null pointer.
    Operands.push_back(isPointer(E) && C.hasState() ? formatv("{0} ? {1} : 0", Applies, Value).str()
                                                    : Value);
  }
  const std::string Call =
      formatv("{0}{1}({2});", Preparation, checkerName(C), join(Operands, ", "));
  (C.IsAfter ? After : Before) += C.hasState() || Conditions.empty()
                                      ? "  " + Call + "\n"
                                      : "  if (" + Applies + ") { " + Call + " }\n";
}

void Writer::track(const Check &C) {
  auto Values = [&](ArrayRef<Expression> All) {
    return Texts(map_range(All, [&](const Expression &E) { return value(E); }));
  };
  IsTracking = true;
  Texts Conditions = Values(C.Conditions);
  Conditions.insert(Conditions.begin(), "scc_tracks_values()");
  (C.IsAfter ? After : Before) += formatv("  if ({0}) {1}(f, {2});\n", join(Conditions, " && "),
                                          checkerName(C), join(Values(C.Operands), ", "));
  IsTracking = false;
  if (!is_contained(QuickTests, "!scc_tracks_values()"))
    QuickTests.emplace_back("!scc_tracks_values()");
}

std::string Writer::argument(int64_t Index) const {
  auto IsPassed = [&](const Parameter &P) { return IsFortified || !P.IsFortified; };
  const ArrayRef<Parameter> All = Current->Parameters;
  return IsPassed(All[Index]) ? "a" + itostr(count_if(All.take_front(Index), IsPassed)) : "0";
}

bool Writer::isPointer(const Expression &E) const {
  if (E.What == Expression::Parameter)
    return Current->Parameters[E.Value].What == Parameter::Pointer;
  return E.What == Expression::Pointer ||
         (E.What == Expression::Result && Current->Result == Parameter::Pointer);
}

std::string Writer::operation(const Expression &E) {
  Texts Values(map_range(E.Operands, [&](const Expression &Each) { return value(Each); }));
  const StringRef Function = StringSwitch<StringRef>(E.Name)
                                 .Case("min", "scc_lesser")
                                 .Case("max", "scc_greater")
                                 .Case("*", "scc_product")
                                 .Case("/", "scc_quotient")
                                 .Default("");
  if (E.What == Expression::Function)
    return formatv("(long)__scc_libc_{0}({1})", E.Name, join(Values, ", "));
  if (!Function.empty())
    return formatv("{0}({1})", Function, join(Values, ", "));
  if (E.Name == "?")
    return formatv("({0} ? {1} : {2})", Values[0], Values[1], Values[2]);
  if (E.Name == "in")
    return formatv("({0} == {1})", Values[0],
                   join(drop_begin(Values), " || " + Values[0] + " == "));
  if (E.Name == "exceeds")
    return formatv("((size_t){0} > (size_t){1})", Values[0], Values[1]);
  return formatv("({0} {1} {2})", Values[0], E.Name == "or" ? "||" : E.Name, Values[1]);
}

std::string Writer::value(const Expression &E) {
  switch (E.What) {
  case Expression::Parameter:
    return narrowed(Current->Parameters[E.Value].What, argument(E.Value));
  case Expression::Result:
    return narrowed(Current->Result, "result");
  case Expression::Varargs:
    return "list";
  case Expression::Pointer:
    return value(E.Operands.front());
  case Expression::State: {
    const std::string State = formatv("state{0}_{1:x-}", EntryCount, uint8_t(E.Operands[0].Value));
    States[State] = E.Value;
    return State;
  }
  case Expression::Old: {
    const std::string Value = value(E.Operands.front());
    const std::string Old = "old" + itostr(count(Earlier, '\n'));
    Earlier += formatv("  const long {0} = {2} ? {1} : 0;\n", Old, Value,
                       IsTracking ? "scc_tracks_values()" : "1");
    return Old;
  }
  case Expression::Operator:
  case Expression::Function:
    return operation(E);
  default: // C functions have no style of their own, and here no bases.
    return itostr(E.Value) + "L";
  }
}

std::string Writer::next() const {
  if (HasList)
    return formatv("(({0} (*)({1}, va_list))SCC_LIBC({2}))", Result, join(Types, ", "),
                   formWithList(Symbol));
  return formatv("(({0} (*)({1}))SCC_NEXT({2}))", Result,
                 Types.empty() ? "void" : join(Types, ", "), Symbol);
}

void Writer::writeBody(raw_ostream &Out) const {
  Out << formatv("  const char *const f = SCC_IN_LIBRARY(\"{0}\");\n", nameInSource(Name));
  for (const auto &[State, Size] : States)
    Out << formatv("  long {0}[{1} / sizeof(long)];\n", State, Size);
  if (HasList)
    Out << formatv("  va_list list;\n  va_start(list, {0});\n", Arguments.back());
  Out << Before << Earlier;
  const std::string Call =
      formatv("{0}({1}{2})", next(), join(Passed, ", "), HasList ? ", list" : "");
  // A jump leaves arguments on the stack where they are, and dlopen its caller.
  if (After.empty() && !HasList)
    Out << "  SCC_TAIL return " << Call << ";\n";
  else
    Out << formatv("  const {0} result = {1};\n{2}  return result;\n", Result, Call, After);
  Out << "}\n\n";
}

void Writer::write(raw_ostream &Out) const {
  Texts Declared;
  for (const auto &[Type, Argument] : zip(Types, Arguments))
    Declared.push_back(formatv("{0} {1}", Type, Argument));
  if (HasList)
    Declared.emplace_back("...");
  const std::string Rest =
      formatv("{0}({1}) {{\n", Symbol, Declared.empty() ? "void" : join(Declared, ", "));
  if (!AreAllQuick || !(IsPrimitive || Watches)) {
    Out << (IsPrimitive ? "" : "SCC_SMALL ") << Result << " scc_intercept_" << Rest;
    writeBody(Out);
    return;
  }
  // Apart from the checks, the usual way through needs no frame.
  Out << "SCC_SMALL static " << Result << " check_" << Rest;
  writeBody(Out);
  Out << Result << " scc_intercept_" << Rest
      << formatv("  if (SCC_LIKELY({0}))\n    SCC_TAIL return {1}({2});\n"
                 "  SCC_TAIL return check_{3}({2});\n}\n\n",
                 join(QuickTests, " && "), next(), join(Arguments, ", "), Symbol);
}

void scc::writeInterceptor(raw_ostream &Out, StringRef Symbol) { Writer(Symbol).write(Out); }
