// Unchecked code calls every intercepted function, once within bounds and once a character beyond.
//
// RUN: %clang-cc -g -w -fno-builtin -fPIC -shared -std=gnu17 %s -o %t.so
// RUN: %scc-cc %t.so -o %t && %every-bug %s %t
//
// The same from an object file in the executable, and under the preloaded library.
// RUN: %clang-cc -g -w -fno-builtin -c -std=gnu17 %s -o %t.o
// RUN: %scc-cc %t.o -o %t && %every-bug %s %t
// RUN: %clang-cc %t.so -L%build/lib/scc-clang -Wl,-rpath,%build/lib/scc-clang -lscc-preload -o %t
// RUN: %every-bug %s %t
//
// No function is left out here, and each is in glibc 2.35.
// RUN: sed -n 's/^SCC_INTERCEPTED(\(.*\))/\1/p' %root/runtime/include/scc/intercepted.def > %t.all
// RUN: llvm-nm -uj %t.so | awk -F @GLIBC_2. '$2 <= 35 { print $1 }' > %t.called
// RUN: not grep -vxFf %t.called %t.all
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>
#include <wchar.h>

int __strdup(), __strndup(), __asprintf_chk(), __dprintf_chk(), __explicit_bzero_chk(),
    __fgets_chk(), __fgets_unlocked_chk(), __fprintf_chk(), __fread_chk(), __fread_unlocked_chk(),
    __fwprintf_chk(), __memcpy_chk(), __memmove_chk(), __mempcpy_chk(), __memset_chk(),
    __pread64_chk(), __pread_chk(), __printf_chk(), __read_chk(), __recv_chk(), __recvfrom_chk(),
    __snprintf_chk(), __sprintf_chk(), __stpcpy_chk(), __stpncpy_chk(), __strcat_chk(),
    __strcpy_chk(), __strncat_chk(), __strncpy_chk(), __swprintf_chk(), __vasprintf_chk(),
    __vdprintf_chk(), __vfprintf_chk(), __vfwprintf_chk(), __vprintf_chk(), __vsnprintf_chk(),
    __vsprintf_chk(), __vswprintf_chk(), __vwprintf_chk(), __wcpcpy_chk(), __wcpncpy_chk(),
    __wcscat_chk(), __wcscpy_chk(), __wcsncat_chk(), __wcsncpy_chk(), __wmemcpy_chk(),
    __wmemmove_chk(), __wmempcpy_chk(), __wmemset_chk(), __wprintf_chk();
#define ANY ((size_t)-1 / 8)

// Every block has room for 8 characters. `n` is 8 or 9, and so is the size of `filling`.
enum { ROOM = 8 };
static size_t n;
static long used; // Or a call without side effects would be dropped.
static char plenty[99], filling[99];
static wchar_t wide_plenty[99], wide_filling[99];

static char *bytes(void) { return calloc(ROOM, 1); }
static wchar_t *wide_bytes(void) { return calloc(ROOM, sizeof(wchar_t)); }

// These strings take up `n` characters. Unchecked code may put the terminator in the gap.
static char *run_of(char character) {
  char *text = bytes();
  for (size_t i = 0; i < n; i++)
    text[i] = i + 1 < n ? character : 0;
  return text;
}

static char *text(void) { return run_of('a'); }

static wchar_t *wide_text(void) {
  wchar_t *text = wide_bytes();
  for (size_t i = 0; i < n; i++)
    text[i] = i + 1 < n ? 'a' : 0;
  return text;
}

static FILE *line(void) { return fmemopen(filling, n - 1, "r"); }

// A socket with `n` bytes to read.
static int ready(void) {
  int ends[2];
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  write(ends[1], plenty, n);
  return ends[0];
}

static struct iovec *vectors(void) {
  static struct iovec list[2];
  list[1] = (struct iovec){bytes(), n};
  return list;
}

static struct msghdr *message(void) {
  static struct msghdr header;
  header = (struct msghdr){.msg_iov = vectors(), .msg_iovlen = 2};
  return &header;
}

// A va_list whose one argument is on the stack, as the x86-64 ABI lays it out.
static void *list_of(const void *argument) {
  static const void *stack;
  static va_list list;
  stack = argument;
  list->gp_offset = 48;
  list->overflow_arg_area = &stack;
  return list;
}

