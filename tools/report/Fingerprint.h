// What makes two reports the same bug. Nothing in it depends on lines, folders or the optimiser:
//
//   heap-buffer-overflow util.c put_bytes parse_name 5e0c31a7/9d04b2f1
//
// That is the kind, the file and function of the faulty statement, where the object came from, and
// hashes of that statement and of the one that made the object.
#ifndef SCC_REPORT_FINGERPRINT_H
#define SCC_REPORT_FINGERPRINT_H

#include "Report.h"

namespace scc::report {

/// The frames that a report is held against.
struct Blame {
  /// In the report's stack. Null only if that is empty.
  const Location *Site = nullptr;
  /// What made the object, past the functions that only wrap an allocator. May be null.
  const Location *Origin = nullptr;
  /// Whether another origin makes it another bug.
  bool IsHelper = false;
};

Blame blameOf(const Report &R);

struct Fingerprint {
  /// None has a space, and "-" is for nothing.
  std::string Kind, File, Function, Origin;
  /// 0 if the source was not there, or the optimiser has lost the line.
  uint32_t Statement = 0, OriginStatement = 0;

  static Fingerprint of(const Report &R, const Blame &B);
  static std::optional<Fingerprint> parse(llvm::StringRef Line);

  [[nodiscard]] std::string line() const;
  /// 16 hexadecimal digits.
  [[nodiscard]] std::string digest() const;
  /// All that two must share to match.
  [[nodiscard]] std::string site() const { return Kind + " " + File + " " + Function; }
  /// Equal, but for what one of them does not know.
  [[nodiscard]] bool matches(const Fingerprint &Other) const;
};

/// `ns::Table::find` of `int *ns::Table<char>::find<int>(int) const`, so that all instances agree.
std::string plainNameOf(llvm::StringRef Function);

} // namespace scc::report

#endif
