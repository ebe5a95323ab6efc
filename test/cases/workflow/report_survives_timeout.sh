#!/bin/sh
# When CI's time limit sends SIGTERM, scc-report still prints its findings and writes its SARIF.
set -e
REPORT=$(dirname "$CC")/scc-report
cat > server.c <<'END'
#include <stdlib.h>
int main(void) {
  char *volatile block = malloc(8);
  block[8] = 1;
  return 0;
}
END
"$CC" -g server.c -o server
status=0
"$REPORT" run --sarif found.sarif -- sh -c './server 2> server.log; kill -TERM $PPID; exec sleep 600' > out 2>&1 || status=$?
[ $status = 86 ]
grep -q heap-buffer-overflow server.log
grep -q heap-buffer-overflow out || { echo "scc-report printed nothing of the finding"; exit 1; }
test -s found.sarif
