// Empty functions for a debugger to stop in, while the faulty frame is on the stack.
#ifndef SCC_BREAKPOINTS_H
#define SCC_BREAKPOINTS_H

void scc_break_before_report(void);
void scc_break_after_report(void);
void scc_break_before_death(void);

#endif
