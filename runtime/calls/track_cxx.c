// What the C++ library's strings and streams write.
#include "cxx_text.h"
#include "tracking.h"

static size_t size_of_string(size_t style) {
  return (style & SCC_LIBCXX_STRING ? 3 : 4) * sizeof(size_t);
}

// The string may be only half built, with garbage for a length or a pointer.
void __scc_libc_track_cxx_text(const char *f, const void *string, size_t kept, size_t index,
                               size_t style) {
  (void)f;
  const struct scc_text text = scc_text_of(string, style);
  const size_t end = scc_bytes_in(scc_min(text.length, SCC_ADDRESS_LIMIT) + 1, style);
  if (text.is_inside) {
    const size_t header = (size_t)(text.characters - (const char *)string);
    scc_call_writes(string, scc_min(header + end, size_of_string(style)));
    return;
  }
  scc_call_writes(string, 3 * sizeof(size_t));
  // A buffer that the library allocates is written from the start, and moving characters within one is
  // for the interceptors to follow. But libstdc++ stores a lone character itself, or moves a lone last one.
  kept = scc_min(kept, text.length);
  const size_t start = scc_bytes_in(kept - !!kept, style);
  if (start < end)
    scc_call_writes((const void *)((uintptr_t)text.characters + start), end - start);
  if (index < kept)
    scc_call_writes((const void *)((uintptr_t)text.characters + scc_bytes_in(index, style)),
                    scc_character_size(style));
}

size_t __scc_libc_cxx_length(size_t string, size_t style) {
  return scc_part_in_object((const void *)string, 2 * sizeof(size_t)) == 2 * sizeof(size_t)
             ? scc_text_of((const void *)string, style).length
             : 0;
}

// A stream's std::basic_ios, as words. It is a virtual base, whose offset the vtable gives. Null for a dead
// stream, which the check of its object is about to report.
static const uintptr_t *base_of(size_t stream) {
  const ptrdiff_t offset_slot = -3;
  if (!scc_part_in_object((const void *)stream, 1))
    return 0;
  const ptrdiff_t *table = *(const ptrdiff_t *const *)stream;
  return (const uintptr_t *)(stream + (size_t)table[offset_slot]);
}

// Like the layouts below, this is part of each library's ABI.
size_t __scc_libc_cxx_state(size_t stream) {
  const size_t state_word = 4;
  const uintptr_t *base = base_of(stream);
  return base ? (uint32_t)base[state_word] : 0;
}

// The program may have lent the stream a buffer, and may be called back to read it at any point. So all of
// that counts as written, and so does a new one that the call has been given on the way.
void __scc_libc_track_cxx_output(const char *f, const void *stream, size_t style) {
  (void)f;
  const bool is_libcxx = style & SCC_IN_LIBCXX;
  const size_t rdbuf_word = is_libcxx ? 5 : 29, pbase_word = is_libcxx ? 5 : 4;
  const uintptr_t *base = base_of((size_t)stream);
  if (!base || !base[rdbuf_word] || !scc_part_in_object((const void *)base[rdbuf_word], 1))
    return;
  const char *const *area = (const char *const *)base[rdbuf_word] + pbase_word;
  const char *next = area[1];
  const size_t room = scc_part_in_object(next, (size_t)(area[2] - next));
  if (next > area[0] && !scc_are_written(next - 1, 1))
    scc_call_writes(area[0], (size_t)(next - area[0]));
  const size_t widest_padding = 256;
  if (room && !(scc_are_written(next, scc_min(room, widest_padding)) &&
                scc_are_written(next + room - 1, 1)))
    scc_call_writes(next, room);
}
