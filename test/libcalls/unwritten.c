// Under -fscc-uninitialized a library call writes exactly what it says it has, and uses only what it
// depends on. Each fault happens when `over` is 1.
// RUN: %scc-cc -w -O0 -fscc-uninitialized %s -o %t && %every-bug %s %t
// RUN: %scc-cc -w -O2 -fscc-uninitialized -D_FORTIFY_SOURCE=2 %s -o %t && %every-bug %s %t
#define _GNU_SOURCE
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <pwd.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static int over, null;
static volatile long sink;
static FILE *nowhere;

#define USE(value) ((value) == 42 ? (void)(sink = 1) : (void)0)

static void *fresh(size_t size) {
  void *volatile block = malloc(size);
  return block;
}

static FILE *file_of(const char *bytes, size_t size) {
  FILE *file = tmpfile();
  fwrite(bytes, 1, size, file);
  rewind(file);
  return file;
}

static void read_less_than_asked(void) {
  FILE *items = file_of("1234567", 7), *memory = fmemopen("1234567", 7, "r");
  FILE *lines = file_of("a\0b\nrest", 8);
  char *bytes = fresh(16);
  fread(bytes, 4, 4, items);
  USE(bytes[6 + over]); // BUG use-of-uninitialized-value
  fread(bytes = fresh(16), 16, 1, memory);
  USE(bytes[6 + over]); // BUG use-of-uninitialized-value
  fgets(bytes = fresh(16), 16, lines);
  USE(bytes[4 + over]); // BUG use-of-uninitialized-value

  int ends[2];
  socketpair(AF_UNIX, SOCK_DGRAM, 0, ends);
  write(ends[1], "12345", 5);
  struct iovec parts[] = {{fresh(3), 3}, {bytes = fresh(8), 8}};
  readv(ends[0], parts, 2);
  USE(bytes[1 + over]); // BUG use-of-uninitialized-value
}

static void fail_and_write_nothing(void) {
  struct stat *status = fresh(sizeof *status);
  stat(over ? "/missing" : "/", status);
  USE(status->st_mode); // BUG use-of-uninitialized-value
  unsigned char *pair = fresh(2);
  sscanf(over ? "1 x" : "1 2", "%hhu %hhu", pair, pair + 1);
  USE(pair[0]);
  USE(pair[1]); // BUG use-of-uninitialized-value
  char *text = fresh(16);
  snprintf(text, 16, "%d", 100 + over);
  USE(text[3 + over]); // BUG use-of-uninitialized-value
}

static void print(const char *format, ...) {
  va_list list;
  va_start(list, format);
  vfprintf(nowhere, format, list); // BUG use-of-uninitialized-value
  va_end(list);
}

static void use_what_the_format_names(void) {
  const int *number = fresh(sizeof *number);
  const long double *real = fresh(sizeof *real);
  char *text = memcpy(fresh(8), "abc", 3);
  fprintf(nowhere, over ? "%f %d" : "%f", 1.0, *number);       // BUG use-of-uninitialized-value
  fprintf(nowhere, over ? "%d %Lf" : "%d", 1, *real);          // BUG use-of-uninitialized-value
  fprintf(nowhere, "%.*s", 3 + over, text);                    // BUG use-of-uninitialized-value
  sink = memcmp(text, over ? "abcde" : "abxde", 5 + !nowhere); // BUG use-of-uninitialized-value
  print(over ? "%2$d %1$d" : "%d", 1, *number);
}

struct record {
  char kind;
  int flags;
  long amount;
};

static void send_structs(void) {
  struct record *records = fresh(2 * sizeof *records);
  for (int i = 0; i < 2; i++) {
    records[i].kind = 1;
    records[i].amount = 2;
    if (i + over < 2)
      records[i].flags = 3;
  }
  fwrite(records, sizeof *records, 2, nowhere); // BUG use-of-uninitialized-value
  write(null, records, 2 * sizeof *records);    // BUG use-of-uninitialized-value

  struct pollfd *polls = fresh(sizeof *polls);
  polls->fd = over ? null : -1;
  poll(polls, 1, 0); // BUG use-of-uninitialized-value
  struct sockaddr_in *address = fresh(sizeof *address);
  address->sin_family = AF_INET;
  address->sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  if (!over)
    address->sin_port = 0;
  bind(-1, (struct sockaddr *)address, sizeof *address); // BUG use-of-uninitialized-value
}

struct sample {
  short key;
  char value;
};

static int by_key(const void *a, const void *b) {
  const struct sample *one = a, *other = b;
  if (one->key != other->key) // BUG use-of-uninitialized-value
    return one->key - other->key;
  return one->key < 0 ? one->value - other->value : 0;
}

// Whatever byte an unwritten value holds, some other element brings the same to its place.
static void sort_every_byte(void) {
  struct sample *samples = fresh(512 * sizeof *samples);
  for (int i = 0; i < 512; i++) {
    samples[i].key = i < 256 ? 1 : -1;
    if (i >= 256)
      samples[i].value = i;
  }
  qsort(samples, 512, sizeof *samples, by_key);
  for (int i = 0; i < 256; i++)
    USE(samples[i].value);

  samples = fresh(2 * sizeof *samples);
  samples[1].key = 1;
  if (!over)
    samples[0].key = 2;
  qsort(samples, 2, sizeof *samples, by_key);
}

static void copy_states(void) {
  struct sample *samples = fresh(3 * sizeof *samples);
  for (int i = 0; i < 3; i++)
    samples[i].key = 2 - i;
  samples[0].value = 1;
  qsort(samples, 3, sizeof *samples, by_key);
  USE(samples[2 - 2 * over].value); // BUG use-of-uninitialized-value

  void *(*volatile copy)(void *, const void *, size_t) = memcpy;
  long *from = (long *)strcpy(fresh(16), "1234567"), *to = calloc(16, 1);
  copy(to, from, 16);
  USE(to[over]); // BUG use-of-uninitialized-value
}

int main(int argc, char **argv) {
  over = atoi(argv[1]);
  null = open("/dev/null", O_WRONLY);
  nowhere = fdopen(null, "w");
  read_less_than_asked();
  fail_and_write_nothing();
  use_what_the_format_names();
  send_structs();
  copy_states();
  sort_every_byte();
}
