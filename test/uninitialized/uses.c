// RUN: for level in -O0 -O2; do %scc-cc -w $level -fscc-uninitialized %s -o %t && \
// RUN:   %every-bug %s %t || exit 1; done
#include <fcntl.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static volatile int faulty, sink;
static void *volatile kept;

struct record {
  long id;
  int count;
  short port;
  bool is_open;
  char grade, *name;
  double weight;
};

APART static struct record *make(void) {
  struct record *record = kept = malloc(sizeof *record);
  record->id = 1;
  if (!faulty)
    *record = (struct record){1, 2, 3, true, 'a', "name", 4};
  return record;
}

APART static void note(void) { sink++; }
APART static int count_of(const struct record *record) { return record->count; }
APART static bool is_large(int count) { return count > 100; }

APART static void members(void) {
  if (make()->count) // BUG use-of-uninitialized-value
    note();
  if (make()->port == 80) // BUG use-of-uninitialized-value
    note();
  if (make()->is_open) // BUG use-of-uninitialized-value
    note();
  if (make()->weight < 1) // BUG use-of-uninitialized-value
    note();
  switch (make()->grade) { // BUG use-of-uninitialized-value
  case 'a':
    note();
    break;
  case 'b':
    puts("b");
  }
}

APART static void travels(void) {
  if (count_of(make()) == 7) // BUG use-of-uninitialized-value
    note();
  if (is_large(make()->count)) // BUG use-of-uninitialized-value
    note();
  struct record *counter = make();
  counter->count++;
  note();
  if (((struct record *)kept)->count == 1) // BUG use-of-uninitialized-value
    note();
  int sum;
  if (!faulty)
    sum = 0;
  for (int i = 0; i < 3 + sink % 2; i++)
    sum += sink;
  if (sum < 0) // BUG use-of-uninitialized-value
    note();
}

APART static void addresses_and_sizes(void) {
  static volatile char table[16];
  sink = table[make()->count & 15];    // BUG use-of-uninitialized-value
  kept = malloc(make()->count & 1023); // BUG use-of-uninitialized-value
}

APART static void output(void) {
  const int file = open("/dev/null", O_WRONLY);
  char line[64];
  if (!faulty)
    memset(line, 0, sizeof line);
  strcpy(line, "text");
  sink = write(file, line, sizeof line);             // BUG use-of-uninitialized-value
  fwrite(line, 8, 8, stdout);                        // BUG use-of-uninitialized-value
  sink = writev(file, &(struct iovec){line, 40}, 1); // BUG use-of-uninitialized-value
  printf("%d", make()->count);                       // BUG use-of-uninitialized-value
  char *word = kept = malloc(16);
  if (!faulty)
    strcpy(word, "word");
  sink = strcmp(kept, line); // BUG use-of-uninitialized-value

  // Padding may go out, and so may what is only copied or masked away.
  struct {
    char tag;
    long value;
  } padded;
  padded.tag = 1;
  padded.value = 2;
  sink = write(file, &padded, sizeof padded);
  unsigned bits, copy;
  copy = bits;
  bits = (copy & ~15U) | 5;
  if ((bits & 15) != 5)
    abort();
}

APART static void leave_dead_locals(void) {
  char wide[4096];
  kept = wide;
}

APART static void prints_over_dead_locals(void) {
  printf("%d", make()->count); // BUG use-of-uninitialized-value
}

APART static void sends(char *packet) {
  char *payload = kept = malloc(512);
  if (!faulty)
    memset(payload, 0, 512);
  memcpy(packet, payload, 512);
  sink = write(open("/dev/null", O_WRONLY), packet + 128, 64); // BUG use-of-uninitialized-value
}

__attribute__((disable_sanitizer_instrumentation)) APART static void lends_over_dead_locals(void) {
  char packet[512];
  sends(packet);
}

__attribute__((no_sanitize("address"))) APART static void exempt_from_bounds(void) {
  if (make()->count) // BUG use-of-uninitialized-value
    note();
  const int null = open("/dev/null", O_WRONLY);
  sink = write(null, &make()->count, sizeof(int)); // BUG use-of-uninitialized-value
  const struct record *record = make();
  sink = write(null, calloc(4, 1), 8);
  if (record->is_open) // BUG use-of-uninitialized-value
    note();
}

// A record may go to any place in a log, and takes its padding along.
APART static void logs_padding(void) {
  struct {
    long position;
    bool is_last;
  } entry;
  entry.position = 1;
  entry.is_last = true;
  char *log = kept = calloc(64, 1);
  memcpy(log + 3, &entry, sizeof entry);
  sink = write(open("/dev/null", O_WRONLY), kept, 64);
  const struct header {
    int magic, version, length;
  } *page = kept;
  sink = write(open("/dev/null", O_WRONLY), page, 64);
}

APART static void branches_on(const struct record *record) {
  if (record->is_open) // BUG use-of-uninitialized-value
    note();
}

// Unchecked code cannot write a local before its address has got out, so even one byte is certain.
APART static void before_getting_out(void) {
  int (*volatile unchecked)(void) = getpgrp;
  struct record record;
  char marks[8];
  record.id = marks[sink & 1] = 1;
  if (!faulty)
    record.is_open = marks[5] = false;
  unchecked();
  if (marks[5 + (sink < 0)]) // BUG use-of-uninitialized-value
    note();
  static void (*volatile look)(const struct record *) = branches_on;
  look(&record);
}

APART static void after_setjmp(void) {
  const struct record *record = make();
  jmp_buf back;
  if (!setjmp(back) && record->is_open) // BUG use-of-uninitialized-value
    note();
}

__attribute__((no_sanitize("memory"))) static void exempt(void) {
  if (make()->count)
    note();
}

int main(int argc, char **argv) {
  faulty = atoi(argv[argc - 1]);
  members();
  travels();
  addresses_and_sizes();
  output();
  leave_dead_locals();
  prints_over_dead_locals();
  leave_dead_locals();
  lends_over_dead_locals();
  exempt_from_bounds();
  logs_padding();
  before_getting_out();
  after_setjmp();
  exempt();
}
