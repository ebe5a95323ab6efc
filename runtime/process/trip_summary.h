#ifndef SCC_TRIP_SUMMARY_H
#define SCC_TRIP_SUMMARY_H

// Prints a line for each reason that check/trips.h has counted, with its busiest site.
void scc_print_trip_summary(void);

#endif
