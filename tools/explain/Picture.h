// Draws the object, the access and the neighbour that it hit. It is not to scale.
//
//   [===== object: 40 bytes =====]......[--- neighbour: 40 bytes ----]
//                                                ^^ offset 76
#ifndef SCC_EXPLAIN_PICTURE_H
#define SCC_EXPLAIN_PICTURE_H

#include "llvm/Support/raw_ostream.h"

#include <optional>

namespace scc::explain {

struct Extent {
  uint64_t Start, Size;
};

void drawPicture(llvm::raw_ostream &Out, Extent Access, Extent Object,
                 std::optional<Extent> Neighbour);

} // namespace scc::explain

#endif
