#!/bin/sh
# The kind is out before the helper starts, so it survives another thread's _exit.
set -e
cat > race.c <<'END'
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
volatile int ten = 10;
void *worker(void *unused) { char *volatile p = malloc(10); p[ten] = 1; return 0; }
int main(void) {
  pthread_t t;
  pthread_create(&t, 0, worker, 0);
  while (access("started", F_OK)) usleep(1000);
  _exit(0);
}
END
$CC -g race.c -o race -pthread
printf '#!/bin/sh\n: > started\nexec /bin/sleep 60\n' > slow
chmod +x slow
SCC_OPTIONS=explain_path=$PWD/slow ./race 2> log
grep 'heap-buffer-overflow on address 0x' log
