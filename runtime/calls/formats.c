#include "formats.h"

#include "report/report.h"

#include <gnu/libc-version.h>
#include <string.h>

size_t scc_read_width_in_bits(struct scc_format *format) {
  if (strverscmp(gnu_get_libc_version(), "2.38") < 0)
    return sizeof(int);
  format->at++;
  bool is_fast = scc_accept(format, 'f');
  size_t size = scc_read_number(format) / 8;
  return is_fast && size > 1 ? sizeof(long) : scc_min(size, sizeof(long));
}

void scc_report_missing_argument(const struct scc_site *site, const void *format, size_t wanted,
                                 size_t passed) {
  scc_report(&(struct scc_report){.error = SCC_MISSING_ARGUMENT,
                                  .action = SCC_CALLING,
                                  .site = site->frame,
                                  .function = site->function,
                                  .address = (uintptr_t)format,
                                  .size = wanted,
                                  .other_size = passed});
}

struct scc_pointer scc_with_base(const void *const *bases, const void *p) {
  for (; bases && *bases; bases += 2)
    if (*bases == p)
      return (struct scc_pointer){bases[1], p};
  return scc_loaded(p);
}
