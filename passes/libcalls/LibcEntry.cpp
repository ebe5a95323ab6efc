#include "LibcEntry.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/ErrorHandling.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc::libc;

bool Expression::contains(function_ref<bool(const Expression &)> Test) const {
  return Test(*this) || any_of(Operands, [&](const Expression &E) { return E.contains(Test); });
}

static Expression number(int64_t Value) { return {Expression::Number, Value, {}, {}}; }

static Expression leaf(Expression::Kind What, int64_t Value = 0) { return {What, Value, {}, {}}; }

static Expression operation(StringRef Name, std::vector<Expression> Operands) {
  return {Expression::Operator, 0, Name, std::move(Operands)};
}

static Expression runtimeCall(StringRef Name, std::vector<Expression> Operands) {
  return {Expression::Function, 0, Name, std::move(Operands)};
}

static Expression state(int64_t Size, int64_t Identity) {
  return {Expression::State, Size, {}, {number(Identity)}};
}

static bool isKnownOnlyAfter(const Expression &Whole) {
  return Whole.contains([](const Expression &E) { return E.What == Expression::Result; });
}

static bool isInName(char C) { return isAlnum(C) || C == '_'; }

namespace {

/// `writes char buffer[Count of Limit] if Conditions`
struct Access {
  StringRef Verb;
  Expression Pointer, ElementSize, Count = number(1);
  std::optional<Expression> Limit;
  std::vector<Expression> Conditions;
};

class Parser {
public:
  Parser(StringRef Text, const Definitions &Known) : Whole(Text), Known(Known) {}
  Entry parse();

private:
  [[noreturn]] void fail(const Twine &Problem) const;
  StringRef peek();
  StringRef take();
  bool accept(StringRef Token);
  void expect(StringRef Token);
  void skipExample();

  Expression expression();
  Expression binary(unsigned Level);
  Expression unary();
  Expression named(StringRef Name);
  std::vector<Expression> arguments();
  std::vector<Expression> conditions();
  Expression succeeded() const;

  void parseAll();
  void parameter();
  void declare(Parameter P, Expression PointeeSize);
  Expression typeSize();
  void extent(Access &A);
  void clause();
  void lower(Access A);
  void watch(const Access &A, std::vector<Expression> Before, ArrayRef<Expression> After);
  void shorten(const Expression &Limit, const Expression &Watch);

  struct Declaration {
    unsigned Index;
    Expression PointeeSize;
  };

  StringRef Whole, Rest;
  const Definitions &Known;
  StringMap<Declaration> Declarations;
  /// A parameter may mention a later one, so the first reading only collects the names.
  bool KnowsAllNames = false;
  std::optional<unsigned> Capacity, Bound;
  Entry Parsed;
};

} // namespace

void Parser::fail(const Twine &Problem) const {
  reportFatalUsageError("in scc-clang's table of library functions: " + Problem + " before '" +
                        Rest.take_front(20) + "' in\n" + Whole);
}

StringRef Parser::peek() {
  Rest = Rest.ltrim();
  if (!Rest.empty() && isInName(Rest.front()))
    return Rest.take_while(isInName);
  for (StringRef Long : {"...", "==", "!=", "<=", ">="})
    if (Rest.starts_with(Long))
      return Rest.take_front(Long.size());
  return Rest.take_front();
}

StringRef Parser::take() {
  const StringRef Token = peek();
  if (Token.empty())
    fail("the entry ends too soon");
  Rest = Rest.drop_front(Token.size());
  return Token;
}

bool Parser::accept(StringRef Token) { return peek() == Token && Rest.consume_front(Token); }

void Parser::expect(StringRef Token) {
  if (!accept(Token))
    fail("expected '" + Token + "'");
}

/// Examples are C, and only for the tests.
void Parser::skipExample() {
  for (int Depth = 0; Depth > 0 || (peek() != "," && peek() != ")");) {
    const StringRef Token = take();
    if (Token == "\"")
      Rest = Rest.split('"').second;
    Depth += static_cast<int>(Token == "(" || Token == "{");
    Depth -= static_cast<int>(Token == ")" || Token == "}");
  }
}

Expression Parser::expression() {
  Expression First = binary(0);
  if (!accept("?"))
    return First;
  Expression Second = expression();
  expect(":");
  return operation("?", {First, Second, expression()});
}

