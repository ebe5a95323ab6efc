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

bool Check::onlyUses() const {
  return is_contained({"track_use", "track_output", "track_string", "track_string_list",
                       "track_compare", "track_compare_bytes", "track_searched",
                       "track_searched_string", "track_token", "track_number", "track_date",
                       "track_address"},
                      Checker);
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
  /// How many of each element's first bytes a function that reads it depends on.
  Expression UsedSize = number(0);
  /// When it is written, if `when` says so.
  std::vector<Expression> WrittenIf{};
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
  std::vector<Expression> conditions(StringRef Word = "if");
  Expression succeeded() const;

  void parseAll();
  void parameter();
  void declare(Parameter P, Expression PointeeSize);
  void elementType(Access &A);
  void extent(Access &A);
  void clause();
  void lower(Access A);
  void track(const Access &A, const std::vector<Expression> &Before);
  void addCheck(Check C);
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
  /// Trackers that must follow the others, or they would cover up a use.
  std::vector<Check> Writes;
};

} // namespace

void Parser::fail(const Twine &Problem) const {
  report_fatal_error("in scc-clang's table of library functions: " + Problem + " before '" +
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
  if (Token == "sizeof")
    return leaf(Expression::Referent, arguments().front().Value);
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

std::vector<Expression> Parser::conditions(StringRef Word) {
  std::vector<Expression> All;
  for (; accept(Word); Word = "and")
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
  if (!is_contained({"if", "when", "ignored", ""}, peek()) && isInName(peek().front()))
    Declarations[take()] = {static_cast<unsigned>(Parsed.Parameters.size()),
                            std::move(PointeeSize)};
  Parsed.Parameters.push_back(P);
}

void Parser::elementType(Access &A) {
  std::string Name = take().str();
  if (Name == "C") {
    A.UsedSize = A.ElementSize = leaf(Expression::CharacterSize);
    return;
  }
  if (Name == "struct")
    Name += " " + take().str();
  const auto Found = Known.find(Name);
  if (Found == Known.end())
    fail("no `size` line gives the size of '" + Name + "'");
  A.ElementSize = number(Found->second);
  A.UsedSize = number(Known.lookup("used " + Name));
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
  if (is_contained({"int", "errno"}, Name))
    return Parameter::Int;
  if (Name == "uint")
    return Parameter::Unsigned;
  if (is_contained({"long", "capacity", "bound"}, Name))
    return Parameter::Long;
  if (is_contained({"ptr", "chars", "variable", "stream"}, Name))
    return Parameter::Pointer;
  if (is_contained({"void", "float", "double", "long_double", "any"}, Name))
    return Parameter::Anything;
  return std::nullopt;
}

static bool isVerb(StringRef Word) {
  return is_contained({"reads", "writes", "streams", "changes", "may_read", "may_write", "uses",
                       "sets", "saves", "sends"},
                      Word);
}

static bool onlyReads(const Access &A) {
  return is_contained({"reads", "may_read", "saves", "sends"}, A.Verb);
}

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
    Access A{Word == "handle" ? "may_read" : Word, Self, number(1), number(1), {}, {}};
    if (Word != "handle")
      elementType(A);
    declare({Parameter::Pointer, false, A.ElementSize.What == Expression::CharacterSize},
            A.ElementSize);
    extent(A);
    A.Conditions = conditions();
    A.WrittenIf = conditions("when");
    lower(A);
  } else if (Word == "string" || Word == "wstring") {
    Access A{Word, Self, {}, number(-1), {}, {}};
    declare({Parameter::Pointer, false, true}, PointerSize);
    extent(A);
    const Expression Style = Word == "string" ? leaf(Expression::Style) : number(SCC_WIDE);
    addCheck({"string", {Self, A.Count, Style}, conditions()});
  } else if (Word == "strings") {
    declare({Parameter::Pointer}, PointerSize);
    addCheck({"string_list", {Self}, conditions()});
  } else {
    fail("'" + Word + "' is no kind of parameter");
  }
  if (accept("ignored")) {
    expect("if");
    Parsed.Ignored.push_back({Index, expression()});
  }
  if (accept("="))
    skipExample();
}

/// Most checkers have a tracker of their name, which takes the same operands.
void Parser::addCheck(Check C) {
  static const StringMap<StringRef> TrackerFor = {
#define PAIR(NAME) {#NAME, "track_" #NAME}
      PAIR(string),     PAIR(string_list), PAIR(move),          PAIR(copy),
      PAIR(copy_until), PAIR(compare),     PAIR(compare_bytes), PAIR(token),
      PAIR(number),     PAIR(date),        PAIR(searched),      PAIR(searched_string),
      PAIR(got_line),   PAIR(printf),      PAIR(vprintf)
#undef PAIR
  };
  if (const StringRef Tracker = TrackerFor.lookup(C.Checker); !Tracker.empty()) {
    Parsed.Trackers.push_back(C);
    Parsed.Trackers.back().Checker = Tracker;
    if (Tracker.ends_with("printf"))
      Parsed.Trackers.back().Operands = ArrayRef(C.Operands).take_back(3);
  }
  (C.isTracker() ? Parsed.Trackers : Parsed.Checks).push_back(std::move(C));
}

