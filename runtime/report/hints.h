// A few kinds of report can come from a program that works. A hint names the cause and the cure.
#ifndef SCC_HINTS_H
#define SCC_HINTS_H

#include "report.h"

void scc_print_hints(const struct scc_report *report);

#endif
