// A limit that exceeds its buffer is no error while the data fits, and the call behaves as ever.
// RUN: %scc-cc -w -O0 %s -o %t && %t
// RUN: %scc-cc -w -O2 %s -o %t && %t
// RUN: %scc-cc -w -O2 -flto -static %s -o %t && %t
#define _GNU_SOURCE
#undef NDEBUG
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

static volatile size_t plenty = 100000;
static void *volatile kept;

static void *exactly(const char *bytes, size_t size) {
  return kept = memcpy(malloc(size), bytes, size);
}

static FILE *holding(const char *text) { return fmemopen((void *)text, strlen(text), "r"); }

static void streams(void) {
  char line[8];
  static char global[8];
  assert(fgets(line, (int)plenty, holding("123456\nmore")) && !strcmp(line, "123456\n"));
  assert(fgets(global, (int)plenty, holding("1234567")) && !strcmp(global, "1234567"));
  assert(!fgets(line, -(int)plenty, holding("1234567890")));
  assert(fread(line, 2, plenty, holding("abcdefg")) == 3 && line[6] == 'g');
  assert(fread(line, plenty, 3, holding("ABCDEFGH")) == 0 && line[7] == 'H');
  assert(fread(line, 0, plenty, holding("1234567890")) == 0);
  int ends[2];
  assert(!pipe(ends) && write(ends[1], "12345678", 8) == 8 && read(ends[0], line, plenty) == 8);
}

// NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion): sscanf is what is tested.
static void scans(void) {
  char word[4], rest[6], letters[2], *made;
  int number, used;
  assert(sscanf("abc 12 de f!", "%s %d %[^!]%n", word, &number, rest, &used) == 3);
  assert(!strcmp(word, "abc") && number == 12 && !strcmp(rest, "de f") && used == 11);
  assert(sscanf("x yz", "%2$s %1$9000s", word, rest) == 2 && !strcmp(word, "yz") && *rest == 'x');
  assert(sscanf("a-long-word b", "%*s %s", word) == 1 && *word == 'b');
  assert(sscanf("a-long-word", "%ms", &made) == 1 && !strcmp(made, "a-long-word"));
  assert(sscanf("ab", "%8c", letters) == 1 && letters[1] == 'b');
  assert(sscanf("no", "%d %s", &number, (char *)exactly("", 0)) == 0);
}
// NOLINTEND(bugprone-unchecked-string-to-number-conversion)

static void failures(void) {
  char *none = mmap(0, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), small[2];
  int zero = open("/dev/zero", O_RDWR);
  assert(open(none, O_RDONLY) == -1 && errno == EFAULT);
  assert(readv(zero, (struct iovec *)none, 1) == -1 && errno == EFAULT);
  assert(readv(zero, &(struct iovec){small, 2}, -1) == -1 && errno == EINVAL);
  assert(recvmsg(socket(AF_UNIX, SOCK_DGRAM, 0), (struct msghdr *)none, 0) == -1 &&
         errno == EFAULT);
  kept = "constant";
  assert(read(zero, kept, plenty) == -1 && errno == EFAULT);
  assert(read(-1, small, plenty) == -1 && errno == EBADF);
  assert(stat("", (struct stat *)exactly("", 1)) == -1 && errno == ENOENT);
  assert(waitpid(-1, (int *)exactly("", 1), WNOHANG) == -1 && errno == ECHILD);
  assert(bind(-1, (struct sockaddr *)small, (socklen_t)plenty) == -1 && errno == EBADF);
}

// These stop before the end of a text that has no terminator, and keep errno.
static void unterminated(void) {
  char *rest, out[4];
  struct tm day = {0};
  errno = EDOM;
  assert(strtok_r(exactly("a,bc", 4), ",", &rest) && *rest == 'b');
  assert(strstr(exactly("abcd", 4), "bc") && strspn(exactly("aab", 3), "a") == 2);
  assert(strptime(exactly("2020-12", 7), "%Y-%m", &day) && day.tm_mon == 11);
  assert(strtod(exactly("1.5x", 4), 0) == 1.5);
  assert(sprintf(out, "%.3s", (char *)exactly("abc", 3)) == 3);
  size_t (*volatile span)(const char *, const char *) = strcspn;
  assert(span(exactly("ab,c", 4), ",") == 2);
  assert(errno == EDOM);
  // The second character would not fit, so there is no terminator either.
  assert(setlocale(LC_CTYPE, "C.UTF-8"));
  assert(wcstombs(exactly("..", 2), L"\u00e9\u00e9", 3) == 2);
  assert(snprintf(out, 4, "%.2ls", (wchar_t *)exactly("\xe9\0\0", 4)) == 2);
}

static void *wait_for_input(void *file) {
  char line[8];
  return (void *)read(*(int *)file, line, plenty);
}

static void cancellation(void) {
  int ends[2];
  pthread_t thread;
  void *result;
  assert(!pipe(ends) && !pthread_create(&thread, 0, wait_for_input, ends));
  assert(!pthread_cancel(thread) && !pthread_join(thread, &result) && result == PTHREAD_CANCELED);
}

int main(void) {
  streams();
  scans();
  failures();
  unterminated();
  cancellation();
}

// REQUIRES: debian
