// RUN: %scc-cc -w -O0 -fscc-fields %s -o %t && %every-bug %s %t
// RUN: %scc-cc -w -O2 -fscc-fields %s -o %t && %every-bug %s %t
// RUN: %reports %t 1 | grep "the 8-byte field 'account.name'"
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct account {
  long id;
  char name[8];
  int is_admin;
  union {
    char few[2];
    char many[8];
  };
  char trailing[1];
} global;

static volatile int over;
static void *volatile kept;

static void legal(struct account *heap) {
  heap->trailing[20] = 1;
  heap->few[5] = 1;
  ((struct account *)(heap->name - offsetof(struct account, name)))->is_admin = 1;
  char *name = heap->name;
  struct account *owner = (struct account *)(name - offsetof(struct account, name));
  owner->id = 1;
  memset(heap, 0, sizeof *heap);
  char *either = over ? heap->name : (char *)heap;
  either[over ? 0 : 20] = 0;
}

int main(int argc, char **argv) {
  over = atoi(argv[1]);
  struct account local, *heap = kept = calloc(1, 100);
  kept = &local;
  legal(heap);
  local.name[7 + over] = 1;                // BUG intra-object-overflow
  heap->name[-over] = 1;                   // BUG intra-object-overflow
  memset(global.name, 0, 8 + over);        // BUG intra-object-overflow
  sprintf(heap->name, "%*d", 7 + over, 1); // BUG intra-object-overflow
  for (char *p = global.name; p < global.name + 8 + over; p++)
    *p = 'x'; // BUG intra-object-overflow
}
