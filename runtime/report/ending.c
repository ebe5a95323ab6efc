// What an error does to the way that the process ends.
#include "draft.h"

#include "collector.h"
#include "shared/breakpoints.h"
#include "shared/notices.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>

void scc_halt(void) {
  scc_tell_give_ups();
  scc_break_before_death();
  scc_wait_for_debugger(scc_control.options.sleep_before_dying, "before dying");
  void (*on_death)(void) = scc_control.callbacks.on_death;
  scc_control.callbacks.on_death = 0;
  if (on_death)
    on_death();
  if (scc_control.options.abort_on_error) {
    signal(SIGABRT, SIG_DFL);
    abort();
  }
  for (;;)
    scc_syscall(SYS_exit_group, scc_control.options.exitcode);
}

bool scc_must_fail(void) {
  return scc_unforked.errors_survived && scc_control.options.exitcode &&
         !scc_control.options.is_surveyed && scc_workspace.survivor == scc_syscall(SYS_getpid);
}

void scc_fail_at_quick_exit(void *unused) {
  (void)unused;
  if (scc_must_fail())
    scc_syscall(SYS_exit_group, scc_control.options.exitcode);
}

// A static link would warn about dlopen, and has no library to keep open.
#pragma weak dlopen
#pragma weak dladdr
#pragma weak dlsym

// Called from a handler, glibc's exit goes on with the remaining ones. It is looked up by name,
// since builds such as libpq's refuse a library that imports it.
static void fail_at_exit(void *unused) {
  (void)unused;
  if (!scc_must_fail())
    return;
  void (*finish)(int) = dlsym ? (void (*)(int))dlsym(RTLD_DEFAULT, "exit") : 0;
  if (finish)
    finish((int)scc_control.options.exitcode);
  scc_halt();
}

void scc_survive_error(void) {
  if (!scc_unforked.errors_survived++)
    scc_workspace.survivor = scc_syscall(SYS_getpid);
  if (scc_control.has_process_part || scc_workspace.has_exit_handler)
    return;
  // This is a plain host, and the handler's library has to outlive its dlclose.
  scc_workspace.has_exit_handler = true;
  Dl_info library;
  if (dladdr && dlopen && dladdr((void *)fail_at_exit, &library))
    dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  __cxa_atexit(fail_at_exit, 0, 0);
  int (*add_handler)(void (*)(void *), void *) =
      dlsym ? dlsym(RTLD_DEFAULT, "__cxa_at_quick_exit") : 0;
  if (add_handler)
    add_handler(scc_fail_at_quick_exit, 0);
}
