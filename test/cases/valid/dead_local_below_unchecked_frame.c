// Dead entries run from a local that is out of scope, up through libc's frame above it.
#define _GNU_SOURCE
#include <link.h>
static char *volatile escape;
__attribute__((noinline)) static void leave_dead_entries(void) {
  char wide[8192];
  escape = wide;
}
static int inspect(struct dl_phdr_info *info, size_t size, void *total) {
  {
    char ended[8];
    escape = ended;
  }
  *(int *)total += size && *(volatile ElfW(Half) *)&info->dlpi_phnum;
  return 0;
}
int main(void) {
  static int total;
  leave_dead_entries();
  dl_iterate_phdr(inspect, &total);
  return total == 0;
}
