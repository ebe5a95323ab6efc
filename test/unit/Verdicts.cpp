// The slow path's decision, case by case: an access and what lies around it go in, a verdict comes out.
#include <scc/abi.h>

extern "C" {
#include "check/decide.h"
}

#include <doctest/doctest.h>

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

scc_options allChecks() {
  scc_options Options{};
  Options.detect_jumps = Options.detect_container_overflow = true;
  Options.poison_heap = Options.poison_partial = true;
  Options.report_globals = 1;
  return Options;
}

/// Two 40-byte heap blocks with a gap between them, unless a test says otherwise.
struct Memory {
  /// An object that nests follows the one around it.
  std::vector<scc_object> Objects{object(SCC_HEAP, First, 40), object(SCC_HEAP, Second, 40)};
  uintptr_t Poison = UINTPTR_MAX;
  bool UnknownIsMarked = false;
  bool IsOnOtherStack = false;
  const scc_stray_reference *Reference = nullptr;
  scc_site Site{};
  scc_options Options = allChecks();
  scc_circumstances Circumstances{&Options, false, false, true};
  /// What the last decision has blamed.
  Verdict Report{};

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

  [[nodiscard]] scc_evidence evidenceFor(const scc_access &Access) const {
    const uintptr_t Last = Access.address + Access.size - 1;
    const scc_place End = at(Last);
    scc_evidence Evidence{at(Access.base),
                          at(Access.address),
                          at(Access.base - 1).object,
                          scc_is_in_live_object(&End, Last),
                          IsOnOtherStack,
                          Reference};
    if (Evidence.target.object.kind == SCC_NO_OBJECT)
      Evidence.target.object.marked = UnknownIsMarked;
    return Evidence;
  }

  scc_verdict judge(uintptr_t Base, uintptr_t Address, size_t Size = 4, unsigned Use = SCC_READ) {
    const scc_access Access{&Site, Base, Address, Size, Use};
    const scc_evidence Evidence = evidenceFor(Access);
    Report = {};
    const scc_verdict Decided = scc_decide(&Access, &Evidence, &Report);
    Report.address = Address;
    Report.size = Size;
    return Decided == SCC_WRONG ? scc_reconsider(&Report, &Circumstances) : Decided;
  }

  scc_verdict judgeWithin(const scc_object &Bound, uintptr_t Address, size_t Size = 4,
                          unsigned Use = SCC_READ) {
    const scc_access Access{&Site, Bound.start, Address, Size, Use};
    const scc_evidence Evidence = evidenceFor(Access);
    return scc_decide_within(&Bound, &Access, &Evidence, &Report);
  }

