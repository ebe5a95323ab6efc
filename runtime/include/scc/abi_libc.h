// The part of <scc/abi.h> that checks library calls. Include that file, not this one.
#ifndef SCC_ABI_LIBC_H
#define SCC_ABI_LIBC_H

// How a library function treats its strings.
#define SCC_WIDE 1
#define SCC_APPENDS 2
#define SCC_PADS 4 // fills the destination up to the limit
#define SCC_FOLDS_CASE 8
#define SCC_MAY_OVERLAP 16

// Checks around a call of the library function `f`. Each pointer follows its base. Limits count
// characters, and are SIZE_MAX where there is none. A null pointer is left for libc to judge.
#define SCC_POINTER(name) const void *name##_base, const void *name
void __scc_libc_bytes(const char *f, SCC_POINTER(p), size_t size, size_t use);
void __scc_libc_string(const char *f, SCC_POINTER(p), size_t limit, size_t style);
void __scc_libc_wrote_string(const char *f, SCC_POINTER(p), size_t style);
void __scc_libc_move(const char *f, SCC_POINTER(to), SCC_POINTER(from), size_t size, size_t style);
void __scc_libc_copy(const char *f, SCC_POINTER(to), SCC_POINTER(from), size_t limit, size_t style);
void __scc_libc_copy_until(const char *f, SCC_POINTER(to), SCC_POINTER(from), size_t last,
                           size_t limit);
void __scc_libc_compare(const char *f, SCC_POINTER(a), SCC_POINTER(b), size_t limit, size_t style);
// After a search that stopped at `found`, or else at the limit or, without one, the terminator.
void __scc_libc_searched(const char *f, SCC_POINTER(p), size_t found, size_t limit, size_t style);
// `radix` is SIZE_MAX for a floating-point number.
void __scc_libc_number(const char *f, SCC_POINTER(p), size_t radix, size_t style);
void __scc_libc_string_list(const char *f, SCC_POINTER(list));
void __scc_libc_between(const char *f, SCC_POINTER(first), size_t last);
void __scc_libc_cxx_string(const char *f, SCC_POINTER(string));
void __scc_libc_cxx_extracted(const char *f, SCC_POINTER(p), size_t stream);
// After `f` stored `count` characters, and a terminator if `limit` left room for it.
void __scc_libc_produced(const char *f, SCC_POINTER(p), size_t count, size_t limit, size_t style);
// After a read. With MSG_TRUNC, `done` may exceed the limit.
void __scc_libc_received(const char *f, SCC_POINTER(p), int64_t done, size_t limit);
// After `done` bytes went through the buffers, or the call failed.
void __scc_libc_vectors(const char *f, SCC_POINTER(vectors), size_t count, int64_t done,
                        size_t use);
void __scc_libc_message(const char *f, SCC_POINTER(message), int64_t done, size_t use);
void __scc_libc_got_line(const char *f, SCC_POINTER(line), int64_t length);
// After `f` filled a buffer and may have raised its length. `capacity` is what that was before.
void __scc_libc_filled(const char *f, SCC_POINTER(p), size_t length_address, size_t capacity);
// libc keeps no frame pointers, so a block that it allocates cannot tell who asked for it.
void __scc_libc_allocated(const char *f, size_t block);

// `bases` is null, or holds pairs of a pointer and its base, up to a null pointer.
void __scc_libc_printf(const char *f, const void *const *bases, void *out, size_t limit,
                       size_t style, const void *format, ...);
void __scc_libc_vprintf(const char *f, const void *const *bases, void *out, size_t limit,
                        size_t style, const void *format, va_list arguments);
void __scc_libc_scanf(const char *f, const void *const *bases, int64_t assigned, size_t style,
                      const void *format, ...);
void __scc_libc_vscanf(const char *f, const void *const *bases, int64_t assigned, size_t style,
                       const void *format, va_list arguments);

// Before a call through a pointer that lies in __scc_libc_span.
struct scc_span {
  uintptr_t start, size;
};
extern struct scc_span __scc_libc_span;
void __scc_libc_indirect(const void *callee, SCC_POINTER(a), SCC_POINTER(b), size_t c);

#endif
