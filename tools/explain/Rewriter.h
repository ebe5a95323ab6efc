// Rewrites a report record by record. A `frame` becomes a `place` for each function there, and lines
// with its name, position and arguments. Other records ask for the source line or a picture. What is not
// for us passes through unchanged.
#ifndef SCC_EXPLAIN_REWRITER_H
#define SCC_EXPLAIN_REWRITER_H

#include "Arguments.h"
#include "Folding.h"
#include "Record.h"
#include "Statements.h"
#include "Style.h"

#include "llvm/DebugInfo/Symbolize/Symbolize.h"

namespace scc::explain {

class Rewriter {
public:
  Rewriter(llvm::function_ref<void(const Record &)> Write, int StackFile, bool FullStacks)
      : Write(Write), Symbolizer(keepingMangledNames()), Arguments(StackFile) {
    Look.FullStacks = FullStacks;
  }

  void take(const Record &R);
  void finish();

private:
  static llvm::symbolize::LLVMSymbolizer::Options keepingMangledNames();
  llvm::SmallVector<llvm::DILineInfo> lookUp(llvm::StringRef Module, uint64_t Offset);
  void writeLines(llvm::StringRef Role, llvm::StringRef Text);
  void writePlace(const Record &Frame, const llvm::DILineInfo &Info);
  void flushFrame();
  void endStack();
  void printSource();
  void printPicture(const Record &R);
  void printStackUsage(const Record &Line);
  void printSummary(const Record &Line);

  llvm::function_ref<void(const Record &)> Write;
  llvm::symbolize::LLVMSymbolizer Symbolizer;
  ArgumentReader Arguments;
  Style Look;

  SourceFiles Sources;
  /// Whether places get their statements, which only scc-report needs.
  bool ReadsStatements = false;

  /// A frame, which waits for its registers.
  std::optional<Record> Pending;
  llvm::SmallVector<uint64_t> PendingRegisters;
  unsigned NextNumber = 0;
  /// In the faulty frame, before the first function there that has a statement.
  bool IsAtSite = false;
  /// The current stack, which is printed when it ends.
  std::vector<StackEntry> Stack;
  /// The first functions of the current stack, by which a fuzzer tells one crash from another.
  llvm::SmallVector<std::string> Token;
  /// The innermost frame of the current stack that has a line of the program's, or else the first.
  std::optional<llvm::DILineInfo> Culprit;
  std::optional<llvm::DILineInfo> ReportedAt;
};

} // namespace scc::explain

#endif