static void try_copies(void) {
  memcpy(bytes(), plenty, n);                             // BUG heap-buffer-overflow
  __memcpy_chk(bytes(), plenty, n, ANY);                  // BUG heap-buffer-overflow
  memcpy(plenty, bytes(), n);                             // BUG heap-buffer-overflow
  mempcpy(bytes(), plenty, n);                            // BUG heap-buffer-overflow
  __mempcpy_chk(bytes(), plenty, n, ANY);                 // BUG heap-buffer-overflow
  memmove(plenty, bytes(), n);                            // BUG heap-buffer-overflow
  __memmove_chk(plenty, bytes(), n, ANY);                 // BUG heap-buffer-overflow
  bcopy(plenty, bytes(), n);                              // BUG heap-buffer-overflow
  memccpy(bytes(), plenty, 1, n);                         // BUG heap-buffer-overflow
  wmemcpy(wide_bytes(), wide_plenty, n);                  // BUG heap-buffer-overflow
  __wmemcpy_chk(wide_bytes(), wide_plenty, n, ANY);       // BUG heap-buffer-overflow
  wmempcpy(wide_bytes(), wide_plenty, n);                 // BUG heap-buffer-overflow
  __wmempcpy_chk(wide_bytes(), wide_plenty, n, ANY);      // BUG heap-buffer-overflow
  wmemmove(wide_bytes(), wide_plenty, n);                 // BUG heap-buffer-overflow
  __wmemmove_chk(wide_bytes(), wide_plenty, n, ANY);      // BUG heap-buffer-overflow
  memset(bytes(), 0, n);                                  // BUG heap-buffer-overflow
  __memset_chk(bytes(), 0, n, ANY);                       // BUG heap-buffer-overflow
  bzero(bytes(), n);                                      // BUG heap-buffer-overflow
  explicit_bzero(bytes(), n);                             // BUG heap-buffer-overflow
  __explicit_bzero_chk(bytes(), n, ANY);                  // BUG heap-buffer-overflow
  wmemset(wide_bytes(), 0, n);                            // BUG heap-buffer-overflow
  __wmemset_chk(wide_bytes(), 0, n, ANY);                 // BUG heap-buffer-overflow
  strcpy(bytes(), filling);                               // BUG heap-buffer-overflow
  __strcpy_chk(bytes(), filling, ANY);                    // BUG heap-buffer-overflow
  stpcpy(bytes(), filling);                               // BUG heap-buffer-overflow
  __stpcpy_chk(bytes(), filling, ANY);                    // BUG heap-buffer-overflow
  strcpy(plenty, text());                                 // BUG heap-buffer-overflow
  strcat(bytes(), filling);                               // BUG heap-buffer-overflow
  __strcat_chk(bytes(), filling, ANY);                    // BUG heap-buffer-overflow
  strncpy(bytes(), "", n);                                // BUG heap-buffer-overflow
  __strncpy_chk(bytes(), "", n, ANY);                     // BUG heap-buffer-overflow
  stpncpy(bytes(), "", n);                                // BUG heap-buffer-overflow
  __stpncpy_chk(bytes(), "", n, ANY);                     // BUG heap-buffer-overflow
  strncat(bytes(), "0123456789", n - 1);                  // BUG heap-buffer-overflow
  __strncat_chk(bytes(), "0123456789", n - 1, ANY);       // BUG heap-buffer-overflow
  wcscpy(wide_bytes(), wide_filling);                     // BUG heap-buffer-overflow
  __wcscpy_chk(wide_bytes(), wide_filling, ANY);          // BUG heap-buffer-overflow
  wcpcpy(wide_bytes(), wide_filling);                     // BUG heap-buffer-overflow
  __wcpcpy_chk(wide_bytes(), wide_filling, ANY);          // BUG heap-buffer-overflow
  wcscat(wide_bytes(), wide_filling);                     // BUG heap-buffer-overflow
  __wcscat_chk(wide_bytes(), wide_filling, ANY);          // BUG heap-buffer-overflow
  wcsncpy(wide_bytes(), L"", n);                          // BUG heap-buffer-overflow
  __wcsncpy_chk(wide_bytes(), L"", n, ANY);               // BUG heap-buffer-overflow
  wcpncpy(wide_bytes(), L"", n);                          // BUG heap-buffer-overflow
  __wcpncpy_chk(wide_bytes(), L"", n, ANY);               // BUG heap-buffer-overflow
  wcsncat(wide_bytes(), L"0123456789", n - 1);            // BUG heap-buffer-overflow
  __wcsncat_chk(wide_bytes(), L"0123456789", n - 1, ANY); // BUG heap-buffer-overflow
  strdup(text());                                         // BUG heap-buffer-overflow
  __strdup(text());                                       // BUG heap-buffer-overflow
  strndup(text(), 99);                                    // BUG heap-buffer-overflow
  __strndup(text(), 99);                                  // BUG heap-buffer-overflow
  wcsdup(wide_text());                                    // BUG heap-buffer-overflow
  strxfrm(bytes(), filling, 99);                          // BUG heap-buffer-overflow
  wcsxfrm(wide_bytes(), wide_filling, 99);                // BUG heap-buffer-overflow
}

