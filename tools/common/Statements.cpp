#include "Statements.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace scc;

static bool isWordCharacter(char C) { return isAlnum(C) || C == '_'; }

/// Of a literal or a directive: up to \p End or the end of the line, unless a backslash escapes them.
static size_t lengthUpTo(StringRef Text, char End) {
  size_t At = 1;
  while (At < Text.size() && Text[At] != End && Text[At] != '\n' && Text[At] != '\r')
    At += Text.substr(At).starts_with("\\\r\n") ? 3 : Text[At] == '\\' ? 2 : 1;
  return At + (At < Text.size() && Text[At] == End);
}

/// Comments, directives and single spaces count as tokens.
static StringRef firstToken(StringRef Text) {
  if (Text.starts_with("/*"))
    return Text.take_front(std::min(Text.find("*/", 2), Text.size()) + 2);
  if (Text.starts_with("//") || Text.starts_with("#"))
    return Text.take_front(lengthUpTo(Text, '\0'));
  if (Text.starts_with("\"") || Text.starts_with("'"))
    return Text.take_front(lengthUpTo(Text, Text.front()));
  if (isDigit(Text.front()))
    return Text.take_while([](char C) { return isWordCharacter(C) || C == '\''; });
  if (Text.starts_with("\r\n"))
    return Text.take_front(2);
  return isWordCharacter(Text.front()) ? Text.take_while(isWordCharacter) : Text.take_front();
}

static bool namesCopy(StringRef Word) {
  return any_of(std::array{"cpy", "copy", "move", "cat", "memset", "printf"},
                [&](StringRef End) { return Word.ends_with(End); });
}

namespace {

class Cutter {
public:
  explicit Cutter(std::vector<Statements::Entry> &All) : All(All) {}

  void take(StringRef Token, std::pair<unsigned, unsigned> Position) {
    if (Token.starts_with("#"))
      return takeDirective(Token.drop_front().ltrim());
    if (isSpace(Token.front()) || Token.starts_with("/*") || Token.starts_with("//"))
      return;
    Here = Position;
    if (Token == "{" || Token == "}")
      return takeBrace(Token == "{");
    if (Token == "else" || Token == "do" || (Token == ";" && !Parentheses))
      return cut();
    if (Token == "," || (Token == "(" && !Tokens.empty() && namesCopy(Tokens.back())))
      InDestination = Token == "(";
    Copies |= InDestination && is_contained(Parameters, Token);
    Tokens.push_back(Token);
    Parentheses += Token == "(";
    if (Token != ")" || !Parentheses)
      return;
    --Parentheses;
    if (!Parentheses && is_contained({"if", "for", "while", "switch"}, Tokens.front()))
      cut();
  }

private:
  /// Each branch of a conditional may open the same block.
  void takeDirective(StringRef Directive) {
    if (Directive.starts_with("if"))
      DepthsAtIf.push_back(Depth);
    else if (Directive.starts_with("el") && !DepthsAtIf.empty())
      Depth = DepthsAtIf.back();
    else if (Directive.starts_with("endif") && !DepthsAtIf.empty())
      DepthsAtIf.pop_back();
  }

  void takeFunctionHead() {
    const auto *Close = find(reverse(Tokens), ")").base() - 1;
    const auto *Open = Close;
    Parameters.clear();
    for (int Inside = 1; Inside && Open != Tokens.begin();) {
      --Open;
      Inside += (*Open == ")") - (*Open == "(");
      if (isWordCharacter(Open->front()) && *Open != "void" && StringRef(",)[").contains(Open[1]))
        Parameters.push_back(*Open);
    }
    // The result's type ends where the parameters begin.
    FunctionTraits =
        (is_contained(ArrayRef(Tokens.begin(), Open), "*") ? Statement::ReturnsPointer : 0) |
        (Parameters.empty() ? 0 : Statement::HasParameters);
  }

  void takeBrace(bool Opens) {
    constexpr size_t MostInShortFunction = 8;
    const bool StartsFunction = Opens && !Depth && is_contained(Tokens, ")");
    if (StartsFunction)
      takeFunctionHead();
    cut();
    if (StartsFunction)
      FunctionStart = All.size();
    if (StartsFunction || (Opens && Depth))
      ++Depth;
    if (Opens || !Depth)
      return;
    --Depth;
    if (Depth)
      return;
    const auto Body = MutableArrayRef(All).drop_front(FunctionStart);
    for (Statements::Entry &Each : Body)
      Each.Facts.Traits |=
          FunctionTraits | (Body.size() <= MostInShortFunction ? Statement::InShortFunction : 0);
    FunctionStart = All.size();
  }

  void cut() {
    const std::string Text = join(Tokens, " ");
    const bool UsesOwnState = Parameters.size() < 2 && StringRef(Text).contains(" - > ");
    const auto Traits = static_cast<uint8_t>((Copies ? Statement::Copies : 0) |
                                             (UsesOwnState ? Statement::UsesOwnState : 0));
    if (!Text.empty())
      All.push_back({Here, {static_cast<uint32_t>(xxh3_64bits(Text)) | 1, Traits}});
    Tokens.clear();
    Parentheses = 0;
    Copies = InDestination = false;
  }

  std::vector<Statements::Entry> &All;
  std::pair<unsigned, unsigned> Here;
  SmallVector<StringRef> Tokens;
  unsigned Parentheses = 0;
  bool Copies = false, InDestination = false;
  /// Of braces within a function. Those of a namespace or a class do not count.
  unsigned Depth = 0;
  SmallVector<unsigned> DepthsAtIf;
  size_t FunctionStart = 0;
  uint8_t FunctionTraits = 0;
  SmallVector<StringRef> Parameters;
};

} // namespace

bool Statement::isInHelper(StringRef Function) const {
  // One that returns a pointer has most likely chosen the object's size itself.
  const bool IsNamedCopy = Function.contains("cpy") || Function.contains_insensitive("copy");
  return !Hash || has(Copies) ||
         (has(InShortFunction | HasParameters) && !has(UsesOwnState) &&
          (IsNamedCopy || !has(ReturnsPointer)));
}

Statements::Statements(StringRef Text) {
  Cutter Cuts(All);
  unsigned Line = 1;
  const char *LineStart = Text.begin();
  while (!Text.empty()) {
    const StringRef Token = firstToken(Text);
    Cuts.take(Token, {Line, Token.begin() - LineStart + 1});
    for (const char &C : Token) {
      if (C == '\n' || (C == '\r' && !Text.substr(&C - Text.begin()).starts_with("\r\n"))) {
        ++Line;
        LineStart = &C + 1;
      }
    }
    Text = Text.drop_front(Token.size());
  }
}

Statement Statements::at(unsigned Line, unsigned Column) const {
  const auto Found =
      partition_point(All, [&](const Entry &Each) { return Each.End < std::pair(Line, Column); });
  return Line && Found != All.end() ? Found->Facts : Statement();
}

Statement SourceFiles::statementAt(StringRef Path, unsigned Line, unsigned Column) {
  auto File = Files.find(Path);
  if (File == Files.end()) {
    // Reading a pipe or a device might never end.
    const auto Text = MemoryBuffer::getFile(sys::fs::is_regular_file(Path) ? Path : "");
    File = Files.try_emplace(Path, Text ? (*Text)->getBuffer() : "").first;
  }
  return File->second.at(Line, Column);
}
