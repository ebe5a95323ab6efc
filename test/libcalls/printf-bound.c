// sprintf is let through if a bound on its output fits, so that bound must never be too low. For each
// format and value, a buffer that is one byte short has to be reported.
// RUN: %scc-cc -w -O1 -fno-builtin %s -o %t && env SCC_OPTIONS=symbolize=0 %t 2> /dev/null
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int failures;

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define TRY(format, ...)                                                                           \
  do {                                                                                             \
    int length = snprintf(0, 0, format, __VA_ARGS__), status = 0;                                  \
    char *volatile fits = malloc(length + 1), *volatile small = malloc(length);                    \
    sprintf(fits, format, __VA_ARGS__);                                                            \
    if (!fork())                                                                                   \
      _exit(!sprintf(small, format, __VA_ARGS__));                                                 \
    wait(&status);                                                                                 \
    if (WEXITSTATUS(status) != 86)                                                                 \
      failures += dprintf(1, "missed %s: %s\n", format, fits);                                     \
  } while (0)

int main(void) {
  const char *whole[] = {"%ld", "%d",   "%hhd",   "%hd", "%+d", "% .12ld", "%u",    "%#lo",
                         "%#X", "%-9c", "%#020x", "%p",  "%+p", "%30p",    "a%%%i", "%hhu"};
  const long integers[] = {0, 9, 200, -1, 40000, INT_MIN, LONG_MIN};
  for (size_t i = 0; i < COUNT(whole); i++)
    for (size_t j = 0; j < COUNT(integers); j++)
      TRY(whole[i], integers[j]);

  const char *real[] = {"%f", "%+.0f",  "%#.30f", "%e", "%+.0e",
                        "%g", "%#.20g", "%.0g",   "%a", "%.20a"};
  const double reals[] = {0, -9.9999999, -0.00012345678, -999999.99, -DBL_MAX, -DBL_TRUE_MIN, -NAN};
  for (size_t i = 0; i < COUNT(real); i++)
    for (size_t j = 0; j < COUNT(reals); j++)
      TRY(real[i], reals[j]);

  const char *volatile none = 0;
  TRY("%s", none);
  TRY("%*s|%.*s", -12, "ab", -1, "abcdef");
  TRY("%2$*1$d%3$s%3$s", 7, 1, "abc");
  TRY("%Lf %ls %m", 1e30L, L"wide");
  return failures != 0;
}
