// The entry points that only object files from the first release call. Those have made the library
// call already, so nothing can be watched, and only its result tells what it touched.
#include "formats.h"

#include <sys/socket.h>
#include <sys/uio.h>

static void check_vectors(const struct scc_site *site, struct scc_pointer vectors, size_t count,
                          size_t done, unsigned use) {
  const struct iovec *vector = vectors.address;
  scc_check_bytes(site, vectors, count * sizeof *vector, SCC_READ);
  for (; count && done; count--, vector++) {
    size_t size = scc_min(vector->iov_len, done);
    scc_check_bytes(site, scc_loaded(vector->iov_base), size, use);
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
  scc_check_bytes(site, scc_loaded(header->msg_name),
                  use == SCC_READ ? header->msg_namelen : scc_min(header->msg_namelen, 1),
                  (unsigned)use);
  scc_check_bytes(site, scc_loaded(header->msg_control), header->msg_controllen, (unsigned)use);
  check_vectors(site, scc_loaded(header->msg_iov), header->msg_iovlen, (size_t)done, (unsigned)use);
}

void __scc_libc_filled(const char *f, SCC_POINTER(p), size_t length_address, size_t capacity) {
  if (length_address)
    scc_check_bytes(SCC_SITE(f), SCC_PAIR(p), scc_min(*(const socklen_t *)length_address, capacity),
                    SCC_WRITE);
}

void __scc_libc_vscanf(const char *f, const void *const *bases, int64_t assigned, size_t style,
                       const void *format, va_list arguments) {
  scc_check_scanned(SCC_SITE(f), bases, assigned, (struct scc_format){format, style, 0}, arguments);
}

void __scc_libc_scanf(const char *f, const void *const *bases, int64_t assigned, size_t style,
                      const void *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  scc_check_scanned(SCC_SITE(f), bases, assigned, (struct scc_format){format, style, 0}, arguments);
  va_end(arguments);
}

void __scc_libc_cxx_string(const char *f, SCC_POINTER(string)) {
  scc_check_cxx_text(SCC_SITE(f), SCC_PAIR(string), SCC_LIBSTDCXX_STRING);
}

void __scc_libc_cxx_extracted(const char *f, SCC_POINTER(p), size_t stream) {
  size_t extracted = ((const size_t *)stream)[1]; // gcount()
  scc_check_bytes(SCC_SITE(f), SCC_PAIR(p), extracted, SCC_WRITE);
}
