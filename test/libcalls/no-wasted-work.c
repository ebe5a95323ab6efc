// A check reads no further than its call does, and sprintf formats once. The text goes on into a page
// that cannot be read, and the program counts its calls of vsnprintf, with which the runtime measures.
// RUN: %scc-cc -w -O1 -fno-builtin %s -Wl,--wrap=vsnprintf -o %t && %t
#define _GNU_SOURCE
#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

static int measured;

int __real_vsnprintf(char *, size_t, const char *, va_list);
int __wrap_vsnprintf(char *out, size_t size, const char *format, va_list arguments) {
  measured++;
  return __real_vsnprintf(out, size, format, arguments);
}

static void take_the_start_of(char *text) {
  char *rest = text, *(*volatile find)(const char *, int) = strchr;
  assert(strtol(text, 0, 10) == 1 && strtod(text, 0) == 1 && strcmp(text, "1 2") < 0);
  assert(strchr(text, ' ') && find(text, ' ') && strpbrk(text, " ") && strspn(text, "1") == 1);
  assert(strptime(text, "%d", &(struct tm){0}));
  for (int i = 0; i < 10; i++)
    assert(strtok_r(rest, " ", &rest) && strsep(&rest, " "));
  assert(strtok(rest, " ") && strtok(0, " "));
}

int main(void) {
  char *text = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int i = 0; i < 8192; i++)
    text[i] = i % 2 ? ' ' : '1';
  mprotect(text + 4096, 4096, PROT_NONE);
  take_the_start_of(text);

  char exact[16], roomy[64];
  assert(sprintf(exact, "%s=%d;%03x%c", "key", -12345, 10, '!') == sizeof exact - 1);
  assert(sprintf(roomy, "%-10s %8.2f %g %p", "pi", 3.14159, 1e100, roomy) < 64);
  assert(!measured);
}
