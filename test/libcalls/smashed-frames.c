// However far a call overruns a local, and on any stack, the report names that call.
// DEFINE: %{run} = for where in main thread; do for size in 40 300 520 5000 300000; do \
// DEFINE:   for call in read fread fgets sscanf fscanf vsscanf recv; do \
// DEFINE:     SCC_OPTIONS=symbolize=0 %reports %t $where $call $size \
// DEFINE:       | grep -A1 'stack-buffer-overflow' | grep -q "in $call$" \
// DEFINE:       || { echo "missed $where $call $size"; exit 1; }; \
// DEFINE:     %t $where $call 16 || exit 1; \
// DEFINE:   done; done; done
// RUN: %scc-cc -w -O0 %s -o %t && %{run}
// RUN: %scc-cc -w -O2 %s -o %t && %{run}
// RUN: %scc-cc -w -O2 -D_FORTIFY_SOURCE=2 -fomit-frame-pointer %s -o %t && %{run}
// RUN: %reports %t main readv 300 | FileCheck %s
#define _GNU_SOURCE
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

static const char *call;
static size_t size;
static char *text;
static int file, ends[2];

static long scan(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  long count = vsscanf(text, format, arguments);
  va_end(arguments);
  return count;
}

// Each call stores `size` bytes.
__attribute__((noinline)) static long load(void) {
  char header[16];
  FILE *in = fdopen(file, "r");
  if (!strcmp(call, "read"))
    return read(file, header, size);
  if (!strcmp(call, "fread"))
    return (long)fread(header, size, 1, in);
  if (!strcmp(call, "fgets"))
    return !!fgets(header, (int)size, in);
  if (!strcmp(call, "sscanf"))
    return sscanf(text, "%s", header);
  if (!strcmp(call, "fscanf"))
    return fscanf(in, "%[x]", header);
  if (!strcmp(call, "vsscanf"))
    return scan("%s", header);
  if (!strcmp(call, "recv"))
    return recv(ends[1], header, size, 0);
  // CHECK: WRITE of size 300 at {{.*}} in readv
  // CHECK-NEXT: #0 {{.*}} in load {{.*}}smashed-frames.c:[[@LINE+1]]
  return readv(file, &(struct iovec){header, size}, 1);
}

static void *run(void *unused) { exit(load() <= 0); }

int main(int argc, char **argv) {
  call = strdup(argv[2]);
  size = strtoul(argv[3], 0, 10);
  text = memset(calloc(size, 1), 'x', size - 1);
  file = memfd_create("text", 0);
  pwrite(file, text, size, 0);
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  send(ends[0], text, size, MSG_DONTWAIT);
  pthread_t thread;
  if (!strcmp(argv[1], "thread") && !pthread_create(&thread, 0, run, 0))
    pthread_join(thread, 0);
  run(0);
}