static void try_comparisons(void) {
  used = (long)memcmp(plenty, bytes(), n);                  // BUG heap-buffer-overflow
  used = (long)bcmp(plenty, bytes(), n);                    // BUG heap-buffer-overflow
  used = (long)__memcmpeq(plenty, bytes(), n);              // BUG heap-buffer-overflow
  used = (long)strcmp(text(), "aaaaaaaaaa");                // BUG heap-buffer-overflow
  used = (long)strcasecmp(text(), "aaaaaaaaaa");            // BUG heap-buffer-overflow
  used = (long)strcoll(text(), "aaaaaaaaaa");               // BUG heap-buffer-overflow
  used = (long)strncmp("aaaaaaaaaa", text(), 99);           // BUG heap-buffer-overflow
  used = (long)strncasecmp("aaaaaaaaaa", text(), 99);       // BUG heap-buffer-overflow
  used = (long)strstr(text(), "b");                         // BUG heap-buffer-overflow
  used = (long)strcasestr("b", text());                     // BUG heap-buffer-overflow
  used = (long)memmem(bytes(), n, "b", 1);                  // BUG heap-buffer-overflow
  used = (long)wmemcmp(wide_bytes(), wide_plenty, n);       // BUG heap-buffer-overflow
  used = (long)wcscmp(wide_text(), L"aaaaaaaaaa");          // BUG heap-buffer-overflow
  used = (long)wcscasecmp(wide_text(), L"aaaaaaaaaa");      // BUG heap-buffer-overflow
  used = (long)wcscoll(wide_text(), L"aaaaaaaaaa");         // BUG heap-buffer-overflow
  used = (long)wcsncmp(L"aaaaaaaaaa", wide_text(), 99);     // BUG heap-buffer-overflow
  used = (long)wcsncasecmp(L"aaaaaaaaaa", wide_text(), 99); // BUG heap-buffer-overflow
  used = (long)wcsstr(wide_text(), L"b");                   // BUG heap-buffer-overflow
}

static void try_searches(void) {
  used = (long)strlen(text());                             // BUG heap-buffer-overflow
  used = (long)strnlen(text(), 99);                        // BUG heap-buffer-overflow
  used = (long)wcslen(wide_text());                        // BUG heap-buffer-overflow
  used = (long)wcsnlen(wide_text(), 99);                   // BUG heap-buffer-overflow
  used = (long)memchr(bytes(), 1, n);                      // BUG heap-buffer-overflow
  used = (long)wmemchr(wide_bytes(), 1, n);                // BUG heap-buffer-overflow
  used = (long)rawmemchr(text(), 0);                       // BUG heap-buffer-overflow
  used = (long)memrchr(bytes(), 1, n);                     // BUG heap-buffer-overflow
  used = (long)strchr(text(), 'b');                        // BUG heap-buffer-overflow
  used = (long)strchrnul(text(), 'b');                     // BUG heap-buffer-overflow
  used = (long)strrchr(text(), 'b');                       // BUG heap-buffer-overflow
  used = (long)wcschr(wide_text(), 'b');                   // BUG heap-buffer-overflow
  used = (long)wcsrchr(wide_text(), 'b');                  // BUG heap-buffer-overflow
  used = (long)strspn(text(), "a");                        // BUG heap-buffer-overflow
  used = (long)strcspn(text(), "b");                       // BUG heap-buffer-overflow
  used = (long)strpbrk("b", text());                       // BUG heap-buffer-overflow
  used = (long)wcsspn(wide_text(), L"a");                  // BUG heap-buffer-overflow
  used = (long)wcscspn(wide_text(), L"b");                 // BUG heap-buffer-overflow
  used = (long)wcspbrk(wide_text(), L"b");                 // BUG heap-buffer-overflow
  used = (long)strtok(text(), ",");                        // BUG heap-buffer-overflow
  used = (long)strtok_r(text(), ",", &(char *){0});        // BUG heap-buffer-overflow
  used = (long)strsep(&(char *){text()}, ",");             // BUG heap-buffer-overflow
  used = (long)wcstok(wide_text(), L",", &(wchar_t *){0}); // BUG heap-buffer-overflow
  used = (long)strtol(text(), 0, 16);                      // BUG heap-buffer-overflow
  used = (long)strtoul(text(), 0, 16);                     // BUG heap-buffer-overflow
  used = (long)strtoll(text(), 0, 16);                     // BUG heap-buffer-overflow
  used = (long)strtoull(text(), 0, 16);                    // BUG heap-buffer-overflow
  used = (long)strtod(run_of('1'), 0);                     // BUG heap-buffer-overflow
}

