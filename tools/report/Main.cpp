// scc-report: gathers the reports of a whole test run, which harnesses tend to swallow.
#include "Command.h"
#include "LogReader.h"
#include "Page.h"
#include "Progress.h"
#include "Request.h"
#include "Sarif.h"
#include "Summary.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"

#include <csignal>

using namespace llvm;
using namespace scc::report;

constexpr int FoundStatus = 86;
constexpr int UncheckedStatus = 87;
constexpr int UsageStatus = 2;

static Expected<Baseline> loadBaseline(StringRef Path) {
  if (Path.empty())
    return Baseline();
  const auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  return Baseline::parse((*File)->getBuffer(), Path);
}

/// \p Command ends in a null pointer.
static Expected<int> runAndRead(char *const *Command, const Request &R, LogReader &Reader) {
  Expected<Collector> Reports = Collector::open(R.Keep, R.KeepsGoing);
  if (!Reports)
    return Reports.takeError();
  if (Error Failure = Reports->add({"run"}))
    return Failure;
  Expected<int> Status = [&] {
    Progress Counts(Reports->folder());
    return runCommand(Command, *Reports, {R.SecondsToWait, [&](size_t Processes) {
                                            if (R.KeepsGoing)
                                              Counts.show(Processes);
                                          }});
  }();
  Error Failure = Reader.read(Reports->folder());
  if (!Failure && R.Keep.empty())
    Failure = errorCodeToError(sys::fs::remove_directories(Reports->folder()));
  if (Failure)
    return joinErrors(Status.takeError(), std::move(Failure));
  return Status;
}

/// Does nothing without a \p Path. A file that is there stays as it is unless the new one is whole.
static Error writeFile(StringRef Path, function_ref<void(raw_ostream &)> Write) {
  if (Path.empty())
    return Error::success();
  return writeToOutput(Path, [&](raw_ostream &Out) {
    Write(Out);
    return Error::success();
  });
}

static Error writeFiles(const Request &R, ArrayRef<Finding> Found, const Coverage &Checked) {
  const bool HasBaseline = !R.Baseline.empty();
  Error Failure = joinErrors(
      writeFile(R.Sarif, [&](raw_ostream &Out) { writeSarif(Out, Found, HasBaseline); }),
      writeFile(R.Html, [&](raw_ostream &Out) { writePage(Out, Found, Checked, HasBaseline); }));
  if (Checked.checkedNothing()) // It would empty the list.
    return Failure;
  return joinErrors(std::move(Failure), writeFile(R.NewBaseline, [&](raw_ostream &Out) {
                      Baseline::write(Out, Found);
                    }));
}

static Expected<int> serve(const Request &R, char *const *Command) {
  Expected<Baseline> Known = loadBaseline(R.Baseline);
  if (!Known)
    return Known.takeError();
  Findings Found([&](Finding &F, const Report &First) {
    F.IsKnown = Known->meet(F.Identity);
    if (!F.IsKnown)
      outs() << '\n' << StringRef(First.Text).rtrim() << '\n';
    if (!R.Html.empty())
      F.Text = First.Text;
  });
  Coverage Checked;
  LogReader Reader(Found, Checked);
  int Status = 0;
  if (R.Runs) {
    if (Error Failure = runAndRead(Command, R, Reader).moveInto(Status))
      return Failure;
  } else {
    std::signal(SIGPIPE, SIG_IGN);
    for (const StringRef Log : R.Operands)
      if (Error Failure = Reader.read(Log))
        return Failure;
  }
  Reader.finish();

  const ArrayRef<Finding> Sorted = Found.sorted();
  if (R.PrintsSuppressions)
    printSuppressions(outs(), Sorted);
  printFindings(outs(), Sorted);
  if (!R.Baseline.empty())
    printAgainst(outs(), *Known, R.Baseline, Sorted);
  printCoverage(outs(), Checked);
  if (Error Failure = writeFiles(R, Sorted, Checked))
    return Failure;
  if (any_of(Sorted, [](const Finding &F) { return !F.IsKnown; }))
    return FoundStatus;
  return !Status && (Checked.checkedNothing() || !Checked.Unchecked.empty()) ? UncheckedStatus
                                                                             : Status;
}

int main(int Argc, char **Argv) {
  const SmallVector<StringRef> Arguments(Argv + std::min(Argc, 1), Argv + Argc);
  if (!Arguments.empty() && is_contained({"--help", "-h"}, Arguments.front())) {
    outs() << Request::usage();
    return 0;
  }
  // Or a file of ours might be opened in the place of one.
  std::ignore = sys::Process::FixupStandardFileDescriptors();
  Expected<Request> R = Request::parse(Arguments);
  Expected<int> Status = R ? serve(*R, Argv + Argc - R->Operands.size()) : R.takeError();
  outs().flush();
  const int Result = Status ? *Status : UsageStatus;
  logAllUnhandledErrors(Status.takeError(), errs(), "scc-report: error: ");
  // Whoever read our output may have gone, which changes no result.
  outs().clear_error();
  errs().clear_error();
  return Result;
}
