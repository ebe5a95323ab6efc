// No length of a format, a number, a date or a list is beyond the checks.
// RUN: %scc-cc -w -O1 -fno-builtin %s -o %t && %every-bug %s %t
#define _GNU_SOURCE
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { MANY = 300 };
static int over;

static void *room(size_t size) { return calloc(size - over, 1); }

static char *repeated(const char *start, const char *part, const char *end) {
  char *text = strcpy(malloc(strlen(start) + MANY * strlen(part) + strlen(end) + 1), start);
  for (int i = 0; i < MANY; i++)
    strcat(text, part);
  return strcat(text, end);
}

// The terminator is missing when `over` is 1.
static char *cut(const char *text) {
  size_t size = strlen(text) + 1;
  return memcpy(room(size), text, size - over);
}

// A va_list of MANY good pointers and then `last`, as the x86-64 ABI lays it out.
static void *list_ending_in(void *last) {
  static void *stack[MANY + 1];
  static va_list list;
  for (int i = 0; i < MANY; i++)
    stack[i] = calloc(8, 1);
  stack[MANY] = last;
  list->gp_offset = 48;
  list->overflow_arg_area = stack;
  return list;
}

static void scan_and_print(void) {
  char *words = repeated("", "word ", "last"), *format = repeated("", "%s ", "%s");
  vsscanf(words, format, list_ending_in(room(5)));      // BUG heap-buffer-overflow
  vsnprintf(0, 0, format, list_ending_in(cut("last"))); // BUG heap-buffer-overflow
  char *out = room(MANY + 5);
  vsprintf(out, format, list_ending_in("last")); // BUG heap-buffer-overflow
}

static void parse(void) {
  strtol(cut(repeated("-", "0", "17")), 0, 0);  // BUG heap-buffer-overflow
  strtol(cut(repeated("0x", "f", "")), 0, 0);   // BUG heap-buffer-overflow
  strtod(cut(repeated("3.", "14", "e+10")), 0); // BUG heap-buffer-overflow
  strtol(cut(repeated("", "0", "8")), 0, 8);    // These stop before the end.
  strtod(cut(repeated("3.", "14", ".1")), 0);
  char *date = cut(repeated("2020", " ", "1"));
  strptime(date, "%Y %m", &(struct tm){0});    // BUG heap-buffer-overflow
  strptime(date, "%Y %m %d", &(struct tm){0}); // BUG heap-buffer-overflow
  strptime(date, "%Y", &(struct tm){0});
}

static void use_descriptors(void) {
  int ends[2];
  socketpair(AF_UNIX, SOCK_DGRAM, 0, ends);
  // Descriptors that are not open are not looked at.
  select(FD_SETSIZE, calloc(8, 1), 0, 0, &(struct timeval){0});
  dup2(ends[0], 64);
  select(65, room(16), 0, 0, &(struct timeval){0}); // BUG heap-buffer-overflow

  // The first buffer is also shorter than it claims, but its message fits.
  send(ends[1], "1", 1, 0);
  send(ends[1], "12345678", 8, 0);
  struct iovec vectors[] = {{malloc(4), 100}, {room(8), 100}};
  struct mmsghdr messages[] = {{{0, 0, &vectors[0], 1}}, {{0, 0, &vectors[1], 1}}};
  recvmmsg(ends[0], messages, 2, 0, 0); // BUG heap-buffer-overflow
}

int main(int argc, char **argv) {
  over = atoi(argv[1]);
  scan_and_print();
  parse();
  use_descriptors();
}
