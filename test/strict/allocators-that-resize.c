// Descriptions of an allocator that grows objects in place, grants spare room, may decline a release,
// and keeps its current pool in a global.
// RUN: grep '^//> ' %s | cut -c5- > %t.txt
// RUN: %scc-cc -w -O0 -fscc-allocators=%t.txt %s -o %t && %every-bug %s %t
// RUN: %scc-cc -w -O2 -fscc-allocators=%t.txt %s -o %t && %every-bug %s %t
//> allocate    take      pool=@current size=1
//> reallocate  move      pointer=1 size=2
//> release     give_back pointer=1 success=0
//> reset       clear     pool=1
//> resize      try_grow  pointer=1 size=2 success=nonzero
//> resize      push      pointer=1[0] size=1[8]*4bytes
//> usable-size room_of   pointer=1
#include <stdlib.h>

struct arena {
  char *next, *last;
};
struct list {
  int *items;
  size_t count;
};
_Thread_local struct arena *current;

// Each object has 32 bytes of room, after a header that says so.
void *take(size_t size) {
  current->last = current->next + 1;
  current->next += 33;
  current->last[-1] = 32;
  return current->last;
}
void *move(void *old, size_t size) { return take(size); }
size_t room_of(char *object) { return object[-1]; }
int give_back(void *object) { return object != current->last; }
_Bool try_grow(void *object, size_t size) { return size <= 32; }
int *push(struct list *list) { return &list->items[list->count++]; }
void clear(struct arena *arena) { arena->last = 0; }

int main(int argc, char **argv) {
  volatile int over = atoi(argv[1]);
  struct arena arena = {malloc(1000)};
  current = &arena;

  volatile char *grown = take(4), *roomy = take(4);
  try_grow((void *)grown, 10);
  try_grow((void *)grown, 100);
  grown[9 + over] = 1; // BUG pool-buffer-overflow
  roomy[3 + over] = 1; // BUG pool-buffer-overflow
  size_t room = room_of((char *)roomy);
  roomy[room - 1 + over] = 1; // BUG pool-buffer-overflow

  struct list list = {take(sizeof(int)), 1};
  *push(&list) = 1;
  ((volatile int *)list.items)[1 + over] = 1; // BUG pool-buffer-overflow

  volatile char *moved = move(take(2), 8), *newest = take(4);
  give_back((void *)grown);
  *grown = 1;
  if (over)
    give_back((void *)newest);
  *newest = 1; // BUG pool-use-after-free
  if (over)
    clear(&arena);
  *moved = 1; // BUG pool-use-after-free
}
