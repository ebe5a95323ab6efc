// Reads and writes. A size that exceeds the buffer is no error until that many bytes have moved, so the
// verdict comes after the call. But a buffer that fits beforehand is not looked at again: by then
// another thread may have received the data and freed it.
#include "checking.h"

#include <limits.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/uio.h>

SCC_PART bool is_too_short(const void *p, size_t size) {
  return !scc_fits(p, size) && !scc_fits_without_shadow((uintptr_t)p, size) &&
         size > scc_room(scc_measurable(p).address);
}

// `moved` can use `result`.
#define TRANSFER(name, function, use, size, moved, type, parameters, arguments)                    \
  SCC_UNLESS(scc_fits(p, size), type, name, parameters, arguments) {                               \
    if (!is_too_short(p, size))                                                                    \
      return SCC_NEXT(name) arguments;                                                             \
    type result = SCC_NEXT(name) arguments;                                                        \
    scc_touches(function, p, scc_min(moved, size), use);                                           \
    return result;                                                                                 \
  }

static size_t bytes_in(ssize_t result) { return result < 0 ? 0 : (size_t)result; }

// With MSG_TRUNC the result counts bytes that were thrown away.
static size_t received(ssize_t result, int flags) {
  return flags & MSG_TRUNC ? 0 : bytes_in(result);
}

#define READ(name, moved, parameters, arguments)                                                   \
  TRANSFER(name, #name, SCC_WRITE, size, moved, ssize_t,                                           \
           (int file, void *p, size_t size SCC_UNPACK parameters),                                 \
           (file, p, size SCC_UNPACK arguments))
#define WRITE(name, parameters, arguments)                                                         \
  TRANSFER(name, #name, SCC_READ, size, bytes_in(result), ssize_t,                                 \
           (int file, void *p, size_t size SCC_UNPACK parameters),                                 \
           (file, p, size SCC_UNPACK arguments))

READ(read, bytes_in(result), (), ())
READ(pread, bytes_in(result), (, off_t offset), (, offset))
READ(pread64, bytes_in(result), (, off_t offset), (, offset))
READ(recv, received(result, flags), (, int flags), (, flags))
READ(recvfrom, received(result, flags), (, int flags, void *peer, void *peer_size),
     (, flags, peer, peer_size))
READ(__read_chk, bytes_in(result), (, size_t room), (, room))
READ(__pread_chk, bytes_in(result), (, off_t offset, size_t room), (, offset, room))
READ(__pread64_chk, bytes_in(result), (, off_t offset, size_t room), (, offset, room))
READ(__recv_chk, received(result, flags), (, size_t room, int flags), (, room, flags))
READ(__recvfrom_chk, received(result, flags),
     (, size_t room, int flags, void *peer, void *peer_size), (, room, flags, peer, peer_size))
WRITE(write, (), ())
WRITE(pwrite, (, off_t offset), (, offset))
WRITE(pwrite64, (, off_t offset), (, offset))
WRITE(send, (, int flags), (, flags))
WRITE(sendto, (, int flags, void *peer, socklen_t peer_size), (, flags, peer, peer_size))

#define ITEMS(name, use)                                                                           \
  TRANSFER(name, #name, use, (count * size), (result * size), size_t,                              \
           (void *p, size_t size, size_t count, FILE *stream), (p, size, count, stream))
#define READ_ITEMS(name)                                                                           \
  ITEMS(name, SCC_WRITE)                                                                           \
  TRANSFER(__##name##_chk, #name, SCC_WRITE, (count * size), (result * size), size_t,              \
           (void *p, size_t room, size_t size, size_t count, FILE *stream),                        \
           (p, room, size, count, stream))

READ_ITEMS(fread)
READ_ITEMS(fread_unlocked)
ITEMS(fwrite, SCC_READ)
ITEMS(fwrite_unlocked, SCC_READ)

static size_t line_size(const char *line) { return line ? SCC_LIBC(strlen)(line) + 1 : 0; }

