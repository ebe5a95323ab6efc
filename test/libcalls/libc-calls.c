// Each call goes one unit too far when `over` is 1, and just fits when it is 0.
// RUN: %scc-cc -w -O0 -fno-builtin %s -o %t && %every-bug %s %t
// RUN: %scc-cc -w -O2 %s -o %t && %every-bug %s %t
// RUN: %scc-cc -w -O2 -D_FORTIFY_SOURCE=2 %s -o %t && %every-bug %s %t
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

static int over;
static volatile long sink;
static void *volatile kept;
static const char *volatile seven = "1234567";
static const wchar_t *volatile wide = L"1234567";

// A block that is one byte short, and zeroed beyond that so that libc stops.
static void *room(size_t size) {
  kept = calloc(size - over, 1);
  return kept;
}

__attribute__((noinline, no_sanitize("address"))) static void *holding(const void *bytes,
                                                                       size_t size) {
  volatile char *block = room(size);
  for (size_t i = 0; i < size; i++)
    block[i] = ((const char *)bytes)[i];
  return (void *)block;
}

static char *text(void) { return holding(seven, 8); }
static wchar_t *wide_text(void) { return holding(wide, 32); }

static void memory_and_strings(void) {
  memcpy(room(8), seven, 8);              // BUG heap-buffer-overflow
  memset(room(8), 1, 8);                  // BUG heap-buffer-overflow
  sink = memcmp(text(), seven, 8);        // BUG heap-buffer-overflow
  kept = memchr(text(), 'x', 8);          // BUG heap-buffer-overflow
  sink = strlen(text());                  // BUG heap-buffer-overflow
  sink = strnlen(text(), 100);            // BUG heap-buffer-overflow
  strcpy(room(8), seven);                 // BUG heap-buffer-overflow
  strncpy(room(12), seven, 12);           // BUG heap-buffer-overflow
  strcat(room(8), seven);                 // BUG heap-buffer-overflow
  strncat(room(4), seven, 3);             // BUG heap-buffer-overflow
  sink = strcmp(text(), seven);           // BUG heap-buffer-overflow
  sink = strncasecmp(seven, text(), 100); // BUG heap-buffer-overflow
  kept = strchr(text(), 'x');             // BUG heap-buffer-overflow
  kept = strstr(text(), "xy");            // BUG heap-buffer-overflow
  sink = strspn(text(), seven);           // BUG heap-buffer-overflow
  kept = strdup(text());                  // BUG heap-buffer-overflow
  sink = atoi(text());                    // BUG heap-buffer-overflow
  sink = strtod(text(), NULL);            // BUG heap-buffer-overflow
  sink = wcslen(wide_text());             // BUG heap-buffer-overflow
  wcscpy(room(32), wide);                 // BUG heap-buffer-overflow
  wmemset(room(32), 1, 8);                // BUG heap-buffer-overflow
  sink = mbstowcs(room(32), seven, 100);  // BUG heap-buffer-overflow
  char *both = strcpy(kept = malloc(32), seven);
  strcpy(both + 8 - over, both); // BUG strcpy-param-overlap
}

static void through_pointers(void) {
  void *(*volatile copy)(void *, const void *, size_t) = memcpy;
  size_t (*volatile measure)(const char *) = strlen;
  copy(room(8), seven, 8); // BUG heap-buffer-overflow
  sink = measure(text());  // BUG heap-buffer-overflow
}

static void format_list(char *out, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(out, 100, format, arguments); // BUG heap-buffer-overflow
  va_end(arguments);
}

static void scan_list(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsscanf(seven, format, arguments); // BUG heap-buffer-overflow
  va_end(arguments);
}

static void formats(void) {
  printf("%d %f %Lf %s|", 1, 2.0, 3.0L, text());  // BUG heap-buffer-overflow
  printf("%2$.*1$s|", 8, text());                 // BUG heap-buffer-overflow
  printf("%ls|", wide_text());                    // BUG heap-buffer-overflow
  printf("%n|", (int *)room(4));                  // BUG heap-buffer-overflow
  sprintf(room(9), "%s%d", seven, 1);             // BUG heap-buffer-overflow
  swprintf(room(32), 100, L"%ls", wide);          // BUG heap-buffer-overflow
  sscanf(seven, "%s", (char *)room(8));           // BUG heap-buffer-overflow
  sscanf(seven, "%*1d%ld", (long *)room(8));      // BUG heap-buffer-overflow
  swscanf(wide, L"%l[0-9]", (wchar_t *)room(32)); // BUG heap-buffer-overflow
  format_list(room(8), "%s", seven);
  scan_list("%4c", room(4));
}

static void files_and_time(void) {
  int zero = open("/dev/zero", O_RDWR), ends[2];
  FILE *lines = fmemopen((void *)seven, 7, "r");
  time_t now = 0;
  socketpair(AF_UNIX, SOCK_DGRAM, 0, ends);
  sink = read(zero, room(8), 8);                      // BUG heap-buffer-overflow
  sink = write(zero, text(), 8);                      // BUG heap-buffer-overflow
  sink = readv(zero, &(struct iovec){room(8), 8}, 1); // BUG heap-buffer-overflow
  sink = send(ends[0], text(), 8, 0);                 // BUG heap-buffer-overflow
  sink = recv(ends[1], room(8), 100, 0);              // BUG heap-buffer-overflow
  kept = fgets(room(8), 100, lines);                  // BUG heap-buffer-overflow
  sink = fwrite(text(), 2, 4, stdout);                // BUG heap-buffer-overflow
  sink = puts(text());                                // BUG heap-buffer-overflow
  sink = access(text(), F_OK);                        // BUG heap-buffer-overflow
  sink = stat("/", room(sizeof(struct stat)));        // BUG heap-buffer-overflow
  kept = realpath("/", room(2));                      // BUG heap-buffer-overflow
  sink = strftime(room(5), 100, "%Y", gmtime(&now));  // BUG heap-buffer-overflow
  kept = gmtime_r(&now, room(sizeof(struct tm)));     // BUG heap-buffer-overflow
}

static void jump_into_neighbour(void) {
  char *own = kept = malloc(32), *other = kept = malloc(32);
  volatile long distance = ((long)other - (long)own) * over;
  strcpy(own + distance, seven);                // BUG heap-buffer-overflow
  memcpy(own + distance, seven, strlen(seven)); // BUG heap-buffer-overflow
}

int main(int argc, char **argv) {
  over = atoi(argv[1]);
  memory_and_strings();
  through_pointers();
  formats();
  files_and_time();
  jump_into_neighbour();
}
