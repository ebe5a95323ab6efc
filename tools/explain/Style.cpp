#include "Style.h"

#include "Record.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace scc::explain;

bool scc::explain::hasFile(const DILineInfo &Info) {
  return Info.FileName != DILineInfo::BadString && Info.Line;
}

bool scc::explain::hasFunction(const DILineInfo &Info) {
  return Info.FunctionName != DILineInfo::BadString;
}

void Style::set(StringRef Option, StringRef Value) {
  if (Option == "strip_path_prefix")
    StripPrefix = Value;
  else if (Option == "stack_trace_format")
    Format = Value;
  else if (Option == "dedup_token_length")
    Value.getAsInteger(10, TokenLength);
  else if (Option == "demangle")
    Demangles = Value != "0";
  else if (Option == "symbolize_inline_frames")
    ShowsInlined = Value != "0";
  else if (Option == "symbolize_vs_style")
    LikeVisualStudio = Value != "0";
  else if (Option == "full_stacks")
    FullStacks = Value != "0";
}

std::string Style::function(const DILineInfo &Info) const {
  return Demangles ? demangle(Info.FunctionName) : Info.FunctionName;
}

/// `map<int, pair<int, int>>::at(int)` becomes `map<int, pair<...>>::at(int)` at a depth of 1.
static std::string elideTemplateArguments(StringRef Name, int MostDepth) {
  std::string Text;
  int Depth = 0;
  for (size_t At = 0; At < Name.size(); ++At) {
    const StringRef Before = Name.take_front(At).rtrim("<>=-");
    const bool IsBracket = !Before.ends_with("operator") && !Name.take_front(At).ends_with("-");
    Depth -= IsBracket && Name[At] == '>' && Depth > 0;
    if (Depth <= MostDepth)
      Text += Name[At];
    if (IsBracket && Name[At] == '<' && Depth++ == MostDepth)
      Text += "...";
  }
  return Text;
}

std::string Style::shownFunction(const DILineInfo &Info) const {
  constexpr size_t Longest = 240;
  std::string Name = function(Info);
  if (!abridges() || !Demangles)
    return Name;
  for (int Depth = 2; Depth >= 0 && Name.size() > Longest; --Depth)
    Name = elideTemplateArguments(Name, Depth);
  return Name.size() > Longest ? Name.substr(0, Longest) + "..." : Name;
}

/// As with ASan, the "prefix" may lie anywhere in the path.
std::string Style::path(StringRef Path) const {
  SmallString<256> Plain(Path);
  sys::path::remove_dots(Plain, /*remove_dot_dot=*/false);
  for (const StringRef Spelling : {Path, Plain.str()})
    if (!StripPrefix.empty() && Spelling.contains(StripPrefix))
      return sys::path::remove_leading_dotslash(Spelling.split(StripPrefix).second).str();
  return Plain.str().str();
}

std::string Style::position(const DILineInfo &Info) const {
  const std::string Column =
      Info.Column ? (LikeVisualStudio ? "," : ":") + utostr(Info.Column) : "";
  return formatv(LikeVisualStudio ? "{0}({1}{2})" : "{0}:{1}{2}", path(Info.FileName), Info.Line,
                 Column);
}

std::string Style::field(char Letter, const ShownFrame &F) const {
  const DILineInfo &Info = F.Source;
  switch (Letter) {
  case '%':
    return "%";
  case 'n':
    return utostr(F.Number);
  case 'p':
    return F.Address.str();
  case 'm':
    return StripPrefix.empty() ? F.Module.str() : path(F.Module);
  case 'o':
    return formatv("{0:x}", F.Offset);
  case 'f':
    return hasFunction(Info) ? function(Info) : "<null>";
  case 'q':
    return formatv("{0:x}", F.Offset - Info.StartAddress.value_or(F.Offset));
  case 's':
    return hasFile(Info) ? path(Info.FileName) : "<null>";
  case 'l':
    return utostr(Info.Line);
  case 'c':
    return utostr(Info.Column);
  case 'F':
    return hasFunction(Info) ? "in " + shownFunction(Info) : "";
  case 'S':
    return hasFile(Info) ? position(Info) : "<null>";
  case 'L':
    // Code that the optimiser has merged has line 0. A mere symbol table's file has no start line.
    if (!hasFile(Info) && Info.FileName != DILineInfo::BadString && Info.StartLine)
      return path(Info.FileName);
    return hasFile(Info) ? position(Info) : inModule(field('m', F), F.Offset);
  case 'M':
    return inModule(sys::path::filename(F.Module), F.Offset);
  case 'b': // The build id, which ASan also leaves out when it does not know it.
    return "";
  default:
    return {'%', Letter};
  }
}

std::string Style::frame(const ShownFrame &F) const {
  const StringRef Pattern = Format.empty() ? "    #%n %p %F %L" : StringRef(Format);
  std::string Text;
  for (size_t At = 0; At < Pattern.size(); ++At)
    Text += Pattern[At] == '%' && At + 1 < Pattern.size() ? field(Pattern[++At], F)
                                                          : std::string(1, Pattern[At]);
  return Text;
}