Expression Parser::binary(unsigned Level) {
  static constexpr std::array<StringLiteral, 5> Levels = {"or", "== != < <= > >= in", "& |", "+ -",
                                                          "* /"};
  if (Level == Levels.size())
    return unary();
  Expression Left = binary(Level + 1);
  while (is_contained(split(Levels[Level], ' '), peek())) {
    const StringRef Name = take();
    std::vector<Expression> Operands = Name == "in" ? arguments() : std::vector{binary(Level + 1)};
    Operands.insert(Operands.begin(), Left);
    Left = operation(Name, std::move(Operands));
  }
  return Left;
}

Expression Parser::unary() {
  const StringRef Token = take();
  if (Token == "(") {
    Expression Inner = expression();
    expect(")");
    return Inner;
  }
  if (Token == "+" || Token == "-")
    return operation(Token, {number(0), unary()});
  if (Token == "not")
    return operation("==", {unary(), number(0)});
  if (Token == "*") {
    const auto Found = Declarations.find(peek());
    Expression Size = Found == Declarations.end() ? number(8) : Found->second.PointeeSize;
    return runtimeCall("peek", {unary(), Size});
  }
  if (Token == "...")
    return leaf(Expression::Varargs);
  if (int64_t Value = 0; !Token.getAsInteger(0, Value))
    return number(Value);
  if (peek() != "(")
    return named(Token);
  if (Token == "old" || Token == "at")
    return {Token == "old" ? Expression::Old : Expression::Pointer, 0, {}, arguments()};
  return Token == "min" || Token == "max" ? operation(Token, arguments())
                                          : runtimeCall(Token, arguments());
}

Expression Parser::named(StringRef Name) {
  if (const auto Found = Declarations.find(Name); Found != Declarations.end())
    return leaf(Expression::Parameter, Found->second.Index);
  if (const auto Found = Known.find(Name); Found != Known.end())
    return number(Found->second);
  const auto Keyword =
      StringSwitch<std::optional<Expression>>(Name)
          .Case("result", leaf(Expression::Result))
          .Case("ok", succeeded())
          .Case("returned", operation("==", {leaf(Expression::Result), leaf(Expression::Result)}))
          .Case("text", number(SCC_UP_TO_TERMINATOR))
          .Case("this", leaf(Expression::This))
          .Case("style", leaf(Expression::Style))
          .Case("C", leaf(Expression::CharacterSize))
          .Case("bases", leaf(Expression::Bases))
          .Case("state", state(SCC_STATE_SIZE, -1))
          .Case("scan_state", state(SCC_SCAN_STATE_SIZE, -2))
          .Default(std::nullopt);
  if (!Keyword && KnowsAllNames)
    fail("'" + Name + "' is not defined");
  return Keyword.value_or(number(0));
}

std::vector<Expression> Parser::arguments() {
  std::vector<Expression> All;
  expect("(");
  while (!accept(")")) {
    All.push_back(expression());
    accept(",");
  }
  return All;
}

std::vector<Expression> Parser::conditions() {
  std::vector<Expression> All;
  for (StringRef Word = "if"; accept(Word); Word = "and")
    All.push_back(expression());
  return All;
}

Expression Parser::succeeded() const {
  const StringRef Comparison = StringSwitch<StringRef>(Parsed.ResultWord)
                                   .Case("ptr", "!=")
                                   .Case("errno", "==")
                                   .Default(">=");
  return operation(Comparison, {leaf(Expression::Result), number(0)});
}

/// Takes the name that may follow a parameter's type.
void Parser::declare(Parameter P, Expression PointeeSize) {
  if (peek() != "if" && !peek().empty() && isInName(peek().front()))
    Declarations[take()] = {static_cast<unsigned>(Parsed.Parameters.size()),
                            std::move(PointeeSize)};
  Parsed.Parameters.push_back(P);
}

Expression Parser::typeSize() {
  std::string Name = take().str();
  if (Name == "C")
    return leaf(Expression::CharacterSize);
  if (Name == "struct")
    Name += " " + take().str();
  const auto Found = Known.find(Name);
  if (Found == Known.end())
    fail("no `size` line gives the size of '" + Name + "'");
  return number(Found->second);
}

