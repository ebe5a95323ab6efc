#include "signals.h"

#include "check/departures.h"
#include "forwarding.h"
#include "lookup/lookup.h"
#include "report/report.h"
#include "shared/control.h"
#include "shared/shadow.h"

#include <signal.h>
#include <ucontext.h>

// Any function of UBSan's runtime will do, which libFuzzer brings along too.
extern void __ubsan_handle_add_overflow(void) __attribute__((weak));

static bool exclusive_signals[NSIG]; // those that the program cannot take from us

static bool is_stack_overflow(uintptr_t address, uintptr_t sp) {
  const uintptr_t below = 4096, slack = 1 << 20;
  struct scc_range stack = scc_current_thread().stack;
  // A big frame moves the stack pointer far beyond the end before anything is touched.
  return address + below >= sp && address < scc_max(sp + 65536, stack.low + slack) &&
         (address < sp + 65536 || sp + ((uintptr_t)1 << 32) > stack.low);
}

// A fault in unmapped memory may be an overflow that no check could see: through a pointer that had left
// its base behind, or into the hole after a mapping.
static void blame_object(struct scc_report *report) {
  struct scc_object object;
  if (!scc_find_departure(report->address, &object)) {
    scc_describe(scc_round_down(report->address, SCC_PAGE) - 1, &object);
    if (object.kind != SCC_MAPPING || scc_contains(&object, report->address))
      return;
  }
  report->error = SCC_OVERFLOW;
  report->object = object;
  report->object.unconfirmed = false;
}

static void take_usual_effect(int number) {
  exclusive_signals[number] = false;
  signal(number, SIG_DFL);
  raise(number);
}

static void handle(int number, siginfo_t *info, void *context) {
  enum { PAGE_FAULT = 14, FAULT_WAS_WRITE = 2 };
  // A signal that was sent is no fault, and has its usual effect, unless it is a way to give up.
  bool was_sent = info->si_code <= 0;
  if (was_sent && number != SIGABRT && number != SIGILL && number != SIGTRAP) {
    take_usual_effect(number);
    return;
  }
  const greg_t *registers = ((const ucontext_t *)context)->uc_mcontext.gregs;
  struct scc_report report = {.error = SCC_SIGNAL,
                              .site = {registers[REG_RIP], registers[REG_RSP], registers[REG_RBP]},
                              .address = was_sent ? 0 : (uintptr_t)info->si_addr,
                              .signal = number};
  if ((number == SIGSEGV || number == SIGBUS) && registers[REG_TRAPNO] == PAGE_FAULT) {
    report.action = registers[REG_ERR] & FAULT_WAS_WRITE ? SCC_WRITING : SCC_READING;
    if (is_stack_overflow(report.address, report.site.sp))
      report.error = SCC_STACK_OVERFLOW;
    else if (number == SIGSEGV && info->si_code == SEGV_MAPERR && report.address >= SCC_PAGE)
      blame_object(&report);
  }
  scc_report(&report);
  take_usual_effect(number); // In a survey.
}

// Under handle_segv=2 and so on, the program's calls to replace our handler succeed and do nothing.
// The runtime itself may, to end the process after a report.
static bool is_exclusive(int number) {
  return (unsigned)number < NSIG && exclusive_signals[number] &&
         !scc_holds_lock(&scc_unforked.report);
}

// glibc's other name for it.
int __sigaction(int number, const struct sigaction *action, struct sigaction *old);

SCC_REPLACES int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  return (scc_wrappers.sigaction ? scc_wrappers.sigaction
                                 : __sigaction)(number, is_exclusive(number) ? 0 : action, old);
}

SCC_REPLACES sighandler_t signal(int number, sighandler_t handler) {
  if (is_exclusive(number))
    return SIG_DFL;
  return (scc_wrappers.signal ? scc_wrappers.signal : ssignal)(number, handler);
}

static void install(int number, enum scc_level level) {
  const struct scc_options *options = &scc_control.options;
  level = level == SCC_AUTO ? options->handle_segv : level;
  struct sigaction ours = {.sa_sigaction = handle,
                           .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
  struct sigaction old;
  if (level == SCC_OFF || sigaction(number, &ours, &old))
    return;
  exclusive_signals[number] = level == SCC_EXCLUSIVE || !options->allow_user_segv_handler;
  if (old.sa_handler != SIG_DFL && !__ubsan_handle_add_overflow)
    sigaction(number, &old, 0);
}

void scc_install_signal_handlers(void) {
  const struct scc_options *options = &scc_control.options;
  install(SIGABRT, options->handle_abort);
  install(SIGBUS, options->handle_sigbus);
  install(SIGFPE, options->handle_sigfpe);
  install(SIGILL, options->handle_sigill);
  install(SIGSEGV, options->handle_segv);
  install(SIGTRAP, options->handle_sigtrap);
}