#define READ_LINE(name)                                                                            \
  TRANSFER(name, #name, SCC_WRITE, bytes_in(size), line_size(result), char *,                      \
           (char *p, int size, FILE *stream), (p, size, stream))                                   \
  TRANSFER(__##name##_chk, #name, SCC_WRITE, bytes_in(size), line_size(result), char *,            \
           (char *p, size_t room, int size, FILE *stream), (p, room, size, stream))
#define WRITE_TEXT(name, parameters, arguments)                                                    \
  SCC_BEFORE(int, name, parameters, arguments, scc_reads_text(function, text, SCC_NO_LIMIT, 0))

READ_LINE(fgets)
READ_LINE(fgets_unlocked)
WRITE_TEXT(fputs, (const char *text, FILE *stream), (text, stream))
WRITE_TEXT(fputs_unlocked, (const char *text, FILE *stream), (text, stream))
WRITE_TEXT(puts, (const char *text), (text))

// The first buffer in a list that is shorter than it claims to be.
struct short_buffer {
  struct iovec vector;
  size_t bytes_before;
};

// The kernel answers a bad list with EFAULT. One in a frame nearby needs no system call to be trusted.
SCC_PART bool may_read(const void *p, size_t size) {
  uintptr_t sp = SCC_CALLER().sp;
  struct scc_range stack = scc_current_thread().stack;
  return (scc_in_range(stack, sp) &&
          scc_in_range((struct scc_range){sp, scc_max(sp, stack.high - size)}, (uintptr_t)p)) ||
         scc_may_read(p, size);
}

SCC_PART struct short_buffer find_short_buffer(const char *function, const struct iovec *vectors,
                                               size_t count) {
  if (count <= IOV_MAX && may_read(vectors, count * sizeof *vectors)) {
    scc_reads(function, vectors, count * sizeof *vectors, 0);
    for (size_t i = 0, before = 0; i < count; before += vectors[i++].iov_len)
      if (is_too_short(vectors[i].iov_base, vectors[i].iov_len))
        return (struct short_buffer){vectors[i], before};
  }
  return (struct short_buffer){{0, 0}, 0};
}

SCC_PART struct short_buffer find_in_message(const char *function, const struct msghdr *message) {
  return may_read(message, sizeof *message)
             ? find_short_buffer(function, message->msg_iov, message->msg_iovlen)
             : (struct short_buffer){{0, 0}, 0};
}

#define SCATTERED(name, use, FIND, moved, parameters, arguments)                                   \
  ssize_t scc_intercept_##name parameters {                                                        \
    struct short_buffer found = FIND;                                                              \
    ssize_t result = SCC_NEXT(name) arguments;                                                     \
    if ((moved) > found.bytes_before)                                                              \
      scc_touches(#name, found.vector.iov_base,                                                    \
                  scc_min((moved) - found.bytes_before, found.vector.iov_len), use);               \
    return result;                                                                                 \
  }
#define VECTORS(name, use, parameters, arguments)                                                  \
  SCATTERED(name, use, find_short_buffer(#name, vectors, (size_t)count), bytes_in(result),         \
            (int file, const struct iovec *vectors, int count SCC_UNPACK parameters),              \
            (file, vectors, count SCC_UNPACK arguments))
#define MESSAGE(name, use, moved)                                                                  \
  SCATTERED(name, use, find_in_message(#name, message), moved,                                     \
            (int file, struct msghdr *message, int flags), (file, message, flags))

VECTORS(readv, SCC_WRITE, (), ())
VECTORS(preadv, SCC_WRITE, (, off_t offset), (, offset))
VECTORS(preadv64, SCC_WRITE, (, off_t offset), (, offset))
VECTORS(writev, SCC_READ, (), ())
VECTORS(pwritev, SCC_READ, (, off_t offset), (, offset))
VECTORS(pwritev64, SCC_READ, (, off_t offset), (, offset))
MESSAGE(recvmsg, SCC_WRITE, received(result, flags))
MESSAGE(sendmsg, SCC_READ, bytes_in(result))