void Parser::extent(Access &A) {
  if (!accept("["))
    return;
  A.Count = expression();
  if (accept("of"))
    A.Limit = expression();
  expect("]");
}

static std::optional<Parameter::Kind> kindNamed(StringRef Name) {
  return StringSwitch<std::optional<Parameter::Kind>>(Name)
      .Cases({"int", "errno"}, Parameter::Int)
      .Case("uint", Parameter::Unsigned)
      .Cases({"long", "capacity", "bound"}, Parameter::Long)
      .Cases({"ptr", "chars"}, Parameter::Pointer)
      .Cases({"void", "float", "double", "long_double", "any"}, Parameter::Anything)
      .Default(std::nullopt);
}

static bool isVerb(StringRef Word) { return is_contained({"reads", "writes", "streams"}, Word); }

void Parser::parameter() {
  const auto Index = static_cast<unsigned>(Parsed.Parameters.size());
  const Expression Self = leaf(Expression::Parameter, Index);
  const Expression PointerSize = number(sizeof(void *));
  const bool IsFortified = accept("chk");
  if (IsFortified && accept("@")) // The version of glibc is for the tests.
    Rest = Rest.ltrim("0123456789.");
  const StringRef Word = take();
  if (const std::optional<Parameter::Kind> Kind = kindNamed(Word)) {
    if (Word == "capacity" || Word == "bound")
      (Word == "bound" ? Bound : Capacity) = Index;
    declare({*Kind, IsFortified, Word == "chars", Word}, PointerSize);
  } else if (isVerb(Word) || Word == "handle") {
    const bool IsHandle = Word == "handle";
    const Expression Size = IsHandle ? number(1) : typeSize();
    Access A{IsHandle ? "reads" : Word, Self, Size, number(1), {}, {}};
    declare({Parameter::Pointer, false, Size.What == Expression::CharacterSize}, Size);
    extent(A);
    A.Conditions = conditions();
    lower(A);
  } else if (Word == "string" || Word == "wstring") {
    Access A{Word, Self, {}, number(-1), {}, {}};
    declare({Parameter::Pointer, false, true}, PointerSize);
    extent(A);
    const Expression Style = Word == "string" ? leaf(Expression::Style) : number(SCC_WIDE);
    Parsed.Checks.push_back({"string", {Self, A.Count, Style}, conditions()});
  } else if (Word == "strings") {
    declare({Parameter::Pointer}, PointerSize);
    Parsed.Checks.push_back({"string_list", {Self}, conditions()});
  } else {
    fail("'" + Word + "' is no kind of parameter");
  }
  if (accept("="))
    skipExample();
}

static Expression useOf(const Access &A) {
  return number(A.Verb == "reads" ? SCC_READ : SCC_WRITE);
}

void Parser::lower(Access A) {
  std::vector<Expression> Before;
  std::vector<Expression> After;
  for (const Expression &Condition : A.Conditions)
    (isKnownOnlyAfter(Condition) ? After : Before).push_back(Condition);
  const bool IsText = A.Count.What == Expression::Number && A.Count.Value == SCC_UP_TO_TERMINATOR;
  if (After.empty() && (A.Limit || IsText || isKnownOnlyAfter(A.Count))) {
    After.push_back(succeeded());
    A.Conditions.push_back(After.back());
  }
  if (A.Limit) {
    watch(A, Before, After);
    return;
  }
  Check C{"bytes", {A.Pointer, operation("*", {A.Count, A.ElementSize}), useOf(A)}, A.Conditions};
  if (IsText)
    C = {
        "wrote_string", {A.Pointer, number(A.ElementSize.Value == 1 ? 0 : SCC_WIDE)}, A.Conditions};
  C.IsAfter = !After.empty();
  C.NeedsWrapper = C.IsAfter && A.Verb != "reads";
  Parsed.Checks.push_back(C);
}

