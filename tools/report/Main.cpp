// scc-report: gathers the reports of a whole test run, which harnesses tend to swallow.
#include "Command.h"
#include "LogReader.h"
#include "Sarif.h"

#include "llvm/Support/FileSystem.h"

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

/// \p Command ends in a null pointer.
static Expected<int> runAndRead(char *const *Command, StringRef Keep, LogReader &Reader) {
  Expected<Collector> Reports = Collector::open(Keep);
  if (!Reports)
    return Reports.takeError();
  Expected<int> Status = runCommand(Command, *Reports);
  Error Failure = Reader.read(Reports->folder());
  if (!Failure && Keep.empty())
    Failure = errorCodeToError(sys::fs::remove_directories(Reports->folder()));
  if (Failure)
    return joinErrors(Status.takeError(), std::move(Failure));
  return Status;
}

static void printSummary(ArrayRef<Finding> Findings) {
  unsigned Total = 0;
  for (const Finding &F : Findings)
    Total += F.Count;
  outs() << (Findings.empty() ? "" : "\n") << "scc-report: " << Total
         << (Total == 1 ? " report, " : " reports, ") << Findings.size() << " distinct\n";
  for (const Finding &F : Findings)
    outs() << "  " << F.Count << " x " << F.Kind << ' ' << F.Place << '\n';
  outs().flush();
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
  Findings Found(outs());
  LogReader Reader(Found);
  if (R.Runs) {
    Status = Check(runAndRead(Argv + Argc - R.Operands.size(), R.Keep, Reader));
  } else {
    for (StringRef Log : R.Operands)
      Check(Reader.read(Log));
  }
  Reader.finish();

  const ArrayRef<Finding> Sorted = Found.sorted();
  printSummary(Sorted);
  if (!R.Sarif.empty())
    Check(writeToOutput(R.Sarif, [&](raw_ostream &Out) {
      writeSarif(Out, Sorted);
      return Error::success();
    }));
  return Sorted.empty() ? Status : FoundStatus;
}
