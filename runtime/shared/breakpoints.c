#include "breakpoints.h"

#include "control.h"

// The symbols are local, so they clash with neither a program's nor UBSan's. The comment in the
// assembly keeps the compiler from dropping or merging them.
#define BREAKPOINT(name, symbol)                                                                   \
  static void name(void) __asm__(symbol);                                                          \
  __attribute__((noinline)) static void name(void) { __asm__ volatile("nop # " symbol); }

BREAKPOINT(on_report, "__scc_on_report")
// The names that ASan's users know.
BREAKPOINT(on_error, "__asan_on_error")
BREAKPOINT(report_generic_error, "_ZN6__asan18ReportGenericErrorEmmmmbmjb")
BREAKPOINT(die, "_ZN11__sanitizer3DieEv")
// lldb stops here by itself, in a program that has ASan's interface.
BREAKPOINT(asan_die, "_ZN6__asanL7AsanDieEv")

void scc_break_before_report(void) {
  report_generic_error();
  if (!scc_control.callbacks.on_error) // Or the program has a function of that name.
    on_error();
}

void scc_break_after_report(void) { on_report(); }
void scc_break_before_death(void) {
  asan_die();
  die();
}
