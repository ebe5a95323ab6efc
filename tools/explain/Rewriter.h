// Rewrites a report line by line. A frame such as `#0 0x55d1c2  (/bin/app+0x11c2)` gains its function,
// line and arguments. A line that starts with `@@` is a note from the runtime, which asks for the
// source line or a picture, or gives a frame's registers. Anything else passes through unchanged.
#ifndef SCC_EXPLAIN_REWRITER_H
#define SCC_EXPLAIN_REWRITER_H

#include "Arguments.h"
#include "Folding.h"
#include "Style.h"

#include "llvm/DebugInfo/Symbolize/Symbolize.h"

namespace scc::explain {

class Rewriter {
public:
  Rewriter(llvm::raw_ostream &Out, bool WritesNotes, int StackFile, bool FullStacks)
      : Out(Out), WritesNotes(WritesNotes), Symbolizer(keepingMangledNames()),
        Arguments(StackFile) {
    Look.FullStacks = FullStacks;
  }

  void take(llvm::StringRef Line);
  void finish();

private:
  struct Frame {
    std::string Address, Module;
    uint64_t Offset;
    /// As in ` (BuildId: 1f0c)`, or empty.
    std::string BuildId;
  };

  static llvm::symbolize::LLVMSymbolizer::Options keepingMangledNames();
  llvm::SmallVector<llvm::DILineInfo> lookUp(const Frame &F);
  void flushFrame(const std::optional<Registers> &Known);
  void printStack();
  void endStack();
  void takeNote(llvm::StringRef Note);
  void printSource();
  void printStackUsage(llvm::StringRef Line);
  void printSummary(llvm::StringRef Line);

  llvm::raw_ostream &Out;
  bool WritesNotes;
  llvm::symbolize::LLVMSymbolizer Symbolizer;
  ArgumentReader Arguments;
  Style Look;

  /// Waits for the note of its registers.
  std::optional<Frame> Pending;
  unsigned NextNumber = 0;
  /// The current stack, which is printed when it ends, and the notes on all of its frames.
  std::vector<StackEntry> Stack;
  std::string Notes;
  /// The first functions of the current stack, by which a fuzzer tells one crash from another.
  llvm::SmallVector<std::string> Token;
  /// The innermost frame of the current stack that has a line of the program's, or else the first.
  std::optional<llvm::DILineInfo> Culprit;
  std::optional<llvm::DILineInfo> ReportedAt;
};

} // namespace scc::explain

#endif
