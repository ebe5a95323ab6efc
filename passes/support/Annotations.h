// What the front-end plugin tells the passes. It travels as `annotate` attributes, the one channel
// from the AST to the IR that covers lambdas, globals and members and survives -save-temps.
#ifndef SCC_PASSES_ANNOTATIONS_H
#define SCC_PASSES_ANNOTATIONS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

namespace scc::annotation {

/// On a function or global with no_sanitize("address").
inline constexpr llvm::StringLiteral Exempt = "scc.exempt";

/// On a function with no_sanitize("memory").
inline constexpr llvm::StringLiteral MayUseUnwritten = "scc.may-use-unwritten";

/// On every function and global when there is an ignore list, since an annotation records its
/// source file. The name of a global's class follows.
inline constexpr llvm::StringLiteral Origin = "scc.origin:";

/// On a C function that no system header declares, and that so only shares a name with libc's.
inline constexpr llvm::StringLiteral Namesake = "scc.own";

/// On a C++ global that its file's initialiser constructs at run time.
inline constexpr llvm::StringLiteral Constructed = "scc.constructed";

/// On an array member of a struct. A Member follows.
inline constexpr llvm::StringLiteral Field = "scc.field:";

/// On a function of a standard container's that gives an element or an iterator. An Accessor follows.
inline constexpr llvm::StringLiteral Element = "scc.element:";

/// No annotation, but the start of a function's name. See frontend/Padding.h.
inline constexpr llvm::StringLiteral Padded = "__scc_padded_";

/// Cuts \p Text at its next colon, and returns what came before.
inline llvm::StringRef takePart(llvm::StringRef &Text) {
  const auto [Part, Rest] = Text.split(':');
  Text = Rest;
  return Part;
}

inline uint64_t toNumber(llvm::StringRef Digits) {
  uint64_t Number = 0;
  return Digits.getAsInteger(10, Number) ? 0 : Number;
}

/// Written as `8:16:1:24,40:account.name`.
struct Member {
  enum Trait : uint8_t {
    /// Without -fscc-fields too, a subscript of it has to stay in it.
    BoundsSubscripts = 1,
    /// It ends its struct, and a block may be longer than its struct.
    MayBeFlexible = 2,
    /// It has several elements, so it is not just there to name what follows it.
    IsRoomy = 4,
    /// Its struct is all text, as an archive's header is. Those are written with a spill of a terminator.
    IsInTextRecord = 8,
  };

  uint64_t Size = 0;
  uint64_t Offset = 0;
  uint64_t Traits = 0;
  /// How far from its start each of the arrays ends that follow it at once and have its element type.
  llvm::SmallVector<uint64_t, 2> RunEnds;
  std::string Name;

  std::string spell() const {
    return (llvm::Twine(Size) + ":" + llvm::Twine(Offset) + ":" + llvm::Twine(Traits) + ":" +
            llvm::join(llvm::map_range(RunEnds, [](uint64_t End) { return llvm::utostr(End); }),
                       ",") +
            ":" + Name)
        .str();
  }

  static Member parse(llvm::StringRef Text) {
    Member Read;
    for (uint64_t *Each : {&Read.Size, &Read.Offset, &Read.Traits})
      *Each = toNumber(takePart(Text));
    if (const llvm::StringRef Ends = takePart(Text); !Ends.empty())
      for (const llvm::StringRef End : llvm::split(Ends, ','))
        Read.RunEnds.push_back(toNumber(End));
    Read.Name = Text;
    return Read;
  }
};

/// Written as `0:1:4:p8 p0 - 4 /:p0:std::vector<int>`.
struct Accessor {
  enum Result : uint8_t { Indexed, First, Last, Begin, End, Data };
  enum Trait : uint8_t {
    CanGrow = 1,
    HasTerminator = 2,
    /// An element is a bit, so it has no address, and to ask for it is to use it.
    IsPacked = 4,
    /// A std::array, which -fscc-fields takes for a built-in one.
    IsArray = 8,
    HoldsClasses = 16,
    /// With a bad index the method itself may crash.
    ReadsOnTheWay = 32,
  };

  uint64_t Gives = Indexed;
  uint64_t Traits = 0;
  uint64_t ElementSize = 0;
  /// Formulas for size() and data(), with each operator after its operands. Beside numbers, `+ - * /` and
  /// the choice `?`, they have `this` and its members: `p8` is the pointer at byte 8, and `i64.7` the seven
  /// bits from bit 64 on. A formula is empty if there is none.
  std::string Count, Start;
  std::string Type;

  std::string spell() const {
    return (llvm::Twine(Gives) + ":" + llvm::Twine(Traits) + ":" + llvm::Twine(ElementSize) + ":" +
            Count + ":" + Start + ":" + Type)
        .str();
  }

  static Accessor parse(llvm::StringRef Text) {
    Accessor Read;
    for (uint64_t *Each : {&Read.Gives, &Read.Traits, &Read.ElementSize})
      *Each = toNumber(takePart(Text));
    Read.Count = takePart(Text);
    Read.Start = takePart(Text);
    Read.Type = Text;
    return Read;
  }
};

/// The attribute in which apply-exemptions leaves an Accessor.
inline constexpr llvm::StringLiteral AccessorAttribute = "scc-accessor";

} // namespace scc::annotation

#endif
