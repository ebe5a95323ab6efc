#!/bin/sh
# An event library without the flag asks the program for a buffer, reads into it and calls back. Whatever
# byte arrives, it is initialised, and the program must run without a report.
# unchecked: libloop.so
set -e
cat > loop.c <<'END'
#include <unistd.h>
struct span { unsigned char *base; size_t length; };
void poll_once(int fd, void (*get_room)(struct span *), void (*on_data)(struct span *, long)) {
  struct span room;
  get_room(&room);
  on_data(&room, read(fd, room.base, room.length));
}
END
cat > app.c <<'END'
#include <stdlib.h>
#include <unistd.h>
struct span { unsigned char *base; size_t length; };
void poll_once(int, void (*)(struct span *), void (*)(struct span *, long));
static int expected, wrong;
static void get_room(struct span *room) { room->base = malloc(room->length = 4096); }
static void on_data(struct span *room, long count) {
  if (count != 1 || room->base[0] != expected) wrong++;
  free(room->base);
}
int main(void) {
  int ends[2];
  if (pipe(ends)) return 2;
  for (expected = 0; expected < 256; expected++) {
    unsigned char opcode = expected;
    if (write(ends[1], &opcode, 1) != 1) return 2;
    poll_once(ends[0], get_room, on_data);
  }
  return wrong;
}
END
$CC -O2 -fno-sanitize=address -fPIC -shared loop.c -o libloop.so
$CC -O2 -g -fscc-uninitialized app.c -L. -lloop -Wl,-rpath,"$PWD" -o app
./app
