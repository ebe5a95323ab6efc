#include "heap/size_classes.h"

#include <doctest/doctest.h>

static size_t slotFor(size_t Size) { return scc_slot_size(scc_size_class(scc_padded_size(Size))); }

TEST_CASE("a block gets the slot that the header's examples promise") {
  CHECK(slotFor(0) == 32);
  CHECK(slotFor(10) == 32);
  CHECK(slotFor(17) == 64);
  CHECK(slotFor(1000) == 1280 + 64);
  CHECK(scc_fits_slot(size_t{254} << 10));
  CHECK(!scc_fits_slot((size_t{254} << 10) + 1));
  CHECK(!scc_fits_slot(SIZE_MAX));
}

TEST_CASE("slots grow within each series, and start on a granule") {
  for (unsigned Class = 0; Class < SCC_SIZE_CLASSES; ++Class) {
    CAPTURE(Class);
    CHECK(scc_slot_alignment(Class) % SCC_GRANULE == 0);
    CHECK(scc_slot_size(Class) % scc_slot_alignment(Class) == 0);
    if (Class != 0 && Class != SCC_FIRST_ALIGNED_CLASS)
      CHECK(scc_slot_size(Class - 1) < scc_slot_size(Class));
  }
  CHECK(scc_slot_size(SCC_SIZE_CLASSES - 1) == SCC_LARGEST_SLOT);
}

TEST_CASE("every small block fits its slot with its gap, and wastes at most a quarter more") {
  for (size_t Size = 0; scc_fits_slot(Size); ++Size) {
    const size_t Padded = scc_padded_size(Size), Slot = slotFor(Size);
    if (scc_size_class(Padded) >= SCC_FIRST_ALIGNED_CLASS || Slot < Padded ||
        Slot > Padded + (Padded / 4) + SCC_STAGGER || Slot - Size > SCC_MOST_SLACK)
      FAIL("a block of ", Size, " bytes gets a slot of ", Slot);
  }
}

TEST_CASE("an aligned block gets an aligned slot, or none") {
  for (size_t Alignment = 1; Alignment != 0; Alignment *= 2) {
    for (size_t Size = 0; scc_fits_slot(Size); Size += 1 + (Size / 64)) {
      const unsigned Class = scc_aligned_size_class(Size, Alignment);
      const bool Suits = Class == SCC_SIZE_CLASSES
                             ? Alignment > 16384
                             : scc_slot_alignment(Class) >= Alignment &&
                                   scc_slot_size(Class) >= scc_padded_size(Size) &&
                                   scc_slot_size(Class) - Size <= SCC_MOST_SLACK;
      if (!Suits)
        FAIL(Size, " bytes aligned to ", Alignment, " get class ", Class);
    }
  }
  CHECK(scc_slot_size(scc_aligned_size_class(8192, 8192)) == 16384);
  CHECK(scc_aligned_size_class(0, 65536) == SCC_SIZE_CLASSES);
  CHECK(scc_aligned_size_class(SIZE_MAX, 16) == SCC_SIZE_CLASSES);
}