/// \p Before are those of its conditions that are known before the call.
void Parser::track(const Access &A, const std::vector<Expression> &Before) {
  auto Add = [&](StringRef Tracker, const std::vector<Expression> &Conditions) -> Check & {
    Check C{Tracker, {A.Pointer, A.Count, A.Limit.value_or(number(-1)), A.ElementSize}, Conditions};
    C.IsAfter = any_of(concat<const Expression>(C.Operands, Conditions), isKnownOnlyAfter);
    // A limit says what the call was given, and so does the pointer that goes with it.
    if (C.IsAfter && A.Limit) {
      C.Operands[2] = {Expression::Old, 0, {}, {*A.Limit}};
      if (A.Pointer.What == Expression::Pointer)
        C.Operands[0].Operands = {{Expression::Old, 0, {}, A.Pointer.Operands}};
    }
    return (Tracker == "track_set" ? Writes : Parsed.Trackers).emplace_back(C);
  };
  const bool IsUsed = A.UsedSize.What != Expression::Number || A.UsedSize.Value != 0;
  if (IsUsed && is_contained({"reads", "changes", "uses"}, A.Verb))
    Add("track_use", A.Verb == "changes" ? Before : A.Conditions).Operands.push_back(A.UsedSize);
  if (A.Verb == "saves" || A.Verb == "sends") {
    std::vector<Expression> &Operands = Add("track_output", A.Conditions).Operands;
    Operands = {Operands[0], operation("*", {A.Count, A.ElementSize}), Operands[2],
                number(A.Verb == "saves" ? SCC_IS_SAVED : SCC_IS_SENT),
                leaf(Expression::Layout, A.Pointer.Value)};
  }
  if (is_contained({"writes", "streams", "changes", "sets"}, A.Verb))
    Add("track_set", A.WrittenIf.empty() ? A.Conditions : A.WrittenIf);
}

static Expression useOf(const Access &A) { return number(onlyReads(A) ? SCC_READ : SCC_WRITE); }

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
  track(A, Before);
  if (A.Verb == "uses" || A.Verb == "sets")
    return;
  if (A.Limit) {
    watch(A, Before, After);
    return;
  }
  Check C{"bytes", {A.Pointer, operation("*", {A.Count, A.ElementSize}), useOf(A)}, A.Conditions};
  if (IsText)
    C = {
        "wrote_string", {A.Pointer, number(A.ElementSize.Value == 1 ? 0 : SCC_WIDE)}, A.Conditions};
  C.IsAfter = !After.empty();
  C.NeedsWrapper = C.IsAfter && !onlyReads(A);
  Parsed.Checks.push_back(C);
}

void Parser::watch(const Access &A, std::vector<Expression> Before, ArrayRef<Expression> After) {
  const Expression &Limit = *A.Limit; // NOLINT(bugprone-unchecked-optional-access)
  if (Capacity && !onlyReads(A)) {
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
  Begin.NeedsWrapper = End.NeedsWrapper = !onlyReads(A);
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
  } else if (Word == "outputs") {
    const std::vector<Expression> Operands{expression(), leaf(Expression::Style)};
    for (const bool IsAfter : {false, true})
      addCheck({"track_cxx_output", Operands, {}, IsAfter});
  } else if (Word == "opaque") {
    Parsed.IsOpaque = true;
  } else if (Word == "unwrapped") {
    Parsed.IsUnwrapped = true;
  } else if (Word == "if_supported" || Word == "given" || Word == "example") {
    Rest = ""; // For the tests.
  } else if (Word == "replace") {
    const auto Index = static_cast<unsigned>(named(take()).Value);
    expect("=");
    Parsed.Replacements.push_back({Index, expression()});
  } else if (isVerb(Word)) {
    Access A{Word, {}, {}, number(1), {}, {}};
    elementType(A);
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
    addCheck(C);
  } else {
    fail("'" + Word + "' starts no clause");
  }
}

void Parser::parseAll() {
  Parsed = {};
  Writes.clear();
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
  append_range(Parsed.Trackers, Writes);
  return std::move(Parsed);
}

Entry scc::libc::parseEntry(StringRef Text, const Definitions &Known) {
  return Parser(Text, Known).parse();
}
