// How frames are written, as the program's options say. The runtime sends each such option in a `style`
// record before the report.
#ifndef SCC_EXPLAIN_STYLE_H
#define SCC_EXPLAIN_STYLE_H

#include "llvm/DebugInfo/DIContext.h"

namespace scc::explain {

/// One line of a stack. A real frame makes several if functions were inlined into it.
struct ShownFrame {
  unsigned Number;
  llvm::StringRef Address, Module;
  uint64_t Offset;
  const llvm::DILineInfo &Source;
};

bool hasFile(const llvm::DILineInfo &Info);
bool hasFunction(const llvm::DILineInfo &Info);

struct Style {
  std::string StripPrefix;
  /// ASan's stack_trace_format, or empty for ours.
  std::string Format;
  unsigned TokenLength = 0;
  bool Demangles = true;
  bool ShowsInlined = true;
  bool LikeVisualStudio = false;
  bool FullStacks = false;

  void set(llvm::StringRef Option, llvm::StringRef Value);

  /// Whether frames may be folded and names cut. A format is likely to be for a program to read.
  bool abridges() const { return !FullStacks && Format.empty(); }

  /// The function's name, less its templates' arguments and its end if it is very long.
  std::string shownFunction(const llvm::DILineInfo &Info) const;
  std::string function(const llvm::DILineInfo &Info) const;
  /// `FILE:LINE:COLUMN`
  std::string position(const llvm::DILineInfo &Info) const;
  std::string frame(const ShownFrame &F) const;

private:
  std::string path(llvm::StringRef Path) const;
  std::string field(char Letter, const ShownFrame &F) const;
};

} // namespace scc::explain

#endif
