#!/bin/sh
# While the helper hangs, the first lines are out and SIGTERM still ends the process.
set -e
cat > bug.c <<'E'
#include <stdlib.h>
volatile int ten = 10;
void bug(void) { char *volatile p = malloc(10); p[ten] = 1; }
int main(void) { bug(); }
E
$CC -g bug.c -o bug
printf '#!/bin/sh\n: > started\nexec /bin/sleep 600\n' > slow
chmod +x slow
SCC_OPTIONS=explain_path=$PWD/slow:explain_timeout=unlimited ./bug 2> log &
until [ -e started ]; do sleep 0.1; done
grep heap-buffer-overflow log
kill $!
wait $! || [ $? = 143 ]
grep SUMMARY log

# Left alone, it gives up on the helper.
SCC_OPTIONS=explain_path=$PWD/slow:explain_timeout=1 ./bug 2> log || [ $? = 86 ]
grep 'did not answer in time' log
[ "$(grep -c ERROR log)" = 1 ]
