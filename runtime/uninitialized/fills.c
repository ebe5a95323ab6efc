// The work on whole ranges of value shadow. Unlike the rest of this folder, it uses vectors and libc.
#include "fills.h"

#include "examine.h"

#include <string.h>

typedef uint64_t word __attribute__((aligned(1), may_alias));

// The bytes before the first whose shadow is set, or `size`.
static inline size_t count_written(const uint8_t *shadow, size_t size) {
  size_t count = 0;
  for (; count + 2 * sizeof(scc_chunk) <= size; count += 2 * sizeof(scc_chunk)) {
    const scc_chunk bits =
        ((const scc_chunk *)(shadow + count))[0] | ((const scc_chunk *)(shadow + count))[1];
    if (bits[0] | bits[1])
      break;
  }
  while (count + sizeof(word) <= size && !*(const word *)(shadow + count))
    count += sizeof(word);
  // One more word, which may reach beyond the range, settles the rest.
  const uint64_t bits = count < size ? *(const word *)(shadow + count) : 0;
  return bits ? scc_min(count + (size_t)__builtin_ctzll(bits) / 8, size) : size;
}

size_t scc_count_written(const void *p, size_t size) {
  return count_written(scc_value_shadow((uintptr_t)p), size);
}

// Writes only pages that are set, so that untouched shadow costs no memory.
void scc_note_written(const void *p, size_t size) {
  uint8_t *shadow = scc_value_shadow((uintptr_t)p);
  while (size > SCC_PAGE) {
    const size_t skipped = count_written(shadow, size), piece = scc_min(size - skipped, SCC_PAGE);
    memset(shadow + skipped, 0, piece);
    shadow += skipped + piece;
    size -= skipped + piece;
  }
  memset(shadow, 0, size);
}

void scc_copy_values(void *to, const void *from, size_t size) {
  enum { PIECE = 256 }; // Most of a large copy may be written, and is then quick.
  const bool goes_backwards = (uintptr_t)to - (uintptr_t)from < size;
  if (SCC_LIKELY(scc_are_written(from, size))) {
    scc_note_written(to, size);
    return;
  }
  const struct scc_frame site = SCC_CALLER();
  for (size_t done = 0, piece; done < size; done += piece) {
    piece = scc_min(size - done, PIECE);
    const size_t offset = goes_backwards ? size - done - piece : done;
    if (size > PIECE && scc_are_written((const char *)from + offset, piece))
      scc_note_written((char *)to + offset, piece);
    else
      scc_copy_unwritten((uintptr_t)to + offset, (uintptr_t)from + offset, piece, &site);
  }
}

void scc_expose(const void *p) {
  const uintptr_t address = (uintptr_t)p;
  if (address < SCC_PAGE || !scc_has_value_shadow(address))
    return;
  const struct scc_home home = scc_find_home(address);
  // Without a clock of its own, an object can only age with all the others. Most such have nothing to lose.
  const size_t largest_library_object = SCC_PAGE;
  if (scc_has_own_clock(&home)) {
    struct scc_birth *birth = scc_birth_of(home.end);
    birth->time = birth->is_enclosed ? scc_values.clock - 1 : birth->time - 1;
    birth->is_enclosed = false;
  } else if (home.salt ||
             !scc_are_written(p, scc_min(home.end - address, largest_library_object))) {
    scc_note_library_ran();
  }
}

void scc_note_shared_pages(struct scc_range pages) {
  __atomic_fetch_max(&scc_values.shared.high, pages.high, __ATOMIC_RELAXED);
  __atomic_fetch_max(&scc_values.shared.inverted_low, ~pages.low, __ATOMIC_RELAXED);
}

static struct scc_range shadow_pages_within(struct scc_range range) {
  return (struct scc_range){scc_round_up((uintptr_t)scc_value_shadow(range.low), SCC_PAGE),
                            scc_round_down((uintptr_t)scc_value_shadow(range.high), SCC_PAGE)};
}

// Maps one file of set bits again and again. The kernel copies a page when it is first written.
static bool map_set_bits(struct scc_range pages) {
  enum { PIECES = 16 };
  const size_t piece = scc_round_up((pages.high - pages.low + PIECES - 1) / PIECES, SCC_PAGE);
  const long file = scc_syscall(SYS_memfd_create, "unwritten", MFD_CLOEXEC);
  if (scc_failed(file))
    return false;
  long bits = scc_syscall(SYS_ftruncate, file, piece);
  if (!scc_failed(bits))
    bits = scc_syscall(SYS_mmap, 0, piece, PROT_WRITE, MAP_SHARED | MAP_POPULATE, file, 0);
  bool is_mapped = !scc_failed(bits);
  if (is_mapped) {
    memset((void *)bits, UINT8_MAX, piece);
    scc_syscall(SYS_munmap, bits, piece);
  }
  for (uintptr_t at = pages.low; is_mapped && at < pages.high; at += piece)
    is_mapped = !scc_failed(scc_syscall(SYS_mmap, at, scc_min(piece, pages.high - at),
                                        PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file, 0));
  scc_syscall(SYS_close, file);
  return is_mapped;
}

