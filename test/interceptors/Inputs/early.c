#include <stdio.h>
#include <string.h>

static char seen[32];

static int succeed(void) { return strcmp(seen, "resolver 2.5"); }

static void *resolve(void) {
  memcpy(seen, "resolver", strlen("resolver"));
  return succeed;
}

static int check(void) __attribute__((ifunc("resolve")));

__attribute__((constructor)) static void construct(void) { sprintf(strchr(seen, 0), " %.1f", 2.5); }

int main(void) { return check(); }
