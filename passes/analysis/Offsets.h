// Bounds the offset of an address from its base, from the arithmetic alone.
//
// LLVM's analyses trust `nuw` and `inbounds`, which only hold in a program without errors:
// `buf[len - 1]` with `len == 0` is just what we are after. This trusts no flag.
#ifndef SCC_PASSES_OFFSETS_H
#define SCC_PASSES_OFFSETS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

#include <cstdint>
#include <optional>

namespace llvm {
class DataLayout;
class Value;
} // namespace llvm

namespace scc {

/// Not negative, and too small to wrap, but otherwise unbounded. A counter that rises by modest
/// steps is: the program would have to run for days to wrap it.
inline constexpr uint64_t Rising = uint64_t{1} << 61;
/// May be anything.
inline constexpr uint64_t Unbounded = UINT64_MAX;

/// The largest value that \p Integer can have, taken as unsigned; or Rising; or Unbounded.
uint64_t largestValue(const llvm::Value *Integer);

/// An address in the shape that an instruction can work out for itself.
struct IndexedAddress {
  llvm::Value *Pointer, *Index;
  int64_t Scale;
};
std::optional<IndexedAddress> asIndexedAddress(llvm::Value *Address);

/// An address that is `Index * Scale + Offset` bytes from its base.
struct Subscript {
  llvm::Value *Index;
  int64_t Scale, Offset;
};
std::optional<Subscript> asSubscript(llvm::Value *Address, const llvm::Value *Base);

class OffsetBounds {
public:
  explicit OffsetBounds(const llvm::DataLayout &Layout) : Layout(Layout) {}

  /// The largest offset of \p Address from \p Base; or Rising; or Unbounded if it may be negative.
  uint64_t largestOffset(llvm::Value *Address, const llvm::Value *Base);

  /// Whether the \p Reach bytes from \p Anchor on are sure to be among the \p Size from \p Base on.
  bool staysWithin(llvm::Value *Anchor, uint64_t Reach, const llvm::Value *Base, uint64_t Size);

  /// Strips constant offsets from \p Address, down to \p Base at most, and adds them to \p Offset.
  llvm::Value *anchorOf(llvm::Value *Address, const llvm::Value *Base, int64_t &Offset) const;

private:
  uint64_t search(llvm::Value *Address, const llvm::Value *Base);

  const llvm::DataLayout &Layout;
  llvm::DenseMap<std::pair<const llvm::Value *, const llvm::Value *>, uint64_t> Known;
  llvm::SmallDenseSet<std::pair<const llvm::Value *, const llvm::Value *>, 8> Visited;
};

} // namespace scc

#endif
