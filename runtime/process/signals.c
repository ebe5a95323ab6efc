#include "signals.h"

#include "report/report.h"
#include "shared/control.h"
#include "shared/shadow.h"

#include <signal.h>
#include <ucontext.h>

// Any function of UBSan's runtime will do, which libFuzzer brings along too.
extern void __ubsan_handle_add_overflow(void) __attribute__((weak));

static bool is_stack_overflow(uintptr_t address, uintptr_t sp) {
  const uintptr_t below = 4096, slack = 1 << 20;
  struct scc_range stack = scc_current_thread().stack;
  // A big frame moves the stack pointer far beyond the end before anything is touched.
  return address + below >= sp && address < scc_max(sp + 65536, stack.low + slack) &&
         (address < sp + 65536 || sp + ((uintptr_t)1 << 32) > stack.low);
}

static void handle(int number, siginfo_t *info, void *context) {
  enum { PAGE_FAULT = 14, FAULT_WAS_WRITE = 2 };
  // A signal that was sent is no fault, and has its usual effect.
  if (info->si_code <= 0 && number != SIGABRT) {
    signal(number, SIG_DFL);
    raise(number);
    return;
  }
  const greg_t *registers = ((const ucontext_t *)context)->uc_mcontext.gregs;
  struct scc_report report = {.error = SCC_SIGNAL,
                              .site = {registers[REG_RIP], registers[REG_RSP], registers[REG_RBP]},
                              .address = number == SIGABRT ? 0 : (uintptr_t)info->si_addr,
                              .signal = number};
  if ((number == SIGSEGV || number == SIGBUS) && registers[REG_TRAPNO] == PAGE_FAULT) {
    report.action = registers[REG_ERR] & FAULT_WAS_WRITE ? SCC_WRITING : SCC_READING;
    if (is_stack_overflow(report.address, report.site.sp))
      report.error = SCC_STACK_OVERFLOW;
  }
  scc_report(&report);
}

static void install(int number) {
  struct sigaction ours = {.sa_sigaction = handle,
                           .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
  struct sigaction old;
  if (sigaction(number, &ours, &old) == 0 && old.sa_handler != SIG_DFL &&
      !__ubsan_handle_add_overflow)
    sigaction(number, &old, 0);
}

void scc_install_signal_handlers(void) {
  if (scc_control.options.handle_abort)
    install(SIGABRT);
  if (!scc_control.options.handle_segv)
    return;
  install(SIGSEGV);
  install(SIGBUS);
  install(SIGFPE);
}
