// The slow path's decision, case by case: an access and what lies around it go in, a verdict comes out.
#include <scc/abi.h>

extern "C" {
#include "check/decide.h"
}

#include <doctest/doctest.h>

#include <optional>
#include <vector>

namespace {

using Verdict = struct scc_report;

constexpr uintptr_t First = 0x1000, Second = 0x1040, Nowhere = 0x9000;

scc_object object(scc_kind Kind, uintptr_t Start, size_t Size) {
  scc_object Made{};
  Made.start = Start;
  Made.size = Size;
  Made.kind = Kind;
  Made.gapless = Kind == SCC_POOLED;
  return Made;
}

/// Two 40-byte heap blocks with a gap between them, unless a test says otherwise.
struct Memory {
  /// An object that nests follows the one around it.
  std::vector<scc_object> Objects{object(SCC_HEAP, First, 40), object(SCC_HEAP, Second, 40)};
  uintptr_t Poison = UINTPTR_MAX;
  bool UnknownIsMarked = false;
  bool DetectJumps = true;

  [[nodiscard]] scc_place at(uintptr_t Address) const {
    scc_place Place{{}, {}, Poison < Address ? Address : Poison};
    for (const scc_object &Object : Objects) {
      if (Address - Object.start >= (Object.gapless ? Object.size : scc_padded_size(Object.size)))
        continue;
      if (Place.outer.kind == SCC_NO_OBJECT)
        Place.outer = Object;
      Place.object = Object;
    }
    return Place;
  }

  [[nodiscard]] std::optional<Verdict> judge(uintptr_t Base, uintptr_t Address, size_t Size = 4,
                                             unsigned Use = SCC_READ) const {
    const scc_access Access{nullptr, Base, Address, Size, Use};
    const uintptr_t Last = Address + Size - 1;
    const scc_place End = at(Last);
    const scc_evidence Evidence{
        at(Base),        at(Address), at(Base - 1).object, scc_is_in_live_object(&End, Last),
        UnknownIsMarked, DetectJumps};
    Verdict Report{};
    return scc_find_error(&Access, &Evidence, &Report) ? std::optional(Report) : std::nullopt;
  }

  [[nodiscard]] Verdict errorOf(uintptr_t Base, uintptr_t Address, size_t Size = 4) const {
    const std::optional<Verdict> Report = judge(Base, Address, Size);
    REQUIRE(Report);
    return Report.value_or(Verdict{});
  }

  /// Makes the first block an arena of three 8-byte objects.
  void carve() {
    Objects[0].nests = true;
    for (const uintptr_t Offset : {8, 16, 24})
      Objects.push_back(object(SCC_POOLED, First + Offset, 8));
  }
};

} // namespace

TEST_CASE_FIXTURE(Memory, "an access may use its base's object to the last byte, and no further") {
  CHECK_FALSE(judge(First, First + 36));
  CHECK_FALSE(judge(First + 39, First));
  for (const uintptr_t Address : {First + 37, First + 40}) {
    const Verdict Report = errorOf(First, Address);
    CHECK(Report.error == SCC_OVERFLOW);
    CHECK(Report.object.start == First);
    CHECK(Report.neighbour.kind == SCC_NO_OBJECT);
    CHECK_FALSE(Report.jumped);
  }
  CHECK(judge(First, First + 8, SIZE_MAX));
}

TEST_CASE_FIXTURE(Memory, "a jump into a live neighbour is blamed on the base's object") {
  const Verdict Report = errorOf(First, Second + 4);
  CHECK(Report.object.start == First);
  CHECK(Report.neighbour.start == Second);
  CHECK(Report.jumped);
  CHECK(errorOf(Second + 4, First).object.start == Second);
}

TEST_CASE_FIXTURE(Memory, "detect_jumps=0 allows a jump, but not a step into the gap") {
  DetectJumps = false;
  CHECK_FALSE(judge(First, Second));
  CHECK(judge(First, First + 40));
}

TEST_CASE_FIXTURE(Memory, "a mark excuses jumps into its object, and nothing else") {
  Objects[1].marked = true;
  CHECK_FALSE(judge(First, Second));
  CHECK(judge(Second + 4, First));
  CHECK(errorOf(First, Second + 40).object.start == Second);
}

TEST_CASE_FIXTURE(Memory, "a base in no live object may reach any valid bytes") {
  CHECK_FALSE(judge(First + 40, First + 36));
  CHECK_FALSE(judge(Nowhere, Second));
  CHECK_FALSE(judge(Nowhere, Nowhere + 100));
  CHECK(errorOf(Nowhere, Second + 38).object.start == Second);
}

TEST_CASE_FIXTURE(Memory, "a jump into unknown memory needs that to be marked") {
  CHECK(errorOf(First, Nowhere).jumped);
  UnknownIsMarked = true;
  CHECK_FALSE(judge(First, Nowhere));
}

TEST_CASE_FIXTURE(Memory, "an object's start may be the end of the unknown memory before it") {
  CHECK_FALSE(judge(First, First - 4));
  CHECK(judge(First + 1, First - 4));
  CHECK(judge(Second, Second - 4));
}

TEST_CASE_FIXTURE(Memory, "a dead object is a dead use, unless the pointer came from a live one") {
  Objects[1].state = SCC_FREED;
  CHECK(errorOf(Second, Second + 4).error == SCC_DEAD_USE);
  CHECK(errorOf(Second, Second + 40).error == SCC_OVERFLOW);
  CHECK(errorOf(First, Second).error == SCC_OVERFLOW);
  Objects[1].state = SCC_VACANT;
  CHECK(errorOf(Second, Second).error == SCC_OVERFLOW);
}

TEST_CASE_FIXTURE(Memory, "poison ends the bytes that may be used") {
  Poison = First + 20;
  CHECK_FALSE(judge(First, First + 16));
  const Verdict Report = errorOf(First, First + 17);
  CHECK(Report.error == SCC_DEAD_USE);
  CHECK(Report.object.kind == SCC_POISONED);
  CHECK(Report.object.start == Poison);
}

TEST_CASE_FIXTURE(Memory, "a vector read may overhang, but must touch, a live object") {
  CHECK_FALSE(judge(First, First + 32, 16, SCC_VECTOR_READ));
  CHECK(judge(First, First + 32, 16, SCC_READ));
  CHECK(judge(First, First + 48, 16, SCC_VECTOR_READ));
}

TEST_CASE_FIXTURE(Memory, "a pooled object ends where its neighbour begins") {
  carve();
  const Verdict Report = errorOf(First + 8, First + 16);
  CHECK(Report.object.kind == SCC_POOLED);
  CHECK_FALSE(Report.jumped);
  CHECK(errorOf(First + 8, First + 28).jumped);
  // One past the end of an object is also the start of the next.
  CHECK_FALSE(judge(First + 16, First + 12));
  CHECK(judge(First + 17, First + 12));
}

TEST_CASE_FIXTURE(Memory, "a pointer to an arena's raw memory reaches all of it") {
  carve();
  CHECK_FALSE(judge(First, First + 4, 36));
  CHECK_FALSE(judge(Nowhere, First + 12, 16));
  CHECK(judge(First, First + 4, 37));
}

TEST_CASE_FIXTURE(Memory, "a pointer near a neighbour without a gap may have come from there") {
  Objects = {object(SCC_ARGV, First, 64), object(SCC_ARGV, Second, 64)};
  Objects[0].gapless = Objects[1].gapless = true;
  CHECK_FALSE(judge(Second - SCC_MIN_GAP, Second));
  CHECK(judge(Second - SCC_MIN_GAP - 1, Second));
}
