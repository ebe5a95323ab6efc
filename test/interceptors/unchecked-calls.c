// Overflows in unchecked code that a call's result does not show, and a function of each kind in each
// place where unchecked code can be. libcalls/every-c-function.test tries all the functions.
//
// RUN: %clang-cc -g -w -fno-builtin -fPIC -shared %s -o %t.so
// RUN: %scc-cc %t.so -o %t && %every-bug %s %t
//
// The same from an object file in the executable, and under the preloaded library.
// RUN: %clang-cc -g -w -fno-builtin -c %s -o %t.o
// RUN: %scc-cc %t.o -o %t && %every-bug %s %t
// RUN: %clang-cc %t.so -L%build/lib/scc-clang -Wl,-rpath,%build/lib/scc-clang -lscc-preload -o %t
// RUN: %every-bug %s %t
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

// Every block has room for 8 bytes, and `n` is 8 or 9.
enum { ROOM = 8 };
static size_t n;
static char plenty[99];

static char *bytes(void) { return calloc(ROOM, 1); }

// It takes up `n` bytes. Unchecked code may put the terminator in the gap.
static char *digits(void) {
  char *text = bytes();
  for (size_t i = 0; i < n; i++)
    text[i] = i + 1 < n ? '1' : 0;
  return text;
}

static FILE *stream_of(size_t size) { return fmemopen("a\0cdefghijkl", size, "r"); }

static int datagram(void) {
  int ends[2];
  socketpair(AF_UNIX, SOCK_DGRAM, 0, ends);
  send(ends[1], plenty, n, 0);
  return ends[0];
}

int main(int argc, char **argv) {
  n = ROOM + atoi(argv[1]);
  fgets(bytes(), 99, stream_of(n - 1));                     // BUG heap-buffer-overflow
  fread(bytes(), 6, 2, stream_of(n));                       // BUG heap-buffer-overflow
  recv(datagram(), bytes(), 99, MSG_TRUNC);                 // BUG heap-buffer-overflow
  memcpy(bytes(), plenty, n);                               // BUG heap-buffer-overflow
  memcpy(plenty, plenty + ROOM, n);                         // BUG memcpy-param-overlap
  n += strlen(digits()) > 99;                               // BUG heap-buffer-overflow
  n += strcmp(digits(), "11111111") > 99;                   // BUG heap-buffer-overflow
  n += atol(digits()) < 0;                                  // BUG heap-buffer-overflow
  snprintf(plenty, sizeof plenty, "%f %s", 1.0, digits());  // BUG heap-buffer-overflow
  sscanf(n > ROOM ? "12345678" : "1234567", "%s", bytes()); // BUG heap-buffer-overflow
}

// REQUIRES: debian
