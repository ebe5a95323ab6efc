#include "formats.h"

bool scc_next_conversion(struct scc_format *format) {
  while (scc_peek(format)) {
    if (!scc_accept(format, '%'))
      format->at++;
    else if (!scc_accept(format, '%'))
      return true;
  }
  return false;
}

size_t scc_read_number(struct scc_format *format) {
  size_t number = 0, start = format->at;
  for (; scc_peek(format) - '0' < 10; format->at++)
    number = scc_min(number * 10 + (scc_peek(format) - '0'), INT32_MAX);
  return format->at == start ? SCC_NO_LIMIT : number;
}

size_t scc_read_position(struct scc_format *format) {
  size_t start = format->at, position = scc_read_number(format);
  if (position != SCC_NO_LIMIT && scc_accept(format, '$'))
    return position;
  format->at = start;
  return 0;
}

size_t scc_read_length(struct scc_format *format) {
  if (scc_accept(format, 'h'))
    return scc_accept(format, 'h') ? sizeof(char) : sizeof(short);
  if (scc_accept(format, 'l'))
    return scc_accept(format, 'l') ? SCC_LONG_DOUBLE : sizeof(long);
  if (scc_accept(format, 'L') || scc_accept(format, 'q'))
    return SCC_LONG_DOUBLE;
  bool is_long = scc_accept(format, 'j') || scc_accept(format, 'z') || scc_accept(format, 'Z') ||
                 scc_accept(format, 't');
  return is_long ? sizeof(long) : sizeof(int);
}

struct scc_pointer scc_with_base(const void *const *bases, const void *p) {
  for (; bases && *bases; bases += 2)
    if (*bases == p)
      return (struct scc_pointer){bases[1], p};
  return scc_loaded(p);
}
