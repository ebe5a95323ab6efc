// Most entries of a long VLA are not filled in until they are asked for. Each function here is a site of its
// own, and so meets them in that state.
// RUN: for level in -O0 -O2; do %scc-cc -w $level %s -o %t && %every-bug %s %t || exit 1; done
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline)) static

static volatile long length = 20000, over;
static volatile char sink;
static char lasting[1], *volatile kept;

static char *hide(char *pointer) {
  __asm__ volatile("" : "+r"(pointer));
  return pointer;
}

APART void overflow_from_start(void) {
  char bytes[length];
  sink = hide(bytes)[length - 1 + over]; // BUG stack-buffer-overflow
}

APART void overflow_from_middle(void) {
  char bytes[length];
  sink = hide(bytes + 9000)[length - 9001 + over]; // BUG stack-buffer-overflow
}

APART void underflow_from_middle(void) {
  char bytes[length];
  sink = hide(bytes + 9000)[-9000 - over]; // BUG stack-buffer-overflow
}

APART void jump_from_middle(void) {
  char first[length];
  char second[length];
  const long distance = (long)hide(first) - (long)hide(second);
  sink = hide(second + 9000)[over * (long)hide((char *)distance)]; // BUG stack-buffer-overflow
}

APART void overflow_in_libc(void) {
  char bytes[length];
  static char text[30000];
  memset(text, 'a', length - 9001 + over);
  strcpy(hide(bytes + 9000), text); // BUG stack-buffer-overflow
  memset(text, 0, sizeof text);
}

APART void negative_length(void) {
  char bytes[over ? -2000L : 1];
  sink = *hide(bytes); // BUG stack-buffer-overflow
}

// The pointer is made where no check sees it, so the entries stay as they were.
APART void keep_middle(void) {
  char bytes[length];
  char *middle = bytes;
  __asm__ volatile("add $9000, %0" : "+r"(middle));
  kept = over ? middle : lasting;
}

APART void keep_used_middle(void) {
  char bytes[length];
  *hide(bytes + 9000) = 1;
  kept = over ? bytes + 9000 : lasting;
}

// What a long VLA has left is no obstacle to a shorter one, nor to a walk through a longer one.
APART void reuse_stack(long size, int walks) {
  char bytes[size];
  for (long i = 0; i < (walks ? size : 1); i += 500)
    *hide(bytes + i) = 1;
}

static jmp_buf landing;

APART void abandon(void) {
  char bytes[3 * length];
  hide(bytes);
  longjmp(landing, 1);
}

int main(int argc, char **argv) {
  over = atoi(argv[argc - 1]);
  keep_middle();
  sink = *kept; // BUG stack-use-after-return
  keep_used_middle();
  sink = *kept; // BUG stack-use-after-return
  overflow_from_start();
  overflow_from_middle();
  underflow_from_middle();
  jump_from_middle();
  overflow_in_libc();
  negative_length();
  if (!setjmp(landing))
    abandon();
  for (long size = 3000; size < 70000; size += 6007)
    reuse_stack(size, 0), reuse_stack(70000 - size, size > 40000);
}
