#include "Request.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace scc::report;

StringRef Request::usage() {
  return R"(usage: scc-report run [OPTION...] -- COMMAND [ARGUMENT...]
       scc-report show [OPTION...] LOG...

`run` collects the reports of every checked process that COMMAND starts. `show` reads logs, or
folders of them. Both print each distinct finding once, and a summary.

  --baseline FILE        Pass the findings that FILE lists, and keep going
  --write-baseline FILE  List this run's findings there, and keep going
  --print-suppressions   Print the narrowest suppression for each finding
  --html FILE            Also write the findings as a page
  --sarif FILE           Also write them as SARIF

For `run` only:
  --keep-going           Errors end no process, and change no output and no status
  --keep FOLDER          Keep the run's records there, for `show`
  --wait SECONDS         How long processes may outlive COMMAND: 10, or 0 to let them be

The exit status is 86 if there is a finding that no baseline lists. Otherwise it is COMMAND's, or
87 if that is 0 but a check was off or no checked process ran.
)";
}

static StringRef takeFirst(ArrayRef<StringRef> &Arguments) {
  return std::exchange(Arguments, Arguments.drop_front()).front();
}

Expected<Request> Request::parse(ArrayRef<StringRef> Arguments) {
  if (Arguments.empty() || (Arguments.front() != "run" && Arguments.front() != "show"))
    return createStringError("expected 'run' or 'show'; --help explains them");
  Request R;
  R.Runs = takeFirst(Arguments) == "run";
  StringRef Wait;
  while (!Arguments.empty() && Arguments.front().starts_with("--")) {
    const StringRef Argument = takeFirst(Arguments);
    if (Argument == "--")
      break;
    if (Argument == "--keep-going" || Argument == "--print-suppressions") {
      (Argument == "--keep-going" ? R.KeepsGoing : R.PrintsSuppressions) = true;
      continue;
    }
    auto [Name, Value] = Argument.split('=');
    StringRef *Field = StringSwitch<StringRef *>(Name)
                           .Case("--baseline", &R.Baseline)
                           .Case("--html", &R.Html)
                           .Case("--keep", &R.Keep)
                           .Case("--sarif", &R.Sarif)
                           .Case("--wait", &Wait)
                           .Case("--write-baseline", &R.NewBaseline)
                           .Default(nullptr);
    if (!Field)
      return createStringError("unknown option '" + Argument + "'");
    if (Name == Argument && !Arguments.empty() && Arguments.front() != "--")
      Value = takeFirst(Arguments);
    if (Value.empty())
      return createStringError("'" + Name + "' needs a value");
    *Field = Value;
  }
  if (!Wait.empty() && Wait.getAsInteger(10, R.SecondsToWait))
    return createStringError("'--wait' needs a number of seconds, not '" + Wait + "'");
  if (Arguments.empty())
    return createStringError(R.Runs ? "no command to run" : "no log to show");
  R.KeepsGoing |= !R.Baseline.empty() || !R.NewBaseline.empty();
  R.Operands = Arguments;
  return R;
}