void Parser::watch(const Access &A, std::vector<Expression> Before, ArrayRef<Expression> After) {
  const Expression &Limit = *A.Limit; // NOLINT(bugprone-unchecked-optional-access)
  if (Capacity && A.Verb != "reads") {
    // The call is about to abort with a message that says less than a report.
    Check C{"bytes", {A.Pointer, operation("*", {Limit, A.ElementSize}), useOf(A)}, Before};
    C.Conditions.push_back(operation("exceeds", {Limit, leaf(Expression::Parameter, *Capacity)}));
    C.IsOnlyForFortified = true;
    Parsed.Checks.push_back(C);
  }
  const Expression Watch = state(SCC_WATCH_SIZE, static_cast<int64_t>(Parsed.Checks.size()));
  Expression Count = A.Count;
  for (const Expression &Condition : After)
    Count = operation("?", {Condition, Count, number(0)});
  Check Begin{"watch", {A.Pointer, Limit, A.ElementSize, useOf(A), Watch}, std::move(Before)};
  Check End{"watched", {Count, Watch}, {}, /*IsAfter=*/true};
  Begin.NeedsWrapper = End.NeedsWrapper = A.Verb != "reads";
  append_range(Parsed.Checks, std::array{Begin, End});
  if (A.Verb == "streams")
    shorten(Limit, Watch);
  if (Bound)
    Parsed.Replacements.push_back(
        {*Bound, runtimeCall("lifted_bound", {leaf(Expression::Parameter, *Bound), Watch})});
}

/// \p Limit is a parameter, or the product of two as in fread.
void Parser::shorten(const Expression &Limit, const Expression &Watch) {
  const Expression Ceiling = runtimeCall("ceiling", {Watch});
  auto Cap = [&](const Expression &Argument, const Expression &Most) {
    if (Argument.What != Expression::Parameter && KnowsAllNames)
      fail("the limit of `streams` must be a parameter, or the product of two");
    Parsed.Replacements.push_back(
        {static_cast<unsigned>(Argument.Value), operation("min", {Argument, Most})});
  };
  if (Limit.Name != "*") {
    Cap(Limit, Ceiling);
    return;
  }
  Cap(Limit.Operands[0], Ceiling);
  Cap(Limit.Operands[1], operation("+", {operation("/", {Ceiling, Limit.Operands[0]}), number(1)}));
}

void Parser::clause() {
  const StringRef Word = take();
  if (Word == "primitive") {
    Parsed.IsPrimitive = true;
  } else if (Word == "intercepted") {
    Parsed.IsIntercepted = true;
  } else if (Word == "unwrapped") {
    Parsed.IsUnwrapped = true;
  } else if (Word == "if_supported" || Word == "given" || Word == "example") {
    Rest = ""; // For the tests.
  } else if (Word == "replace") {
    const auto Index = static_cast<unsigned>(named(take()).Value);
    expect("=");
    Parsed.Replacements.push_back({Index, expression()});
  } else if (isVerb(Word)) {
    Access A{Word, {}, typeSize(), number(1), {}, {}};
    extent(A);
    expect("at");
    A.Pointer = expression();
    if (A.Pointer.What != Expression::Parameter && A.Pointer.What != Expression::This)
      A.Pointer = {Expression::Pointer, 0, {}, {A.Pointer}};
    A.Conditions = conditions();
    lower(A);
  } else if (Word == "before" || Word == "after") {
    Check C{take(), arguments(), conditions(), Word == "after"};
    C.NeedsWrapper = C.hasState();
    Parsed.Checks.push_back(C);
  } else {
    fail("'" + Word + "' starts no clause");
  }
}

void Parser::parseAll() {
  Parsed = {};
  Rest = Whole;
  Parsed.ResultWord = take();
  const std::optional<Parameter::Kind> Result = kindNamed(Parsed.ResultWord);
  if (!Result)
    fail("'" + Parsed.ResultWord + "' is no kind of result");
  Parsed.Result = *Result;
  for (Rest = Rest.split('(').second; !accept(")"); accept(",")) {
    if (!accept("..."))
      parameter();
    else if (Parsed.IsVariadic = true; accept("="))
      skipExample();
  }
  while (accept(";"))
    clause();
  if (!peek().empty())
    fail("expected ';'");
}

Entry Parser::parse() {
  parseAll();
  KnowsAllNames = true;
  parseAll();
  return std::move(Parsed);
}

Entry scc::libc::parseEntry(StringRef Text, const Definitions &Known) {
  return Parser(Text, Known).parse();
}