void scc_set_shadow_lazily(struct scc_range range) {
  enum { MOST_LAZY_BLOCKS = 1024 }; // Each takes 16 of the 65,530 mappings that a process may have.
  const struct scc_range pages = shadow_pages_within(range);
  uint8_t *first = scc_value_shadow(range.low), *end = scc_value_shadow(range.high);
  if (++scc_values.lazy_blocks > MOST_LAZY_BLOCKS || scc_control.is_sandboxed ||
      !map_set_bits(pages)) {
    memset(first, UINT8_MAX, range.high - range.low);
    return;
  }
  memset(first, UINT8_MAX, pages.low - (uintptr_t)first);
  memset((void *)pages.high, UINT8_MAX, (uintptr_t)end - pages.high);
}

void scc_make_unwritten(uintptr_t start, size_t size, uint32_t origin) {
  memset(scc_value_shadow(start), UINT8_MAX, size);
  scc_note_unwritten(start, size, origin);
}

void scc_forget_values(struct scc_range range) {
  const size_t size = range.high - range.low;
  const struct scc_range pages = shadow_pages_within(range);
  if (size < 16 * SCC_PAGE || !scc_discard(pages.low, pages.high - pages.low)) {
    scc_note_written((const void *)range.low, size);
    return;
  }
  // Lazy shadow reads as set again once it is discarded.
  if (size >= SCC_LARGEST_FILL)
    scc_map(pages.low, pages.high - pages.low, MAP_FIXED | MAP_NORESERVE);
  if (size >= SCC_LARGEST_FILL && !scc_control.is_sandboxed) {
    scc_syscall(SYS_madvise, pages.low, pages.high - pages.low, MADV_DONTDUMP);
    scc_syscall(SYS_madvise, pages.low, pages.high - pages.low, MADV_NOHUGEPAGE);
  }
  uint8_t *first = scc_value_shadow(range.low);
  memset(first, 0, pages.low - (uintptr_t)first);
  memset((void *)pages.high, 0, (uintptr_t)first + size - pages.high);
}

// Gives back the memory of the leaves that lie wholly in the range.
static void discard_cells(struct scc_range range) {
  enum { SPAN = 1 << SCC_LEAF_SHIFT };
  for (uintptr_t at = scc_round_up(range.low, SPAN); at + SPAN <= range.high; at += SPAN)
    if (*scc_leaf_number(at))
      scc_discard((uintptr_t)scc_cell_at(at), SCC_CELLS_PER_LEAF * sizeof(struct scc_cell));
}

void scc_forget_block_values(const struct scc_object *block) {
  if (block->size >= SCC_LARGEST_FILL && scc_birth_of(scc_end_of(block))->salt == SCC_ZERO_SALT)
    scc_values.lazy_blocks--;
  const size_t after = sizeof(struct scc_birth) +
                       (block->size >= SCC_LARGE_HOME ? sizeof(struct scc_large_home) : 0);
  scc_forget_values((struct scc_range){block->start, scc_end_of(block) + after});
  discard_cells((struct scc_range){block->start, scc_end_of(block)});
}

// The new block takes over the old one's birth, so its bytes and cells keep their meaning.
void scc_move_values(const struct scc_object *old, uintptr_t block, size_t size) {
  const size_t kept = scc_min(old->size, size);
  struct scc_birth birth = *scc_birth_of(scc_end_of(old));
  for (size_t done = 0, piece;
       (done += scc_count_written((const char *)old->start + done, kept - done)) < kept;
       done += piece) {
    piece = scc_min(kept - done, SCC_PAGE - done % 4);
    memcpy(scc_value_shadow(block + done), scc_value_shadow(old->start + done), piece);
    for (size_t at = scc_round_down(done, 4); at < done + piece; at += 4)
      if (scc_cell_at(old->start + at)->origin)
        *scc_cell_to_write(block + at) = *scc_cell_at(old->start + at);
  }
  if (!birth.salt) {
    birth.size = kept < INT32_MAX ? (uint32_t)kept + 1 : 0;
  } else if (size - kept >= SCC_LARGEST_FILL) {
    birth.salt = SCC_ZERO_SALT;
    scc_set_shadow_lazily((struct scc_range){block + kept, block + size});
  } else if (birth.salt == SCC_ZERO_SALT) {
    scc_values.lazy_blocks += size >= SCC_LARGEST_FILL;
    memset(scc_value_shadow(block + kept), UINT8_MAX, size - kept);
  } else {
    scc_fill_unwritten(block + kept, block + size, birth.salt);
  }
  *scc_birth_of(block + size) = birth;
}
