// scc-explain: turns a plain report into a rich one. A checked program runs it as a filter over its
// records, and anyone can run it on a log that was written without it.
#include "PlainLog.h"
#include "Rewriter.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace scc;

int main(int Argc, char **Argv) {
  cl::OptionCategory Ours("scc-explain options");
  cl::opt<std::string> Input(cl::Positional, cl::desc("[LOG]"), cl::init("-"), cl::cat(Ours));
  cl::opt<bool> Full("full-stacks", cl::desc("Fold no frames, and cut no names short"),
                     cl::cat(Ours));
  cl::opt<bool> Records("records", cl::desc("Read and write the runtime's records"), cl::Hidden);
  cl::opt<int> Stack("stack-fd", cl::desc("File with the stack at its addresses"), cl::init(-1),
                     cl::Hidden);
  cl::HideUnrelatedOptions(Ours);
  cl::ParseCommandLineOptions(Argc, Argv, "Adds functions, lines and source to a plain report\n");

  const auto Report = MemoryBuffer::getFileOrSTDIN(Input);
  if (!Report) {
    errs() << "scc-explain: error: cannot read '" << Input << "': " << Report.getError().message()
           << '\n';
    return 1;
  }
  const auto Write = [&](const Record &R) {
    if (Records)
      outs() << R;
    else if (R.tag() == "line")
      outs() << wordsOf(R) << '\n';
  };
  explain::Rewriter Rewriter(Write, Stack, Full);
  if (Records) {
    for (line_iterator Line(**Report); !Line.is_at_end(); ++Line)
      Rewriter.take(Record::parse(*Line));
  } else {
    explain::readPlainLog((*Report)->getBuffer(), [&](const Record &R) { Rewriter.take(R); });
  }
  Rewriter.finish();
  Write({"explained"});
  return 0;
}
