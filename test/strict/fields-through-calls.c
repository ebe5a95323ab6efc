// RUN: for level in -O0 -O2; do %scc-cc -w $level -fscc-fields %s -o %t && \
// RUN:   %every-bug %s %t || exit 1; done
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

static volatile int over, sink;

struct account {
  char name[8];
  int is_admin;
  char note[12];
  long balance;
};
struct message {
  long length;
  char text[];
};
struct writer {
  char *at;
};
struct unrelated {
  int first, second, third;
};

APART static void put(char *to, int index) {
  to[index] = 1; // BUG intra-object-overflow
}
APART void put_further(char *to, int index) { put(to + 1, index - 1); }

APART static void copy(char *to, size_t size) {
  memset(to, 0, size); // BUG intra-object-overflow
}
APART static void copy_text(char *to, const char *text) {
  strcpy(to, text); // BUG intra-object-overflow
}

APART static void through_cursor(struct account *account, struct writer *writer) {
  writer->at = account->note;
  for (int i = 0; i < 12 + over; i++)
    *writer->at++ = 0; // BUG intra-object-overflow
}

APART static void views(struct account *account) {
  struct unrelated *wider = (struct unrelated *)account->name;
  sink = over ? wider->third : wider->second; // BUG intra-object-overflow
}

APART static void last_members(struct message *message) {
  message->text[20] = 1;
  message->text[-over] = 1; // BUG intra-object-overflow
}

APART static void move_cursor(struct writer *writer, char *to) { writer->at = to; }

APART static long containers(char *name, char *note, char *text) {
  struct account *same = (struct account *)name;
  struct account *around = (struct account *)(note - offsetof(struct account, note));
  memset(name - offsetof(struct account, name), 0, sizeof *same);
  return same->balance + around->balance + ((struct message *)text - 1)->length;
}

int main(int argc, char **argv) {
  over = atoi(argv[argc - 1]);
  struct account *account = calloc(1, sizeof *account);
  struct message *message = calloc(1, 64);
  struct writer writer;
  put_further(account->name, 7 + over);
  copy(account->note, 12 + over);
  copy_text(account->name, over ? "12345678" : "1234567");
  through_cursor(account, &writer);
  views(account);
  last_members(message);
  sink = containers(account->name, account->note, message->text);

  // Somebody else has moved the cursor, so its bound no longer holds.
  writer.at = account->name;
  move_cursor(&writer, (char *)account + 20);
  *writer.at = 0;
}
