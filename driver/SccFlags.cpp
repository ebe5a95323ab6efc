#include "SccFlags.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

#include <algorithm>
#include <array>

using namespace llvm;

namespace scc::driver {
namespace {

struct Flag {
  StringRef Name;
  /// Empty if the flag takes no value. `a|b` lists the only values allowed.
  StringRef ValueName;
  StringRef Help;
  void (*Apply)(Settings &, StringRef Value);
};

} // namespace

template <bool Settings::*...Switches> static void turnOn(Settings &Scc, StringRef /*Value*/) {
  ((Scc.*Switches = true), ...);
}

template <Query Asked> static void ask(Settings &Scc, StringRef /*Value*/) { Scc.Asked = Asked; }

template <std::string Settings::*Text> static void assign(Settings &Scc, StringRef Value) {
  Scc.*Text = Value;
}

template <Strings Settings::*List> static void append(Settings &Scc, StringRef Value) {
  (Scc.*List).emplace_back(Value);
}

/// SAFECode gives this flag its value as a separate argument.
constexpr StringRef LogFileFlag = "-fmemsafety-logfile";

constexpr auto Flags = std::to_array<Flag>({
    {"-fscc-allocators", "FILE", "Check the objects of the allocators that FILE describes",
     append<&Settings::AllocatorFiles>},
    {"-fscc-clang", "PATH", "Run this clang, with the plugins for its version",
     assign<&Settings::Clang>},
    {"-fscc-fields", "", "Bound a pointer by the array member it came from",
     turnOn<&Settings::Fields>},
    {"-fscc-heap", "own|system", "Use our allocator (the default), or keep the program's",
     [](Settings &Scc, StringRef Value) { Scc.SystemHeap = Value == "system"; }},
    {"-fscc-help", "", "Print this list", ask<Query::Help>},
    {"-fscc-ignorelist", "FILE", "Leave the code that FILE lists unchecked",
     append<&Settings::IgnoreLists>},
    {"-fscc-keep-bitcode", "", "Write NAME.before.bc and NAME.after.bc beside the output",
     turnOn<&Settings::KeepBitcode>},
    {"-fscc-paranoid", "", "Fields, strict pointers, use after return and no heap reuse",
     turnOn<&Settings::Fields, &Settings::StrictPointers, &Settings::UseAfterReturn,
            &Settings::UnlimitedQuarantine>},
    {"-fscc-print-plugin", "", "Print the path of the pass plugin", ask<Query::PrintPlugin>},
    {"-fscc-print-runtime", "", "Print the paths of the runtime's archives",
     ask<Query::PrintRuntime>},
    {"-fscc-renderscript", "", "Compile RenderScript's 64-bit bitcode for x86-64",
     turnOn<&Settings::RenderScript>},
    {"-fscc-report-folder", "PATH", "Have every run leave its findings in PATH, for scc-report",
     assign<&Settings::ReportFolder>},
    {"-fscc-stats", "", "Say how many checks were emitted and saved", turnOn<&Settings::Stats>},
    {"-fscc-strict-pointers", "", "Report a pointer that escapes from outside its object",
     turnOn<&Settings::StrictPointers>},
    {"-fscc-uninitialized", "", "Report the use of a value that was never written",
     turnOn<&Settings::Uninitialized>},
    {"-fscc-use-after-return", "", "Catch a dead local even after its stack is reused",
     turnOn<&Settings::UseAfterReturn>},
    {"-fno-scc-containers", "", "Let a standard container's index pass its size",
     turnOn<&Settings::NoContainers>},
    {"-fno-scc-members", "", "Let a subscript leave its array member",
     turnOn<&Settings::NoMembers>},
    {"-fmemsafety", "", "Accepted: checks are on by default", turnOn<>},
    {LogFileFlag, "PATH", "Make PATH the program's default log_path", assign<&Settings::LogFile>},
    {"-fmemsafety-terminate", "", "Accepted: the first report stops the program by default",
     turnOn<>},
});

static std::string usage(const Flag &F) {
  return F.ValueName.empty() ? F.Name.str() : (F.Name + "=" + F.ValueName).str();
}

static Error unknownFlag(StringRef Argument, StringRef Name) {
  constexpr unsigned MaxTypos = 3;
  auto Distance = [&](const Flag &F) { return F.Name.edit_distance(Name); };
  const Flag &Nearest = *std::ranges::min_element(Flags, {}, Distance);
  return createStringError("unknown argument '" + Argument + "'; " +
                           (Distance(Nearest) <= MaxTypos ? "did you mean '" + usage(Nearest) + "'?"
                                                          : "-fscc-help lists the flags"));
}

std::string shortSpelling(StringRef Argument) {
  if (!Argument.consume_front("-fplugin-arg-scc-"))
    return Argument.str();
  const StringRef Prefix = Argument.consume_front("no-") ? "-fno-scc-" : "-fscc-";
  return (Prefix + Argument).str();
}

bool isSccFlag(StringRef Argument) {
  const std::string Short = shortSpelling(Argument);
  return Short.starts_with("-fscc-") || Short.starts_with("-fno-scc-") ||
         Argument.starts_with("-fmemsafety");
}

Error parseSccFlag(ArrayRef<const char *> Arguments, unsigned &Next, Settings &Scc) {
  StringRef Argument = Arguments[Next++];
  const std::string Short = shortSpelling(Argument);
  auto [Name, Value] = StringRef(Short).split('=');
  const Flag *F = std::ranges::find(Flags, Name, &Flag::Name);
  if (F == Flags.end())
    return unknownFlag(Argument, Name);
  if (Argument == LogFileFlag && Next < Arguments.size())
    Value = Arguments[Next++];

  if (F->ValueName.empty() && Short != Name)
    return createStringError("'" + Name + "' takes no value");
  if (!F->ValueName.empty() && Value.empty())
    return createStringError("'" + Name + "' needs a value, as in '" + usage(*F) + "'");
  if (F->ValueName.contains('|') && !is_contained(split(F->ValueName, '|'), Value))
    return createStringError("invalid value in '" + Argument + "'; expected '" + usage(*F) + "'");
  F->Apply(Scc, Value);
  return Error::success();
}

void printHelp(raw_ostream &Out) {
  constexpr unsigned UsageWidth = 26;
  Out << "usage: scc-clang [clang's options] [these flags] file...\n\n";
  for (const Flag &F : Flags)
    Out << "  " << left_justify(usage(F), UsageWidth) << F.Help << '\n';
  Out << "\n-fplugin-arg-scc-NAME means -fscc-NAME, and clangd, clang-tidy and module scans accept "
         "it.\n"
         "-fsanitize=address selects the same checks, with ASan's macros and interface.\n"
         "--help lists clang's options. A checked program lists its own under "
         "SCC_OPTIONS=help=1.\n";
}

} // namespace scc::driver
