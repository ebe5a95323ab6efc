// What goes to the kernel and comes from it through other memory: iovecs, message headers, addresses and
// lists of descriptors. Their padding and their unused members need have no value.
#include "tracking.h"

#include <errno.h>
#include <limits.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/un.h>

#define USE_MEMBER(site, member) scc_call_uses(site, &(member), sizeof(__typeof__(member)))
#define WRITE_MEMBER(member) scc_call_writes(&(member), sizeof(member))

// The call has succeeded, so the list can be read.
static void track_vectors(const struct scc_site *site, const struct iovec *vector, size_t count,
                          size_t done, size_t use, enum scc_purpose purpose) {
  for (; count && done; count--, vector++) {
    size_t size = scc_min(vector->iov_len, done);
    USE_MEMBER(site, vector->iov_len);
    if (use == SCC_READ)
      scc_call_uses_as(site, vector->iov_base, size, purpose);
    else
      scc_call_writes(vector->iov_base, size);
    done -= size;
  }
}

// A list with garbage in it makes the call fail, and that is when it most needs a report.
static void use_vectors(const struct scc_site *site, const struct iovec *vector, size_t count) {
  for (size_t i = 0; i < count && count <= IOV_MAX && scc_may_read(vector + i, sizeof *vector);
       i++) {
    USE_MEMBER(site, vector[i].iov_len);
    if (vector[i].iov_len)
      USE_MEMBER(site, vector[i].iov_base);
  }
}

static void use_address(const struct scc_site *site, const struct sockaddr *address, size_t size) {
  if (size < sizeof address->sa_family || !scc_may_read(address, sizeof address->sa_family))
    return;
  USE_MEMBER(site, address->sa_family);
  const struct sockaddr_in6 *internet = (const struct sockaddr_in6 *)address;
  const char *path = ((const struct sockaddr_un *)address)->sun_path;
  if (address->sa_family == AF_INET && size >= sizeof(struct sockaddr_in)) {
    scc_call_uses(site, address, offsetof(struct sockaddr_in, sin_zero));
  } else if (address->sa_family == AF_INET6 &&
             size >= offsetof(struct sockaddr_in6, sin6_scope_id)) {
    USE_MEMBER(site, internet->sin6_port);
    USE_MEMBER(site, internet->sin6_addr);
  } else if (address->sa_family == AF_UNIX) {
    scc_call_uses_string(site, path, size - offsetof(struct sockaddr_un, sun_path), 0);
  }
}

static void track_message(const struct scc_site *site, const struct msghdr *message, int64_t done,
                          size_t use) {
  if (!scc_may_read(message, sizeof *message))
    return;
  if (use != SCC_READ || message->msg_namelen)
    USE_MEMBER(site, message->msg_name);
  USE_MEMBER(site, message->msg_iovlen);
  if (message->msg_iovlen)
    USE_MEMBER(site, message->msg_iov);
  if (use == SCC_READ || done < 0) {
    USE_MEMBER(site, message->msg_controllen);
    if (message->msg_name)
      USE_MEMBER(site, message->msg_namelen);
  }
  if (done < 0) {
    use_vectors(site, message->msg_iov, message->msg_iovlen);
    return;
  }
  track_vectors(site, message->msg_iov, message->msg_iovlen, (size_t)done, use, SCC_IS_SENT);
  if (use == SCC_READ) {
    if (message->msg_name)
      use_address(site, message->msg_name, message->msg_namelen);
    return;
  }
  WRITE_MEMBER(message->msg_flags);
  WRITE_MEMBER(message->msg_controllen);
  scc_call_writes(message->msg_control, message->msg_controllen);
  if (message->msg_name) {
    WRITE_MEMBER(message->msg_namelen);
    scc_call_writes(message->msg_name, message->msg_namelen);
  }
}

void __scc_libc_track_vectors(const char *f, const void *vectors, size_t count, int64_t done,
                              size_t use) {
  if (done < 0)
    use_vectors(SCC_SITE(f), vectors, count);
  else
    track_vectors(SCC_SITE(f), vectors, count, (size_t)done, use, SCC_IS_SAVED);
}

void __scc_libc_track_message(const char *f, const void *message, int64_t done, size_t use) {
  track_message(SCC_SITE(f), message, done, use);
}

void __scc_libc_track_messages(const char *f, const void *messages, int64_t done, size_t use) {
  for (const struct mmsghdr *each = messages; done > 0; done--, each++) {
    WRITE_MEMBER(each->msg_len);
    track_message(SCC_SITE(f), &each->msg_hdr, each->msg_len, use);
  }
}

void __scc_libc_track_address(const char *f, const void *address, size_t size) {
  use_address(SCC_SITE(f), address, size);
}

void __scc_libc_track_polls(const char *f, const void *polls, size_t count) {
  if (!scc_may_read(polls, count * sizeof(struct pollfd)))
    return;
  for (const struct pollfd *each = polls; count; count--, each++) {
    USE_MEMBER(SCC_SITE(f), each->fd);
    if (each->fd >= 0)
      USE_MEMBER(SCC_SITE(f), each->events);
    WRITE_MEMBER(each->revents);
  }
}

void __scc_libc_track_got_line(const char *f, const void *line, int64_t length) {
  (void)f;
  if (length >= 0)
    scc_call_writes(*(char *const *)line, (size_t)length + 1);
}

// A line that neither ends nor fills its buffer has a NUL in it, or is the last.
void __scc_libc_track_line(const char *f, const void *line, size_t limit, size_t stream,
                           size_t style) {
  (void)f;
  if (!line)
    return;
  size_t at = scc_length_within(line, limit, style);
  if (at + 1 >= limit || (at && scc_character_at(line, at - 1, style) == '\n'))
    return;
  if (feof_unlocked((FILE *)stream) || ferror_unlocked((FILE *)stream)) {
    scc_call_may_write_past_nul(line, style);
    return;
  }
  limit = scc_part_in_object(line, scc_bytes_in(limit, style)) / scc_character_size(style);
  while (at + 2 < limit && scc_character_at(line, at, style) != '\n')
    at++;
  scc_call_writes(line, scc_bytes_in(at + 2, style));
}

static size_t tell(FILE *stream) {
  int error_number = errno;
  off_t position = ftello(stream);
  errno = error_number;
  return (size_t)position;
}

// Asking may take a system call, which is only affordable when the stream is about to make one anyway.
size_t __scc_libc_position(size_t stream, size_t size, size_t count) {
  FILE *file = (FILE *)stream;
  return size <= 1 || !file || size * count <= (size_t)(file->_IO_read_end - file->_IO_read_ptr)
             ? SIZE_MAX
             : tell(file);
}

size_t __scc_libc_delivered(size_t stream, size_t position, size_t size, size_t count) {
  size_t now = position == SIZE_MAX ? SIZE_MAX : tell((FILE *)stream);
  // A pipe cannot say, so all but the last byte of the next item may have come.
  return now - position - size * count < size && now != SIZE_MAX ? now - position
                                                                 : size * (count + 1) - 1;
}
