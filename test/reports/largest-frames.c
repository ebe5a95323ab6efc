// A stack overflow says which functions hold the stack.
// RUN: %scc-cc -g -pthread %s -o %t && %t && %reports %t over | FileCheck %s
// RUN: %scc-cc -g -pthread -static %s -o %t && %t && %reports %t over | FileCheck %s
// CHECK:      largest frames:
// CHECK-NEXT: {{ 7[0-9]{5} }}bytes in 1 frame of hoard {{.*}}largest-frames.c
// CHECK-NEXT: bytes in {{[0-9]+}} frames of descend
// CHECK:      Thread T1 created by T0 here:
// CHECK-NEXT: in main
#include <pthread.h>

static int descend(long depth) { return depth ? descend(depth - 1) + 1 : 0; }

static void *hoard(void *depth) {
  volatile char buffer[700000];
  buffer[0] = (char)descend((long)depth);
  return 0;
}

int main(int argc, char **argv) {
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 1 << 20);
  pthread_t thread;
  pthread_create(&thread, &small, hoard, (void *)(argc > 1 ? 1000000L : 10L));
  return pthread_join(thread, 0);
}
