// Library calls whose buffers are found through other memory: iovecs, message headers and getline's
// pointer. The call may overwrite that memory, so what matters of it is copied beforehand.
#include "watch.h"

#include "shared/control.h"
#include "stacks/depot.h"

#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/uio.h>

// The first buffer in a list that is shorter than it claims to be.
struct vector_watch {
  struct scc_watch buffer;
  size_t bytes_before;
};

// The first message that has such a buffer.
struct message_watch {
  struct scc_watch name, control;
  struct vector_watch data;
  const struct mmsghdr *header;
  size_t index;
};

_Static_assert(sizeof(struct message_watch) <= SCC_STATE_SIZE, "compiled code makes room for it");

static bool is_too_short(const void *buffer, size_t size) {
  return !scc_surely_fits(scc_loaded(buffer), size) && size > scc_room(buffer);
}

static bool watch_vectors(const struct scc_site *site, struct vector_watch *watch,
                          struct scc_pointer vectors, size_t count, unsigned use) {
  const struct iovec *vector = vectors.address;
  *watch = (struct vector_watch){0};
  if (count > IOV_MAX) // The call fails without looking.
    return false;
  scc_check_bytes(site, vectors, count * sizeof *vector, SCC_READ);
  if (!scc_may_read(vector, count * sizeof *vector))
    return false;
  for (; count; count--, watch->bytes_before += vector++->iov_len) {
    if (is_too_short(vector->iov_base, vector->iov_len)) {
      scc_begin_watch(site, &watch->buffer, scc_loaded(vector->iov_base), vector->iov_len, 1, use);
      return true;
    }
  }
  return false;
}

static void end_vectors(const struct scc_site *site, const struct vector_watch *watch,
                        int64_t done) {
  if (done > 0 && (size_t)done > watch->bytes_before)
    scc_end_watch(site, &watch->buffer, (size_t)done - watch->bytes_before);
}

static bool watch_message(const struct scc_site *site, struct message_watch *watch,
                          const struct msghdr *header, unsigned use) {
  size_t name_size = scc_min(header->msg_namelen, sizeof(struct sockaddr_storage));
  scc_begin_watch(site, &watch->name, scc_loaded(header->msg_name), name_size, 1, use);
  scc_begin_watch(site, &watch->control, scc_loaded(header->msg_control), header->msg_controllen, 1,
                  use);
  return watch_vectors(site, &watch->data, scc_loaded(header->msg_iov), header->msg_iovlen, use) ||
         is_too_short(header->msg_name, name_size) ||
         is_too_short(header->msg_control, header->msg_controllen);
}

static void end_message(const struct scc_site *site, const struct message_watch *watch,
                        int64_t done) {
  end_vectors(site, &watch->data, done);
  scc_end_watch(site, &watch->name, watch->header->msg_hdr.msg_namelen);
  // The last control message is counted with its padding, which the kernel does not write.
  size_t padding = watch->control.use == SCC_WRITE ? sizeof(size_t) - 1 : 0;
  scc_end_watch(site, &watch->control,
                scc_max(watch->header->msg_hdr.msg_controllen, padding) - padding);
}

void __scc_libc_watch_vectors(const char *f, SCC_POINTER(vectors), size_t count, size_t use,
                              void *state) {
  watch_vectors(SCC_SITE(f), state, SCC_PAIR(vectors), count, (unsigned)use);
}

void __scc_libc_watched_vectors(const char *f, int64_t done, void *state) {
  end_vectors(SCC_SITE(f), state, done);
}

void __scc_libc_watch_messages(const char *f, SCC_POINTER(first), size_t count, size_t use,
                               void *state) {
  (void)first_base;
  struct message_watch *watch = state;
  watch->header = first;
  for (watch->index = 0; watch->index < scc_min(count, IOV_MAX); watch->index++, watch->header++) {
    const struct msghdr *header = &watch->header->msg_hdr;
    if (is_too_short(header, sizeof *header) || !scc_may_read(header, sizeof *header))
      break;
    if (watch_message(SCC_SITE(f), watch, header, (unsigned)use))
      return;
  }
  watch->header = 0;
}

void __scc_libc_watched_message(const char *f, int64_t done, void *state) {
  const struct message_watch *watch = state;
  if (watch->header && done >= 0)
    end_message(SCC_SITE(f), watch, done);
}

void __scc_libc_watched_messages(const char *f, int64_t done, void *state) {
  const struct message_watch *watch = state;
  if (!watch->header || done <= (int64_t)watch->index)
    return;
  end_message(SCC_SITE(f), watch, watch->header->msg_len);
  // Later messages have only their lengths to go by.
  for (size_t later = 1; watch->index + later < (size_t)done; later++) {
    const struct mmsghdr *message = watch->header + later;
    size_t left = message->msg_len;
    for (size_t i = 0; i < message->msg_hdr.msg_iovlen && left; i++) {
      const struct iovec *vector = &message->msg_hdr.msg_iov[i];
      size_t size = scc_min(vector->iov_len, left);
      scc_check_bytes(SCC_SITE(f), scc_loaded(vector->iov_base), size, watch->name.use);
      left -= size;
    }
  }
}

size_t __scc_libc_discards(size_t socket, size_t flags) {
  int protocol = 0;
  socklen_t size = sizeof protocol;
  if (flags & MSG_TRUNC)
    scc_syscall(SYS_getsockopt, socket, SOL_SOCKET, SO_PROTOCOL, &protocol, &size);
  return protocol == IPPROTO_TCP || protocol == IPPROTO_MPTCP;
}

// The kernel only looks at as many descriptors as it has made room for, which is at least 64.
size_t __scc_libc_set_words(size_t count) {
  const size_t bits = 64;
  if ((int64_t)count <= 0)
    return 0;
  return count <= bits || scc_failed(scc_syscall(SYS_fcntl, count - 1, F_GETFD))
             ? 1
             : (count + bits - 1) / bits;
}

static void claim(const struct scc_site *site, uintptr_t block) {
  if (!block || !scc_control.services.claim_allocation)
    return;
  scc_stack_id stack = scc_record_own_stack(&site->frame);
  scc_name_callee(stack, site->function);
  scc_control.services.claim_allocation(block, stack);
}

void __scc_libc_got_line(const char *f, SCC_POINTER(line), int64_t length) {
  const struct scc_site *site = SCC_SITE(f);
  scc_check_bytes(site, SCC_PAIR(line), sizeof(char *), SCC_WRITE);
  if (length < 0)
    return;
  const char *text = *(char *const *)line;
  scc_check_bytes(site, scc_loaded(text), (size_t)length + 1, SCC_WRITE);
  claim(site, (uintptr_t)text);
}

void __scc_libc_allocated(const char *f, size_t block) { claim(SCC_SITE(f), block); }
