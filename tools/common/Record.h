// What the runtime, scc-explain and scc-report send each other. A record is one line: a tag, and then its
// fields, each after a tab. docs/design.md lists the tags.
#ifndef SCC_COMMON_RECORD_H
#define SCC_COMMON_RECORD_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/raw_ostream.h"

namespace scc {

class Record {
public:
  /// The tag, and then the fields.
  Record(std::initializer_list<llvm::StringRef> Parts) : Parts(Parts.begin(), Parts.end()) {}
  static Record parse(llvm::StringRef Line);

  [[nodiscard]] llvm::StringRef tag() const { return (*this)[0]; }
  /// The first field is 1, and a missing one is empty.
  llvm::StringRef operator[](size_t Field) const {
    return Field < Parts.size() ? llvm::StringRef(Parts[Field]) : llvm::StringRef();
  }
  /// 0 if the field is no number.
  [[nodiscard]] uint64_t number(size_t Field) const;
  [[nodiscard]] size_t lastField() const { return Parts.size() - 1; }

  /// With its newline.
  friend llvm::raw_ostream &operator<<(llvm::raw_ostream &Out, const Record &R);

private:
  llvm::SmallVector<std::string, 5> Parts;
};

llvm::raw_ostream &operator<<(llvm::raw_ostream &Out, const Record &R);

/// The words of a `line` record, as the runtime shows them.
std::string wordsOf(const Record &Line);
/// A `frame` record, as the runtime shows one that has no name.
std::string plainFrame(const Record &Frame, unsigned Number);
/// `(MODULE+0xOFFSET)`
std::string inModule(llvm::StringRef Module, uint64_t Offset);

} // namespace scc

#endif
