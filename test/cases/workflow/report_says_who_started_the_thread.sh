#!/bin/sh
# A report from a worker says where that thread was created.
set -eu
cat > main.c <<'END'
#include <pthread.h>
#include <stdlib.h>
static void *work(void *block) {
  ((volatile char *)block)[8] = 1;
  return 0;
}
static void start_indexer(pthread_t *thread, void *block) { pthread_create(thread, 0, work, block); }
int main(void) {
  pthread_t thread;
  start_indexer(&thread, malloc(8));
  return pthread_join(thread, 0);
}
END
$CC -g -fsanitize=address -pthread main.c -o main
./main > log 2>&1 || true
grep -q start_indexer log || { echo "the report does not say where the thread was created"; exit 1; }
