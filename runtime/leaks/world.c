#include "world.h"

#include "shared/control.h"
#include "shared/metadata.h"

#include <cpuid.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdio.h>
#include <string.h>
#include <sys/single_threaded.h>
#include <time.h>

// glibc keeps this signal for setuid, so it lets no thread block it, and gdb passes it on quietly.
enum { STOP_SIGNAL = 33, MOST_THREADS = 1 << 16, HAS_RESTORER = 0x04000000 };
enum { SYSCALL_INSTRUCTION = 0x050f };

struct kernel_action {
  void (*handler)(int, siginfo_t *, void *);
  unsigned long flags;
  void (*restorer)(void);
  uint64_t mask;
};

static struct kernel_action saved_action;
static struct scc_stopped_thread *stopped;
static int *signalled;
static _Atomic uint32_t arrivals, parked, is_stopping;
static bool sleepers_stay;

struct scc_stopped_thread scc_describe_thread(uintptr_t sp) {
  struct scc_range own;
  scc_find_own_stack(&own);
  struct scc_stopped_thread thread = {.stack = {sp, own.high},
                                      .thread_pointer = scc_thread_pointer()};
  if (!scc_in_range(own, sp)) {
    const uintptr_t signal_frames = 65536;
    thread.stack.high = sp + signal_frames;
    thread.left_stack = own;
  }
  return thread;
}

void scc_let_sleepers_sleep(void) { sleepers_stay = true; }

// SA_RESTART does not apply to calls such as poll and nanosleep.
static bool has_cut_call_short(const ucontext_t *context) {
  const greg_t *registers = context->uc_mcontext.gregs;
  uint16_t instruction = 0;
  return registers[REG_RAX] == -EINTR &&
         scc_read_safely(&instruction, (uintptr_t)registers[REG_RIP] - 2, 2) &&
         instruction == SYSCALL_INSTRUCTION;
}

static struct scc_stopped_thread describe_interrupted(const ucontext_t *context) {
  const mcontext_t *machine = &context->uc_mcontext;
  struct scc_stopped_thread thread =
      scc_describe_thread((uintptr_t)machine->gregs[REG_RSP] - SCC_RED_ZONE);
  thread.registers =
      (struct scc_range){(uintptr_t)machine->gregs, (uintptr_t)&machine->gregs[REG_RIP]};
  thread.vectors = (const struct _xstate *)machine->fpregs;
  return thread;
}

// Where a component lies in what XSAVE writes. That varies with the processor, and cpuid is slow.
static struct scc_range place_of_component(int number) {
  enum { XSAVE_LEAF = 0xd };
  static struct scc_range known[64];
  if (!known[number].high) {
    unsigned size, offset, c, d;
    __cpuid_count(XSAVE_LEAF, number, size, offset, c, d);
    known[number] = (struct scc_range){offset, (uintptr_t)offset + size};
  }
  return known[number];
}

void scc_for_each_vector_range(const struct _xstate *vectors,
                               void (*visit)(struct scc_range, void *), void *context) {
  enum { X87_AND_SSE = 3 };
  const uintptr_t start = (uintptr_t)vectors, sse = (uintptr_t)vectors->fpstate._xmm;
  visit((struct scc_range){sse, sse + sizeof vectors->fpstate._xmm}, context);
  const struct _fpx_sw_bytes *extension = (const struct _fpx_sw_bytes *)&vectors->xstate_hdr - 1;
  if (extension->magic1 != FP_XSTATE_MAGIC1)
    return;
  for (uint64_t used = vectors->xstate_hdr.xstate_bv & ~(uint64_t)X87_AND_SSE; used;
       used &= used - 1) {
    const struct scc_range place = place_of_component(__builtin_ctzll(used));
    visit((struct scc_range){start + place.low, start + place.high}, context);
  }
}

