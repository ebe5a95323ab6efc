// tm_isdst, which strptime does not set, must be reported when mktime depends on it.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: struct tm when; -> struct tm when; when.tm_isdst = -1;
#define _GNU_SOURCE
#include <time.h>
volatile time_t stamp;
int main(void) {
  struct tm when;
  if (!strptime("2020-07-14 10:20:30", "%Y-%m-%d %H:%M:%S", &when))
    return 0;
  stamp = mktime(&when); // BUG
}
