// scc-report: gathers the reports of a whole test run, which harnesses tend to swallow.
#include "Findings.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include <csignal>
#include <cstdlib>

using namespace llvm;
using namespace scc::report;

constexpr StringLiteral Usage = R"(usage: scc-report run [OPTION...] -- COMMAND [ARGUMENT...]
       scc-report show [OPTION...] LOG...

`run` collects the reports of every checked process that COMMAND starts. `show` reads logs, or
folders of them. Both print each distinct finding once, and a summary.

  --sarif FILE   Also write the findings as SARIF
  --keep FOLDER  Keep the logs of `run` there

The exit status is 86 if there was a report, and otherwise COMMAND's.
)";

constexpr int FoundStatus = 86;
constexpr int UsageStatus = 2;

namespace {

struct Request {
  bool Runs = false;
  std::string Sarif, Keep;
  /// The command, or the logs.
  SmallVector<StringRef> Operands;
};

} // namespace

static Expected<Request> parse(ArrayRef<StringRef> Arguments) {
  if (Arguments.empty() || (Arguments.front() != "run" && Arguments.front() != "show"))
    return createStringError("expected 'run' or 'show'; --help explains them");
  Request R;
  R.Runs = Arguments.consume_front() == "run";
  while (!Arguments.empty() && Arguments.front().starts_with("--")) {
    const StringRef Argument = Arguments.consume_front();
    if (Argument == "--")
      break;
    auto [Name, Value] = Argument.split('=');
    if (Name != "--sarif" && Name != "--keep")
      return createStringError("unknown option '" + Argument + "'");
    if (Name == Argument && !Arguments.empty() && Arguments.front() != "--")
      Value = Arguments.consume_front();
    if (Value.empty())
      return createStringError("'" + Name + "' needs a value");
    (Name == "--sarif" ? R.Sarif : R.Keep) = Value;
  }
  if (Arguments.empty())
    return createStringError(R.Runs ? "no command to run" : "no log to show");
  R.Operands.assign(Arguments);
  return R;
}

/// A new one even under --keep, so that the logs of an earlier run are neither counted nor lost.
static Expected<std::string> createLogFolder(const Request &R) {
  SmallString<256> Prefix(R.Keep.empty() ? "scc-report" : R.Keep + "/run");
  SmallString<256> Folder;
  std::error_code Failure =
      R.Keep.empty() ? std::error_code() : sys::fs::create_directories(R.Keep);
  if (!Failure && !R.Keep.empty())
    Failure = sys::fs::make_absolute(Prefix);
  if (!Failure)
    Failure = sys::fs::createUniqueDirectory(Prefix, Folder);
  if (Failure)
    return createStringError("cannot create a folder for the logs: " + Failure.message());
  return Folder.str().str();
}

static Expected<int> runCommand(ArrayRef<StringRef> Command, const std::string &Folder) {
  const ErrorOr<std::string> Program = sys::findProgramByName(Command.front());
  if (!Program)
    return createStringError("cannot find '" + Command.front() + "'");
  setenv("SCC_REPORT_FOLDER", Folder.c_str(), /*overwrite=*/1);
  // Ctrl-C ends the command, and what it had found is still shown.
  std::signal(SIGINT, [](int) {});
  std::string Problem;
  bool NeverRan = false;
  const int Status =
      sys::ExecuteAndWait(*Program, Command, std::nullopt, {}, 0, 0, &Problem, &NeverRan);
  if (NeverRan)
    return createStringError("cannot run '" + Command.front() + "': " + Problem);
  if (Status < 0)
    errs() << "scc-report: '" << Command.front() << "' failed: " << Problem << '\n';
  return Status < 0 ? 1 : Status;
}

static void printFindings(ArrayRef<Finding> Findings) {
  unsigned Total = 0;
  for (const Finding &F : Findings) {
    outs() << '\n' << F.Text;
    Total += F.Count;
  }
  outs() << (Findings.empty() ? "" : "\n") << "scc-report: " << Total
         << (Total == 1 ? " report, " : " reports, ") << Findings.size() << " distinct\n";
  for (const Finding &F : Findings)
    outs() << "  " << F.Count << " x " << F.Kind << ' ' << F.Place << '\n';
}

int main(int Argc, char **Argv) {
  const SmallVector<StringRef> Arguments(Argv + std::min(Argc, 1), Argv + Argc);
  if (!Arguments.empty() && is_contained({"--help", "-h"}, Arguments.front())) {
    outs() << Usage;
    return 0;
  }
  const ExitOnError Check("scc-report: error: ", UsageStatus);
  const Request R = Check(parse(Arguments));

  int Status = 0;
  std::vector<Finding> Findings;
  if (R.Runs) {
    const std::string Folder = Check(createLogFolder(R));
    Expected<int> Result = runCommand(R.Operands, Folder);
    Check(readFindings(Folder, Findings));
    if (R.Keep.empty())
      Check(errorCodeToError(sys::fs::remove_directories(Folder)));
    Status = Check(std::move(Result));
  } else {
    for (StringRef Log : R.Operands)
      Check(readFindings(Log, Findings));
  }

  std::ranges::sort(Findings, [](const Finding &A, const Finding &B) {
    return std::tie(B.Count, A.Place) < std::tie(A.Count, B.Place);
  });
  printFindings(Findings);
  if (!R.Sarif.empty())
    Check(writeToOutput(R.Sarif, [&](raw_ostream &Out) {
      writeSarif(Out, Findings);
      return Error::success();
    }));
  return Findings.empty() ? Status : FoundStatus;
}