static void try_printing(void) {
  FILE *sink = fopen("/dev/null", "w");
  int null = fileno(sink);
  printf("%s", text());                                               // BUG heap-buffer-overflow
  __printf_chk(1, "%s", text());                                      // BUG heap-buffer-overflow
  vprintf("%s", list_of(text()));                                     // BUG heap-buffer-overflow
  __vprintf_chk(1, "%s", list_of(text()));                            // BUG heap-buffer-overflow
  fprintf(sink, "%d %s", 1, text());                                  // BUG heap-buffer-overflow
  __fprintf_chk(sink, 1, "%d %s", 1, text());                         // BUG heap-buffer-overflow
  vfprintf(sink, "%s", list_of(text()));                              // BUG heap-buffer-overflow
  __vfprintf_chk(sink, 1, "%s", list_of(text()));                     // BUG heap-buffer-overflow
  dprintf(null, "%s", text());                                        // BUG heap-buffer-overflow
  __dprintf_chk(null, 1, "%s", text());                               // BUG heap-buffer-overflow
  vdprintf(null, "%s", list_of(text()));                              // BUG heap-buffer-overflow
  __vdprintf_chk(null, 1, "%s", list_of(text()));                     // BUG heap-buffer-overflow
  asprintf(&(char *){0}, "%s", text());                               // BUG heap-buffer-overflow
  __asprintf_chk(&(char *){0}, 1, "%s", text());                      // BUG heap-buffer-overflow
  vasprintf(&(char *){0}, "%s", list_of(text()));                     // BUG heap-buffer-overflow
  __vasprintf_chk(&(char *){0}, 1, "%s", list_of(text()));            // BUG heap-buffer-overflow
  sprintf(bytes(), "%s", filling);                                    // BUG heap-buffer-overflow
  __sprintf_chk(bytes(), 1, ANY, "%s", filling);                      // BUG heap-buffer-overflow
  vsprintf(bytes(), "%s", list_of(filling));                          // BUG heap-buffer-overflow
  __vsprintf_chk(bytes(), 1, ANY, "%s", list_of(filling));            // BUG heap-buffer-overflow
  snprintf(bytes(), 99, "%s", filling);                               // BUG heap-buffer-overflow
  __snprintf_chk(bytes(), 99, 1, ANY, "%s", filling);                 // BUG heap-buffer-overflow
  vsnprintf(bytes(), 99, "%s", list_of(filling));                     // BUG heap-buffer-overflow
  __vsnprintf_chk(bytes(), 99, 1, ANY, "%s", list_of(filling));       // BUG heap-buffer-overflow
  wprintf(L"%ls", wide_text());                                       // BUG heap-buffer-overflow
  __wprintf_chk(1, L"%ls", wide_text());                              // BUG heap-buffer-overflow
  vwprintf(L"%ls", list_of(wide_text()));                             // BUG heap-buffer-overflow
  __vwprintf_chk(1, L"%ls", list_of(wide_text()));                    // BUG heap-buffer-overflow
  fwprintf(sink, L"%s", text());                                      // BUG heap-buffer-overflow
  __fwprintf_chk(sink, 1, L"%s", text());                             // BUG heap-buffer-overflow
  vfwprintf(sink, L"%s", list_of(text()));                            // BUG heap-buffer-overflow
  __vfwprintf_chk(sink, 1, L"%s", list_of(text()));                   // BUG heap-buffer-overflow
  swprintf(wide_bytes(), 99, L"%s", filling);                         // BUG heap-buffer-overflow
  __swprintf_chk(wide_bytes(), 99, 1, ANY, L"%s", filling);           // BUG heap-buffer-overflow
  vswprintf(wide_bytes(), 99, L"%s", list_of(filling));               // BUG heap-buffer-overflow
  __vswprintf_chk(wide_bytes(), 99, 1, ANY, L"%s", list_of(filling)); // BUG heap-buffer-overflow
}

