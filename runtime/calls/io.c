// Library calls whose buffers are found through other memory.
#include "measure.h"

#include "shared/control.h"
#include "stacks/depot.h"

#include <sys/socket.h>
#include <sys/uio.h>

static struct scc_pointer loaded(const void *p) { return (struct scc_pointer){p, p}; }

static void claim(const struct scc_site *site, uintptr_t block) {
  if (!block || !scc_control.services.claim_allocation)
    return;
  scc_control.services.claim_allocation(block, scc_record_own_stack(&site->frame));
}

static void check_vectors(const struct scc_site *site, struct scc_pointer vectors, size_t count,
                          size_t done, unsigned use) {
  const struct iovec *vector = vectors.address;
  scc_check_bytes(site, vectors, count * sizeof *vector, SCC_READ);
  for (; count && done; count--, vector++) {
    size_t size = scc_min(vector->iov_len, done);
    scc_check_bytes(site, loaded(vector->iov_base), size, use);
    done -= size;
  }
}

void __scc_libc_produced(const char *f, SCC_POINTER(p), size_t count, size_t limit, size_t style) {
  scc_check_bytes(SCC_SITE(f), SCC_PAIR(p), scc_bytes_in(scc_min(count + 1, limit), style),
                  SCC_WRITE);
}

void __scc_libc_received(const char *f, SCC_POINTER(p), int64_t done, size_t limit) {
  if (done > 0)
    scc_check_bytes(SCC_SITE(f), SCC_PAIR(p), scc_min((size_t)done, limit), SCC_WRITE);
}

void __scc_libc_vectors(const char *f, SCC_POINTER(vectors), size_t count, int64_t done,
                        size_t use) {
  if (done >= 0)
    check_vectors(SCC_SITE(f), SCC_PAIR(vectors), count, (size_t)done, (unsigned)use);
}

void __scc_libc_message(const char *f, SCC_POINTER(message), int64_t done, size_t use) {
  if (done < 0)
    return;
  const struct scc_site *site = SCC_SITE(f);
  const struct msghdr *header = message;
  scc_check_bytes(site, SCC_PAIR(message), sizeof *header, (unsigned)use);
  // After a receive, the name's length is what it would have needed.
  scc_check_bytes(site, loaded(header->msg_name),
                  use == SCC_READ ? header->msg_namelen : scc_min(header->msg_namelen, 1),
                  (unsigned)use);
  scc_check_bytes(site, loaded(header->msg_control), header->msg_controllen, (unsigned)use);
  check_vectors(site, loaded(header->msg_iov), header->msg_iovlen, (size_t)done, (unsigned)use);
}

void __scc_libc_got_line(const char *f, SCC_POINTER(line), int64_t length) {
  const struct scc_site *site = SCC_SITE(f);
  scc_check_bytes(site, SCC_PAIR(line), sizeof(char *), SCC_WRITE);
  if (length < 0)
    return;
  const char *text = *(char *const *)line;
  scc_check_bytes(site, loaded(text), (size_t)length + 1, SCC_WRITE);
  claim(site, (uintptr_t)text);
}

void __scc_libc_filled(const char *f, SCC_POINTER(p), size_t length_address, size_t capacity) {
  if (length_address)
    scc_check_bytes(SCC_SITE(f), SCC_PAIR(p), scc_min(*(const socklen_t *)length_address, capacity),
                    SCC_WRITE);
}

void __scc_libc_allocated(const char *f, size_t block) { claim(SCC_SITE(f), block); }
