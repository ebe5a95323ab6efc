// Reads libc's own tables, errno and thread-locals through pointers.
#include "cliff.h"

#include <ctype.h>
#include <errno.h>

static long run(long scale) {
  static _Thread_local long counts[16];
  long sum = 0;
  for (long i = 0; i < 10000000 * scale; i++) {
    errno = 0;
    sum += !!isalpha((int)(i % 128)) + ++((long *)hide(counts))[i % 16] + errno;
  }
  return sum;
}
