// Reads the environment and compares its strings.
#include "cliff.h"

extern char **environ;

static long run(long scale) {
  long sum = 0;
  for (long i = 0; i < 100000 * scale; i++)
    for (char **variable = environ; *variable && variable < environ + 8; variable++)
      sum +=
          1 + (strncmp(*variable, hide("NO_SUCH_NAME="), 13) == 0) + (strchr(*variable, '=') == 0);
  return sum;
}
