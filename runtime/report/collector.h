// What a process tells scc-report: that it runs, its reports, the checks that are off, and how often
// it gave one up. All of it goes to files in report_folder, or failing that to report_socket.
#ifndef SCC_COLLECTOR_H
#define SCC_COLLECTOR_H

#include "shared/control.h"

static inline bool scc_has_collector(void) {
  return scc_control.options.report_folder || scc_control.options.report_socket;
}

// Called as each checked module starts.
void scc_meet_collector(void);

// Sends the draft's records. Returns 0 or a negated error number, and then the workspace has the path.
long scc_send_draft(void);

// Starts a report's records. `function` is the library function that the site calls, or null.
void scc_begin_report(const char *kind, const char *function);

// Says which checks are off, why, and what to do, unless warn_unchecked=0. Each is said once, though
// every copy of the core may have the same one.
void scc_warn_unchecked(const char *loss, const char *cause, const char *cure);

static inline void scc_warn_of_unchecked_heap(const char *cause, const char *cure) {
  scc_warn_unchecked("heap blocks are not checked", cause, cure);
}

// Only tells scc-report, whatever the options say.
void scc_tell_unchecked(const char *loss, const char *cause, const char *cure);

// As the process ends: prints the give-ups under verbosity=1, and sends them if it has not shared them.
void scc_tell_give_ups(void);

#endif
