// What each allocator function does, and which of its arguments are the pool, the pointer and the
// size. The table holds the standard functions, and those that a project describes in a file with
// lines such as `allocate arena_alloc pool=1 size=2`. docs/allocators.md gives the format.
#ifndef SCC_PASSES_ALLOCATORS_H
#define SCC_PASSES_ALLOCATORS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/GlobPattern.h"

#include <deque>

namespace llvm {
class Function;
} // namespace llvm

namespace scc {

struct Allocator {
  enum class Role : std::uint8_t {
    Allocate,
    Duplicate,
    Reallocate,
    Release,
    ReleaseFrom,
    Create,
    Reset,
    UsableSize,
    Helper,
    Opaque,
    Resize
  };

  /// Where a value comes from: an argument, counted from 1, the result, or a global variable.
  struct Source {
    enum : std::int8_t { Missing = 0, Result = -1, Global = -2 };
    int Position = Missing;
    /// The value is stored this many bytes beyond where the argument points.
    std::optional<unsigned> StoredAt = std::nullopt;
    std::string GlobalName = {};
    explicit operator bool() const { return Position != Missing; }
  };

  /// Which results say that the call has done its work.
  enum class Outcome : std::uint8_t { Any, Zero, NonZero };

  Role Does;
  std::string Name;
  std::optional<llvm::GlobPattern> Pattern = std::nullopt;
  /// The size is the product of these values and this number.
  llvm::SmallVector<Source, 2> SizeTerms = {};
  uint64_t SizeFactor = 1;
  Source Pool = {}, Pointer = {}, Parent = {};
  Outcome Success = Outcome::Any;
  /// What reports call the pool.
  std::string PoolName = {};
  /// `FILE:LINE`, or empty for a standard allocator.
  std::string Origin = {};

  bool isStandard() const { return Origin.empty(); }
  /// Whether the function works on the pool's raw memory, and so must not be checked.
  bool isPartOfAllocator() const { return !isStandard() && Does <= Role::Helper; }
};

class AllocatorTable {
public:
  void addStandardAllocators();
  llvm::Error addFile(llvm::StringRef Path);

  const std::deque<Allocator> &all() const { return Descriptions; }

  /// The descriptions that name \p F by its symbol or by its C++ name, without parameters.
  llvm::SmallVector<const Allocator *, 2> descriptionsOf(const llvm::Function &F) const;

private:
  std::deque<Allocator> Descriptions;
};

} // namespace scc

#endif