static void park(int number, siginfo_t *info, void *context) {
  (void)number;
  (void)info;
  if (!is_stopping)
    return;
  stopped[arrivals++] = describe_interrupted(context);
  parked++;
  while (is_stopping)
    scc_syscall(SYS_futex, &is_stopping, FUTEX_WAIT_PRIVATE, 1, 0);
  parked--;
  const uint64_t all_but_stop =
      ~((uint64_t)1 << (STOP_SIGNAL - 1)); // There may be a second census.
  while (sleepers_stay && has_cut_call_short(context))
    scc_syscall(SYS_rt_sigsuspend, &all_but_stop, sizeof all_but_stop);
}

__attribute__((naked)) static void return_from_signal(void) {
  __asm__("mov $15, %rax; syscall"); // rt_sigreturn
}

// A main thread that has called pthread_exit stays listed, and can no longer take a signal. Nor can
// the workers that the kernel adds to a process for io_uring.
static bool is_running(int thread) {
  char text[256] = {0};
  snprintf(text, sizeof text, "/proc/self/task/%d/stat", thread);
  long file = scc_syscall(SYS_open, text, O_RDONLY | O_CLOEXEC);
  long length = scc_syscall(SYS_read, file, text, sizeof text);
  scc_syscall(SYS_close, file);
  const char *name_end = length > 0 ? memrchr(text, ')', (size_t)length) : 0;
  return name_end && !memmem(text, (size_t)length, "(iou-", 5) && name_end[2] != 'Z' &&
         name_end[2] != 'X';
}

// Signals the threads that are new, and returns how many are running, or -1.
static long signal_threads(size_t *known) {
  _Alignas(8) char entries[2048] = {0};
  long folder = scc_syscall(SYS_open, "/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  long running = 0, length;
  while ((length = scc_syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0) {
    for (long at = 0; at < length; at += ((struct dirent64 *)(entries + at))->d_reclen) {
      int thread = 0;
      for (const char *c = ((struct dirent64 *)(entries + at))->d_name; *c >= '0'; c++)
        thread = thread * 10 + (*c - '0');
      if (!thread || thread == scc_syscall(SYS_gettid) || !is_running(thread))
        continue;
      running++;
      size_t i = 0;
      while (i < *known && signalled[i] != thread)
        i++;
      if (i == *known && i < MOST_THREADS) {
        signalled[(*known)++] = thread;
        scc_syscall(SYS_tgkill, scc_syscall(SYS_getpid), thread, STOP_SIGNAL);
      }
    }
  }
  scc_syscall(SYS_close, folder);
  return length < 0 ? -1 : running;
}

static void nap(void) { scc_syscall(SYS_nanosleep, &((struct timespec){0, 1000000}), 0); }

const struct scc_stopped_thread *scc_stop_world(size_t *count) {
  enum { MOST_NAPS = 10000 };
  if (!stopped) {
    stopped = scc_allocate_metadata(MOST_THREADS * sizeof *stopped);
    signalled = scc_allocate_metadata(MOST_THREADS * sizeof *signalled);
  }
  *count = 0;
  if (__libc_single_threaded) // Needs no /proc.
    return stopped;
  struct kernel_action action = {park, SA_SIGINFO | SA_RESTART | HAS_RESTORER, return_from_signal,
                                 UINT64_MAX};
  scc_syscall(SYS_rt_sigaction, STOP_SIGNAL, &action, &saved_action, sizeof action.mask);
  arrivals = 0;
  is_stopping = 1;
  size_t known = 0;
  for (int naps = 0; naps < MOST_NAPS; naps++, nap()) {
    *count = parked; // Read first: a thread may start another just before it stops.
    long running = signal_threads(&known);
    if (running < 0)
      break;
    if ((size_t)running == *count)
      return stopped;
  }
  saved_action = action; // A signal is still on its way, and must find our handler.
  return 0;
}

void scc_resume_world(void) {
  if (!is_stopping)
    return;
  is_stopping = 0;
  scc_syscall(SYS_futex, &is_stopping, FUTEX_WAKE_PRIVATE, INT_MAX);
  while (parked)
    nap();
  scc_syscall(SYS_rt_sigaction, STOP_SIGNAL, &saved_action, 0, sizeof saved_action.mask);
}
