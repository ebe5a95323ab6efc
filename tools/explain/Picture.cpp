//     [==== object: 40 bytes ====]....[--- neighbour: 16 bytes ---]
//                                             ^^ offset 68
#include "Picture.h"

#include "llvm/Support/FormatVariadic.h"

#include <algorithm>

using namespace llvm;
using namespace scc::explain;

constexpr size_t BoxWidth = 30;
constexpr size_t GapWidth = 6;

static std::string box(StringRef Role, uint64_t Size, char Filler) {
  const std::string Label = formatv(" {0}: {1} byte{2} ", Role, Size, Size == 1 ? "" : "s");
  const size_t Room = BoxWidth - 2 - std::min(Label.size(), BoxWidth - 2);
  return "[" + std::string(Room / 2, Filler) + Label + std::string(Room - Room / 2, Filler) + "]";
}

/// The column of \p Address, within a box that starts at \p Left.
static size_t columnIn(Extent Box, uint64_t Address, size_t Left) {
  const double Fraction = static_cast<double>(Address - Box.Start) / static_cast<double>(Box.Size);
  return Left + 1 + static_cast<size_t>(Fraction * (BoxWidth - 2));
}

void scc::explain::drawPicture(raw_ostream &Out, Extent Access, Extent Object,
                               std::optional<Extent> Neighbour) {
  const auto Offset = static_cast<int64_t>(Access.Start - Object.Start);
  const std::string Gap(GapWidth, '.');
  const std::string ObjectBox = box("object", Object.Size, '=');
  const std::string Other = Neighbour ? box("neighbour", Neighbour->Size, '-') : "";
  const std::string Before = Offset < 0 ? Other + Gap : "";

  size_t First = 0;
  size_t Width = Access.Size > 1 ? 2 : 1;
  if (Neighbour) {
    First = columnIn(*Neighbour, Access.Start, Offset < 0 ? 0 : ObjectBox.size() + GapWidth);
  } else if (Offset < 0) {
    First = Access.Start + Access.Size >= Object.Start ? GapWidth - 1 : 0;
  } else if (static_cast<uint64_t>(Offset) >= Object.Size) {
    First = ObjectBox.size() + (static_cast<uint64_t>(Offset) == Object.Size ? 0 : GapWidth / 2);
  } else {
    First = columnIn(Object, Access.Start, 0);
    if (Access.Size > Object.Size - Offset)
      Width = ObjectBox.size() + 1 - First;
  }
  Out.indent(4) << Before << ObjectBox << (Offset < 0 ? "" : Gap + Other) << '\n';
  Out.indent(4 + First) << std::string(Width, '^') << " offset " << Offset << '\n';
}