static void try_transfers(void) {
  FILE *sink = fopen("/dev/null", "w");
  int null = fileno(sink), zero = open("/dev/zero", O_RDONLY);
  read(zero, bytes(), n);                                      // BUG heap-buffer-overflow
  __read_chk(zero, bytes(), n, ANY);                           // BUG heap-buffer-overflow
  pread(zero, bytes(), n, 0);                                  // BUG heap-buffer-overflow
  __pread_chk(zero, bytes(), n, 0, ANY);                       // BUG heap-buffer-overflow
  pread64(zero, bytes(), n, 0);                                // BUG heap-buffer-overflow
  __pread64_chk(zero, bytes(), n, 0, ANY);                     // BUG heap-buffer-overflow
  recv(ready(), bytes(), 99, 0);                               // BUG heap-buffer-overflow
  __recv_chk(ready(), bytes(), 99, ANY, 0);                    // BUG heap-buffer-overflow
  recvfrom(ready(), bytes(), 99, 0, 0, 0);                     // BUG heap-buffer-overflow
  __recvfrom_chk(ready(), bytes(), 99, ANY, 0, 0, 0);          // BUG heap-buffer-overflow
  write(null, bytes(), n);                                     // BUG heap-buffer-overflow
  pwrite(null, bytes(), n, 0);                                 // BUG heap-buffer-overflow
  pwrite64(null, bytes(), n, 0);                               // BUG heap-buffer-overflow
  send(ready(), bytes(), n, 0);                                // BUG heap-buffer-overflow
  sendto(ready(), bytes(), n, 0, 0, 0);                        // BUG heap-buffer-overflow
  readv(zero, vectors(), 2);                                   // BUG heap-buffer-overflow
  preadv(zero, vectors(), 2, 0);                               // BUG heap-buffer-overflow
  preadv64(zero, vectors(), 2, 0);                             // BUG heap-buffer-overflow
  writev(null, vectors(), 2);                                  // BUG heap-buffer-overflow
  pwritev(null, vectors(), 2, 0);                              // BUG heap-buffer-overflow
  pwritev64(null, vectors(), 2, 0);                            // BUG heap-buffer-overflow
  recvmsg(ready(), message(), 0);                              // BUG heap-buffer-overflow
  sendmsg(ready(), message(), 0);                              // BUG heap-buffer-overflow
  fread(bytes(), 1, n, fdopen(zero, "r"));                     // BUG heap-buffer-overflow
  __fread_chk(bytes(), ANY, 1, n, fdopen(zero, "r"));          // BUG heap-buffer-overflow
  (fread_unlocked)(bytes(), 1, n, fdopen(zero, "r"));          // BUG heap-buffer-overflow
  __fread_unlocked_chk(bytes(), ANY, 1, n, fdopen(zero, "r")); // BUG heap-buffer-overflow
  fwrite(bytes(), 1, n, sink);                                 // BUG heap-buffer-overflow
  (fwrite_unlocked)(bytes(), 1, n, sink);                      // BUG heap-buffer-overflow
  fgets(bytes(), 99, line());                                  // BUG heap-buffer-overflow
  __fgets_chk(bytes(), ANY, 99, line());                       // BUG heap-buffer-overflow
  (fgets_unlocked)(bytes(), 99, line());                       // BUG heap-buffer-overflow
  __fgets_unlocked_chk(bytes(), ANY, 99, line());              // BUG heap-buffer-overflow
  fputs(text(), sink);                                         // BUG heap-buffer-overflow
  (fputs_unlocked)(text(), sink);                              // BUG heap-buffer-overflow
  puts(text());                                                // BUG heap-buffer-overflow
}

int main(int argc, char **argv) {
  n = ROOM + atoi(argv[1]);
  memset(filling, 'a', n - 1);
  wmemset(wide_filling, 'a', n - 1);
  try_copies();
  try_comparisons();
  try_searches();
  try_printing();
  try_transfers();
  memcpy(plenty, plenty + ROOM, n); // BUG memcpy-param-overlap
}

// REQUIRES: debian
