// The x86-64 side: the functions that the script calls, and a host that invokes it.
#include "objects.h"

#include <stdio.h>

#define SHOW(name)                                                                                 \
  __attribute__((overloadable)) void rsShow(name object) {                                         \
    printf(#name " %ld %ld %ld %ld\n", object.a, object.b, object.c, object.d);                    \
  }
SHOW(rs_allocation)
SHOW(rs_element)
SHOW(rs_sampler)
SHOW(rs_script)
SHOW(rs_type)

// A handle arrives with only its first word, and the runtime completes it.
__attribute__((overloadable)) void rsSetObject(rs_allocation *to, rs_allocation from) {
  *to = (rs_allocation){from.a, from.a + 1, from.a + 2, from.a + 3};
}

__attribute__((overloadable)) void rsSetObject(rs_type *to, rs_type from) {
  *to = (rs_type){from.a, from.a + 1, from.a + 2, from.a + 3};
}

struct arguments {
  int count;
  rs_allocation allocation;
  rs_type type;
};

void invoke_show(struct arguments *arguments) __asm__(".helper_show");
void show_each(const long *words);

int main(int argc, char **argv) {
  (void)argv;
  show_each((const long[]){1, 2, 3, 4, 5, 6});
  invoke_show(&(struct arguments){argc + 2, {.a = 10}, {.a = 20}});
  return 0;
}
