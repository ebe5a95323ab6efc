#include "trip_summary.h"

#include "base/find_object.h"
#include "check/trips.h"
#include "report/draft.h"
#include "shared/control.h"
#include "shared/notices.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static const char *const reasons[SCC_TRIP_REASONS] = {
    [SCC_FOR_UNFILLED] = "shadow that was not filled in yet",
    [SCC_FOR_SPLIT] = "a granule that is shared or poisoned",
    [SCC_FOR_BIASED_BASE] = "a base outside its object",
    [SCC_FOR_DISTANT_ADDRESS] = "an address beyond its base's entry",
    [SCC_FOR_ESCAPE] = "a pointer that escapes outside its object",
    [SCC_FOR_REBASE] = "a distance between two objects",
    [SCC_FOR_ROOM] = "the room that a library call has",
};

static struct scc_trip_site busiest_site(unsigned reason) {
  struct scc_trip_site busiest = {0, 0};
  for (size_t i = 0; i < 1 << SCC_TRIP_SITE_BITS; i++) {
    struct scc_trip_site site = scc_trips.sites[i];
    if (site.key % (1 << SCC_TRIP_REASON_BITS) == reason && site.count > busiest.count)
      busiest = site;
  }
  return busiest;
}

// Many a program closes stderr as it exits, to see whether all was written.
static long spare_stderr = -1;

__attribute__((constructor)) static void keep_stderr(void) {
  const int out_of_the_way = 512;
  if (scc_trips.are_counted)
    spare_stderr = scc_syscall(SYS_fcntl, STDERR_FILENO, F_DUPFD_CLOEXEC, out_of_the_way);
}

void scc_print_trip_summary(void) {
  if (spare_stderr >= 0 && scc_failed(scc_syscall(SYS_fcntl, STDERR_FILENO, F_GETFD)))
    scc_syscall(SYS_dup2, spare_stderr, STDERR_FILENO);
  // Every program makes a few trips as it starts.
  const uint64_t fewest = scc_control.options.verbosity > 1 ? 1 : 1000;
  for (unsigned reason = 0; reason < SCC_TRIP_REASONS; reason++) {
    if (scc_trips.totals[reason] < fewest)
      continue;
    uintptr_t site = (busiest_site(reason).key >> SCC_TRIP_REASON_BITS) - 1;
    scc_found_object found;
    const struct link_map *module = scc_find_object((void *)site, &found) ? 0 : found.dlfo_link_map;
    char count[32], offset[32];
    snprintf(count, sizeof count, "%" PRIu64, (uint64_t)scc_trips.totals[reason]);
    snprintf(offset, sizeof offset, "+0x%" PRIxPTR, site - (module ? module->l_addr : 0));
    SCC_SAY("slow trips: ", count, " for ", reasons[reason], ", most at ",
            module && *module->l_name ? module->l_name : scc_executable_path(), offset);
  }
}
