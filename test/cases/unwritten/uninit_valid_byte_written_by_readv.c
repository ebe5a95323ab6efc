// A byte that readv() has filled is initialised, whatever its value. No report.
// flags: -fscc-uninitialized
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>
int main(void) {
  int ends[2], wrong = 0;
  if (pipe(ends))
    return 2;
  for (int value = 0; value < 256; value++) {
    unsigned char sent = value, *message = malloc(64);
    struct iovec part = {message, 64};
    if (write(ends[1], &sent, 1) != 1 || readv(ends[0], &part, 1) != 1)
      return 2;
    if (message[0] != value)
      wrong++;
    free(message);
  }
  return wrong;
}