  Verdict errorOf(uintptr_t Base, uintptr_t Address, size_t Size = 4) {
    REQUIRE(judge(Base, Address, Size) == SCC_WRONG);
    return Report;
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
  CHECK(judge(First, First + 36) == SCC_INSIDE_OWN_OBJECT);
  CHECK(judge(First + 39, First) == SCC_INSIDE_OWN_OBJECT);
  for (const uintptr_t Address : {First + 37, First + 40}) {
    errorOf(First, Address);
    CHECK(Report.error == SCC_OVERFLOW);
    CHECK(Report.object.start == First);
    CHECK(Report.neighbour.kind == SCC_NO_OBJECT);
    CHECK_FALSE(Report.jumped);
  }
  CHECK(judge(First, First + 8, SIZE_MAX) == SCC_WRONG);
}

TEST_CASE_FIXTURE(Memory, "a jump into a live neighbour is blamed on the base's object") {
  errorOf(First, Second + 4);
  CHECK(Report.object.start == First);
  CHECK(Report.neighbour.start == Second);
  CHECK(Report.jumped);
  CHECK(errorOf(Second + 4, First).object.start == Second);
}

TEST_CASE_FIXTURE(Memory, "detect_jumps=0 allows a jump, but not a step into the gap") {
  Options.detect_jumps = false;
  CHECK(judge(First, Second) == SCC_SWITCHED_OFF);
  CHECK(judge(First, First + 40) == SCC_WRONG);
}

TEST_CASE_FIXTURE(Memory, "a mark excuses jumps into its object, and nothing else") {
  Objects[1].marked = true;
  CHECK(judge(First, Second) == SCC_TARGET_IS_MARKED);
  CHECK(judge(Second + 4, First) == SCC_WRONG);
  CHECK(errorOf(First, Second + 40).object.start == Second);
}

TEST_CASE_FIXTURE(Memory, "a base in no live object may reach any valid bytes") {
  CHECK(judge(First + 40, First + 36) == SCC_WITHIN_REACH);
  CHECK(judge(Nowhere, Second) == SCC_WITHIN_REACH);
  CHECK(judge(Nowhere, Nowhere + 100) == SCC_WITHIN_REACH);
  CHECK(errorOf(Nowhere, Second + 38).object.start == Second);
}

TEST_CASE_FIXTURE(Memory, "a jump into unknown memory needs that to be marked") {
  CHECK(errorOf(First, Nowhere).jumped);
  UnknownIsMarked = true;
  CHECK(judge(First, Nowhere) == SCC_TARGET_IS_MARKED);
}

TEST_CASE_FIXTURE(Memory, "an object's start may be the end of the unknown memory before it") {
  CHECK(judge(First, First - 4) == SCC_BASE_MAY_BE_NEIGHBOURS);
  CHECK(judge(First + 1, First - 4) == SCC_WRONG);
  CHECK(judge(Second, Second - 4) == SCC_WRONG);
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
  CHECK(judge(First, First + 16) == SCC_INSIDE_OWN_OBJECT);
  errorOf(First, First + 17);
  CHECK(Report.error == SCC_DEAD_USE);
  CHECK(Report.object.kind == SCC_POISONED);
  CHECK(Report.object.start == Poison);
}

TEST_CASE_FIXTURE(Memory, "a vector read may overhang, but must touch, a live object") {
  CHECK(judge(First, First + 32, 16, SCC_VECTOR_READ) == SCC_VECTOR_OVERHANG);
  CHECK(judge(First, First + 32, 16, SCC_READ) == SCC_WRONG);
  CHECK(judge(First, First + 48, 16, SCC_VECTOR_READ) == SCC_WRONG);
}

TEST_CASE_FIXTURE(Memory, "a pooled object ends where its neighbour begins") {
  carve();
  errorOf(First + 8, First + 16);
  CHECK(Report.object.kind == SCC_POOLED);
  CHECK_FALSE(Report.jumped);
  CHECK(errorOf(First + 8, First + 28).jumped);
  // One past the end of an object is also the start of the next.
  CHECK(judge(First + 16, First + 12) == SCC_WITHIN_REACH);
  CHECK(judge(First + 17, First + 12) == SCC_WRONG);
}

TEST_CASE_FIXTURE(Memory, "a pointer to an arena's raw memory reaches all of it") {
  carve();
  CHECK(judge(First, First + 4, 36) == SCC_INSIDE_OWN_OBJECT);
  CHECK(judge(Nowhere, First + 12, 16) == SCC_ACROSS_ARENA);
  CHECK(judge(First, First + 4, 37) == SCC_WRONG);
}

TEST_CASE_FIXTURE(Memory, "a pointer near a neighbour without a gap may have come from there") {
  Objects = {object(SCC_ARGV, First, 64), object(SCC_ARGV, Second, 64)};
  Objects[0].gapless = Objects[1].gapless = true;
  CHECK(judge(Second - SCC_MIN_GAP, Second) == SCC_BASE_MAY_BE_NEIGHBOURS);
  CHECK(judge(Second - SCC_MIN_GAP - 1, Second) == SCC_WRONG);
}

TEST_CASE_FIXTURE(Memory, "a library may cross an arena, and leave an object that has no gap") {
  Site.is_in_library = true;
  carve();
  CHECK(judge(First + 8, First + 8, 20) == SCC_ACROSS_ARENA);
  CHECK(judge(First + 8, First + 8, 40) == SCC_WRONG);
  Objects[1].kind = SCC_MAPPING;
  CHECK(judge(Second, Second, 50) == SCC_LIBRARY_LEFT_OBJECT);
  Poison = Second + 8;
  CHECK(judge(Second, Second, 50) == SCC_WRONG);
}

TEST_CASE_FIXTURE(Memory, "on a stack that cannot be walked, a library must start at the local") {
  Site.is_in_library = IsOnOtherStack = true;
  Objects[0].kind = SCC_STACK;
  CHECK(judge(First + 8, First + 8, 40) == SCC_LOCAL_MAY_BE_GONE);
  CHECK(judge(First, First, 41) == SCC_WRONG);
}

TEST_CASE_FIXTURE(Memory, "a reference that was bound in another object belongs to its own") {
  const scc_stray_reference Stray{Second, Objects[0], Objects[1], 0};
  Reference = &Stray;
  CHECK(errorOf(Second, Second).object.start == First);
  Objects[0].marked = true;
  CHECK(judge(Second, First + 8) == SCC_TARGET_IS_MARKED);
}

TEST_CASE_FIXTURE(Memory, "a process title and a fiber's saved stack run past their objects") {
  Circumstances.is_process_title = true;
  CHECK(judge(First, First, 50) == SCC_PROCESS_TITLE);
  Circumstances = {&Options, false, true, true};
  CHECK(judge(First, First, 50) == SCC_FIBER_SAVES_STACK);
}

TEST_CASE_FIXTURE(Memory, "each option switches off its own errors only") {
  Options.poison_partial = false;
  Objects[0].size = 37;
  CHECK(judge(First, First + 36) == SCC_SWITCHED_OFF);
  CHECK(judge(First, First + 37) == SCC_WRONG);
  Options.poison_heap = false;
  CHECK(judge(First, First + 37) == SCC_SWITCHED_OFF);
  Objects[0].kind = SCC_GLOBAL;
  CHECK(judge(First, First + 37) == SCC_WRONG);
  Options.report_globals = 0;
  CHECK(judge(First, First + 37) == SCC_SWITCHED_OFF);
  Objects[0].kind = SCC_STACK;
  Objects[0].state = SCC_RETURNED;
  CHECK(judge(First, First) == SCC_WRONG);
  Circumstances.wants_use_after_return = false;
  CHECK(judge(First, First) == SCC_SWITCHED_OFF);
}

TEST_CASE_FIXTURE(Memory, "a member is left only for another object that is marked") {
  const scc_object Member = object(SCC_FIELD, First + 8, 8);
  CHECK(judgeWithin(Member, First + 12) == SCC_INSIDE_OWN_OBJECT);
  CHECK(judgeWithin(Member, First, 16, SCC_VECTOR_READ) == SCC_VECTOR_OVERHANG);
  CHECK(judgeWithin(Member, Second) == SCC_WRONG);
  Objects[0].marked = Objects[1].marked = true;
  CHECK(judgeWithin(Member, Second) == SCC_TARGET_IS_MARKED);
  CHECK(judgeWithin(Member, First + 13) == SCC_WRONG);
  CHECK(Report.object.kind == SCC_FIELD);
}
