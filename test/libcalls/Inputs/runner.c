// Runs each generated call in processes of its own, and in three ways:
//
//   - with buffers that just fit, which must run clean;
//   - with each of those at the very end of a page, which shows that libc needs no more;
//   - with one of them a byte short, for each in turn, which must be reported.
//
// With -DUNWRITTEN it tries -fscc-uninitialized instead, in two ways:
//
//   - with its outputs unwritten, which must run clean, and after which each byte that has changed must
//     count as written, whatever it holds;
//   - with one of its inputs unwritten, for each in turn, which must be reported.
//
// It is built without checks. With an argument, it only runs the calls whose names contain that.
#define _GNU_SOURCE
#include "runner.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <malloc.h>
#include <nss.h>
#include <scc/abi_values.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/msg.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <syslog.h>
#include <unistd.h>

enum { FITS = -1, GUARDED = -2, REPORTED = 86, PAGE = 4096, NOBODY = 65534 };

// What a run tells the runner.
static struct {
  int pieces;
  bool is_unsupported;
  int error_number; // of a call that is unsupported
} *outcome;

#ifdef UNWRITTEN
static const bool tries_values = true;
#else
static const bool tries_values = false;
#endif

static int mode; // FITS, GUARDED, or the piece to spoil
int message_queue, shared_segment;

bool is_spoiled(void) { return outcome->pieces++ == mode; }

void call_is_unsupported(int error_number) {
  if (!outcome->is_unsupported) // The first failure is the cause of the others.
    outcome->error_number = error_number;
  outcome->is_unsupported = true;
}

static char *before_guard_page(size_t size) {
  size_t length = ((size / PAGE) + 1) * PAGE;
  char *start = mmap(0, length + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(start + length, PAGE, PROT_NONE);
  return start + length - size;
}

void *block(const void *bytes, size_t size) {
  volatile char *copy = mode == GUARDED ? before_guard_page(size)
                                        : malloc(size - (size && !tries_values && is_spoiled()));
  // The byte that is missing is there all the same, so that libc behaves as it does otherwise.
  for (size_t i = 0; i < size; i++)
    copy[i] = bytes ? ((const char *)bytes)[i] : 0;
  return (void *)copy;
}

void *handle(void *live) {
  if (tries_values || !is_spoiled())
    return live;
  void *volatile dead = malloc(256);
  free(dead);
  return dead; // NOLINT(clang-analyzer-unix.Malloc)
}

struct unwritten unwritten[MOST_UNWRITTEN];

static void *note_unwritten(void *piece, bool is_output) {
  struct unwritten *next = unwritten;
  while (next->start)
    next++;
  const size_t size = malloc_usable_size(piece);
  *next = (struct unwritten){piece, size, is_output ? memcpy(malloc(size), piece, size) : 0};
  return piece;
}

void *input(void *piece) { return is_spoiled() ? note_unwritten(piece, false) : piece; }

void *output(void *piece, bool may_hold_anything) {
  if (may_hold_anything)
    memset(piece, 0xa5, malloc_usable_size(piece));
  return note_unwritten(piece, true);
}

void check_outputs(void) {
  const int error_number = errno;
  for (const struct unwritten *each = unwritten; each->start; each++) {
    for (size_t i = 0; each->before && i < each->size; i++) {
      const uintptr_t address = (uintptr_t)each->start + i;
      if (each->start[i] != each->before[i] &&
          *(const char *)((address ^ SCC_VALUE_SHADOW_MASK) + SCC_VALUE_SHADOW_OFFSET)) {
        fprintf(stderr, "ERROR: byte %zu of output %td is not known to be written\n", i,
                each - unwritten);
        break;
      }
    }
  }
  errno = error_number;
}

// Whatever a call does, it stays in a new folder, without privileges or a terminal.
static void isolate(int log) {
  char folder[] = "run-XXXXXX";
  if (!mkdtemp(folder) || chdir(folder) || setsid() < 0)
    abort();
  if (geteuid() == 0 && (chown(".", NOBODY, NOBODY) || setgroups(1, &(gid_t){NOBODY}) ||
                         setgid(NOBODY) || setuid(NOBODY)))
    abort();
  int input = memfd_create("input", 0);
  pwrite(input, "1234567\n", 8, 0);
  dup2(input, STDIN_FILENO);
  dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  alarm(60);
}

static bool passes(const struct call *call, int how) {
  int log = memfd_create("log", 0), status = 0;
  mode = how;
  outcome->pieces = outcome->is_unsupported = 0;
  pid_t child = fork();
  if (!child) {
    isolate(log);
    call->run();
    _exit(errno == EFAULT);
  }
  waitpid(child, &status, 0);
  char text[600] = {0};
  pread(log, text, sizeof text - 1, 0);
  close(log);
  bool passed =
      how < 0 || outcome->is_unsupported
          ? status == 0 && !strstr(text, "ERROR")
          : WEXITSTATUS(status) == REPORTED &&
                strstr(text, tries_values ? "use-of-uninitialized-value" : "Sanitizer: heap-");
  if (!passed && how < 0)
    fprintf(stderr, "%s: status %#x %s\n%s", call->name, status,
            how == FITS ? "though all fits" : "at the end of a page", text);
  else if (!passed)
    fprintf(stderr, "%s: status %#x with buffer %d spoiled\n%s", call->name, status, how, text);
  return passed;
}

// A call may only fail for what a sandbox or a small system lacks. Any other failure means that its
// example is wrong, and tests nothing.
static bool is_refused(const struct call *call) {
  const int error = outcome->error_number;
  bool is_lacking = error == ENOSYS || error == EPERM || error == EACCES || error == EOPNOTSUPP ||
                    error == ENOENT || error == ENODEV;
  printf("%s: %s: %s\n", call->name, is_lacking ? "skipped" : "failed", strerror(error));
  return is_lacking;
}

// No call may reach a name server, nscd or the system log.
static void stay_local(void) {
  static const char *const databases[] = {"passwd",   "group",     "initgroups", "hosts",
                                          "networks", "protocols", "services",   "ethers"};
  for (size_t i = 0; i < sizeof databases / sizeof *databases; i++)
    __nss_configure_lookup(databases[i], "files");
  setlogmask(LOG_MASK(LOG_DEBUG));
}

int main(int argc, char **argv) {
  outcome = mmap(0, sizeof *outcome, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  stay_local();
  message_queue = msgget(IPC_PRIVATE, 0666);
  shared_segment = shmget(IPC_PRIVATE, PAGE, 0666);
  int failures = 0, count = 0, spoiled = 0;
  for (const struct call *call = calls; call->name; call++) {
    if (argc > 1 && !strstr(call->name, argv[1]))
      continue;
    count++;
    failures += (!tries_values && !passes(call, GUARDED)) + !passes(call, FITS);
    if (outcome->is_unsupported)
      failures += !is_refused(call);
    for (int piece = 0, pieces = outcome->pieces; piece < pieces; piece++, spoiled++)
      failures += !passes(call, piece);
  }
  msgctl(message_queue, IPC_RMID, 0);
  shmctl(shared_segment, IPC_RMID, 0);
  printf("%d calls, %d short buffers, %d failures\n", count, spoiled, failures);
  return failures || !spoiled;
}
