// Finds the parameters that lead into a local or a global at every call, and how many bytes are left there.
//
//   static void step(struct state *s) { s->count++; }      needs no check
//   void run(void) { struct state s; step(&s); }
#ifndef SCC_PASSES_PARAMETERROOMS_H
#define SCC_PASSES_PARAMETERROOMS_H

#include "llvm/ADT/MapVector.h"

namespace llvm {
class Module;
class Value;
} // namespace llvm

namespace scc {

class ParameterRooms {
public:
  explicit ParameterRooms(llvm::Module &M);

  /// How many bytes from \p Base on are sure to be live until its function returns. 0 if none are.
  [[nodiscard]] uint64_t of(const llvm::Value *Base) const { return Rooms.lookup(Base); }

private:
  llvm::MapVector<const llvm::Value *, uint64_t> Rooms;
};

} // namespace scc

#endif
