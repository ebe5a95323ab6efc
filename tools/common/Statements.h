// Recognises a place in a source file by what is written there, so that it stays the same when lines
// move, the file is reformatted, or the optimiser blames another column of the statement.
#ifndef SCC_COMMON_STATEMENTS_H
#define SCC_COMMON_STATEMENTS_H

#include "llvm/ADT/StringMap.h"

#include <vector>

namespace scc {

struct Statement {
  enum Trait : uint8_t {
    Copies = 1,       // it calls memcpy, strcpy or the like, to write through a parameter
    UsesOwnState = 2, // it uses a member, and its function has one parameter at most
    // These describe the function around it.
    InShortFunction = 4,
    ReturnsPointer = 8,
    HasParameters = 16,
  };

  /// Of its tokens. 0 if the statement is not known.
  uint32_t Hash = 0;
  uint8_t Traits = 0;

  [[nodiscard]] bool has(unsigned Wanted) const { return (Traits & Wanted) == Wanted; }
  /// Whether its function may only do what it is told, so that each object given to it is another bug.
  [[nodiscard]] bool isInHelper(llvm::StringRef Function) const;
};

/// A source file, cut into statements by its punctuation alone. The head of an `if` or a loop is one.
class Statements {
public:
  explicit Statements(llvm::StringRef Text);

  [[nodiscard]] Statement at(unsigned Line, unsigned Column) const;

  struct Entry {
    /// The line and column of its last character.
    std::pair<unsigned, unsigned> End;
    Statement Facts;
  };

private:
  std::vector<Entry> All;
};

/// Reads each file once.
class SourceFiles {
public:
  Statement statementAt(llvm::StringRef Path, unsigned Line, unsigned Column);

private:
  llvm::StringMap<Statements> Files;
};

} // namespace scc

#endif
